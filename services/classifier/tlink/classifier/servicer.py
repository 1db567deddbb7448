"""`ClassifierService`: the classifier and its models over gRPC."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from functools import cache
from itertools import repeat
from typing import Any, NamedTuple

import grpc

from tlink.batching.batcher import Batcher
from tlink.batching.batches import Batch
from tlink.batching.parsing import parse_for
from tlink.classifier.classifier import Classifier
from tlink.classifier.files import MAX_BYTES
from tlink.classifier.pairing import Pairing
from tlink.classifier.registry import Registry
from tlink.classifier.tasks import TRAIN
from tlink.document import Document
from tlink.document.codec import encode
from tlink.document.links import LinkKind, kind_named, labels_of
from tlink.document.proto import (
    from_proto,
    read_or_fail,
    relation_to_proto,
    result_to_proto,
    to_proto,
)
from tlink.jobs.documents import document_item
from tlink.jobs.proto import job_to_proto
from tlink.jobs.queue import Jobs
from tlink.pipeline import Pipeline, PlaceEvents, without_vectors
from tlink.protocols.classifier import BUNDLED, Explanation, ModelInfo
from tlink.protocols.happenings import ScoreHappenings
from tlink.protocols.parser import DocumentParser
from tlink.runtime.access import Permission, caller
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.parts import in_parts, joined, opening
from tlink.v1 import classifier_pb2 as pb
from tlink.v1 import evaluation_pb2, parser_pb2
from tlink.v1.classifier_pb2_grpc import ClassifierServiceServicer

Context = grpc.ServicerContext

MAX_EXPLAINED = 2_000
MAX_INFLUENCES = 100


class _Options(NamedTuple):
    classifier: Classifier
    sentences: bool
    parsed: bool = False
    kinds: tuple[LinkKind, ...] = ()


class ClassifierServicer(ClassifierServiceServicer):
    """Annotates, explains and evaluates, and manages the stored models."""

    def __init__(
        self,
        registry: Registry,
        parser: DocumentParser,
        place_events: PlaceEvents,
        jobs: Jobs,
        check_unneeded: Callable[[str], None] = lambda name: None,
        score_happenings: ScoreHappenings | None = None,
    ) -> None:
        """`check_unneeded` refuses the deletion of a model that another service still needs."""
        self._check_unneeded = check_unneeded
        self._place_events, self._score_happenings = place_events, score_happenings
        self._registry, self._parser, self._jobs = registry, parser, jobs
        self._batcher = Batcher(self._annotate)

    def _annotate(self, options: _Options, documents: list[Document]) -> list[Document]:
        if options.parsed:
            classified = options.classifier.classify(documents, options.kinds)
            done = list(map(without_vectors, classified))
        else:
            done = Pipeline(self._parser, options.classifier, self._place_events).annotate(
                documents
            )
        return done if options.sentences else [replace(each, sentences=[]) for each in done]

    def Annotate(self, request: pb.AnnotateRequest, context: Context) -> pb.AnnotateResponse:
        options = _Options(self._registry.classifier(request.model), request.sentences)
        response = pb.AnnotateResponse()
        to_proto(self._batcher.run_one(options, from_proto(request.document)), response.document)
        return response

    def AnnotateStream(
        self, request_iterator: Iterator[pb.AnnotateStreamRequest], context: Context
    ) -> Iterator[pb.AnnotateStreamResponse]:
        pinned = cache(lambda name: self._registry.classifier(name).info.id)

        def read(request: pb.AnnotateStreamRequest) -> tuple[_Options, Batch]:
            classifier = self._registry.classifier(pinned(request.model))
            kinds = tuple(dict.fromkeys(map(kind_named, request.kinds or [""])))
            options = _Options(classifier, request.sentences, request.parsed, kinds)
            return options, list(map(read_or_fail, request.documents))

        for results in self._batcher.stream(map(read, request_iterator)):
            yield pb.AnnotateStreamResponse(results=map(result_to_proto, results))

    def Explain(self, request: pb.ExplainRequest, context: Context) -> pb.ExplainResponse:
        if request.count > MAX_INFLUENCES:
            raise InputError(f"count may be at most {MAX_INFLUENCES}")
        classifier = self._registry.classifier(request.model)
        if classifier.info.name != BUNDLED:
            caller.get().require(Permission.OWNER, "quoting a trained model's examples")
        documents, kind = list(map(from_proto, request.documents)), kind_named(request.kind)
        parsed = parse_for(classifier, self._parser, documents, kind)
        if sum(_count_asked(each, kind) for each in parsed) > MAX_EXPLAINED:
            raise LimitError(f"one call may explain at most {MAX_EXPLAINED:,} pairs")
        explained = classifier.explain(parsed, request.count or 3, kind)
        return pb.ExplainResponse(documents=map(_explained, parsed, explained, repeat(kind)))

    def Evaluate(self, request: pb.EvaluateRequest, context: Context) -> pb.EvaluateResponse:
        from tlink.classifier.evaluation.runs import evaluate

        classifier = self._registry.classifier(request.model)
        against = self._registry.classifier(request.against) if request.against else None
        documents = list(map(from_proto, request.documents))
        evaluation, _ = evaluate(
            documents,
            self._parser,
            classifier,
            against,
            place_events=self._place_events,
            score_happenings=self._score_happenings,
        )
        scores = evaluation.to_json()
        for part in (scores, scores.get("against", {})):
            if relations := part.get("relations"):  # a map cannot hold a map
                rows = relations["confusion"].items()
                relations["confusion"] = {answer: {"predictions": row} for answer, row in rows}
        return pb.EvaluateResponse(evaluation=evaluation_pb2.Evaluation(**scores))

    def Train(
        self, request_iterator: Iterator[pb.TrainRequest], context: Context
    ) -> pb.TrainResponse:
        first, requests = opening(request_iterator)
        given = {field.name: value for field, value in first.options.ListFields()}
        given["parts"] = list(first.options.parts)
        items = (document_item(from_proto(each)) for part in requests for each in part.documents)
        job = self._jobs.submit(TRAIN, {"name": first.name, **given}, items, first.request_key)
        return pb.TrainResponse(job=job_to_proto(job))

    def ListModels(self, request: pb.ListModelsRequest, context: Context) -> pb.ListModelsResponse:
        return pb.ListModelsResponse(models=map(_model, self._registry.models()))

    def GetModel(self, request: pb.GetModelRequest, context: Context) -> pb.GetModelResponse:
        info = self._registry.describe(request.name)
        corrections = self._registry.classifier(info.id).corrections if request.sources else None
        return pb.GetModelResponse(
            model=_model(info, request.sources),
            corrections=encode(corrections, parser_pb2.Corrections) if corrections else None,
        )

    def ActivateModel(
        self, request: pb.ActivateModelRequest, context: Context
    ) -> pb.ActivateModelResponse:
        return pb.ActivateModelResponse(model=_model(self._registry.activate(request.name)))

    def ExportModel(
        self, request: pb.ExportModelRequest, context: Context
    ) -> Iterator[pb.ExportModelResponse]:
        for part in in_parts([self._registry.export(request.name)]):
            yield pb.ExportModelResponse(content=part)

    def ImportModel(
        self, request_iterator: Iterator[pb.ImportModelRequest], context: Context
    ) -> pb.ImportModelResponse:
        first, content = joined(request_iterator, MAX_BYTES)
        return pb.ImportModelResponse(model=_model(self._registry.add(first.name, content)))

    def DeleteModel(
        self, request: pb.DeleteModelRequest, context: Context
    ) -> pb.DeleteModelResponse:
        self._check_unneeded(request.name)
        self._registry.delete(request.name)
        return pb.DeleteModelResponse()


def _model(info: ModelInfo, sources: bool = False) -> pb.Model:
    return pb.Model(**asdict(info if sources else replace(info, documents=(), sentences=())))


def _count_asked(document: Document, kind: LinkKind) -> int:
    labels = labels_of(document, kind)
    return len(labels) or sum(len(each.pairs) for each in Pairing(document).sentences(kind))


def _explained(
    document: Document, explanations: list[Explanation], kind: LinkKind
) -> pb.DocumentExplanation:
    links: dict[str, Any] = {kind: [explanation.link for explanation in explanations]}
    message = pb.DocumentExplanation(document=to_proto(replace(document, sentences=[], **links)))
    for explanation in explanations:
        added = message.explanations.add(runner_up=relation_to_proto(explanation.runner_up))
        for influence in explanation.influences:
            added.influences.add(
                **asdict(influence) | {"relation": relation_to_proto(influence.relation)}
            )
    return message
