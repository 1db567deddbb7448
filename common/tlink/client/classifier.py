"""The client of `ClassifierService`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from tlink.batching.batches import batches
from tlink.client.connection import Connection
from tlink.client.documents import stream_documents
from tlink.document import Document, Failure, Link, Relation
from tlink.document.codec import decode
from tlink.document.failures import raising_failures
from tlink.document.links import LinkKind, labels_of, links_of
from tlink.document.pairs import Pair, asked_about, pairs_of
from tlink.document.proto import from_proto, relation_from_proto, to_proto
from tlink.document.spans import by_sentence
from tlink.protocols.classifier import Explanation, Influence, ModelInfo, TrainingOptions
from tlink.protocols.corrections import Corrections
from tlink.protocols.labels import teaches_anything
from tlink.runtime.errors import PreconditionError
from tlink.runtime.parts import batched, batched_by_size, in_parts
from tlink.v1 import classifier_pb2 as pb
from tlink.v1 import evaluation_pb2
from tlink.v1.classifier_pb2_grpc import ClassifierServiceStub

if TYPE_CHECKING:
    from tlink.jobs import Job

_EXPLAINED_AT_ONCE = 1_000


class ClassifierClient:
    """Text to links on a server, and its `ModelRegistry`. A `model` of None is the active one."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._stub = connection, connection.stub(ClassifierServiceStub)

    def annotate(
        self, document: Document | str, model: str | None = None, *, sentences: bool = False
    ) -> Document:
        request = pb.AnnotateRequest(model=model or "", sentences=sentences)
        to_proto(
            Document("text", document) if isinstance(document, str) else document, request.document
        )
        return from_proto(self._stub.Annotate(request).document, trusted=True)

    def annotate_all(
        self,
        documents: Iterable[Document | Failure],
        model: str | None = None,
        *,
        sentences: bool = True,
    ) -> Iterator[Document | Failure]:
        """Streams any number of documents, in order. A bad one fails alone."""
        return stream_documents(
            self._stub.AnnotateStream,
            lambda batch: pb.AnnotateStreamRequest(
                documents=batch, model=model or "", sentences=sentences
            ),
            documents,
        )

    def evaluate(
        self, documents: Iterable[Document], model: str | None = None, against: str | None = None
    ) -> evaluation_pb2.Evaluation:
        request = pb.EvaluateRequest(
            documents=map(to_proto, documents), model=model or "", against=against or ""
        )
        return self._stub.Evaluate(request).evaluation

    def classifier(self, name: str | None = None) -> "RemoteClassifier":
        answer = self._stub.GetModel(pb.GetModelRequest(name=name or "", sources=True))
        corrections = decode(answer.corrections, Corrections)
        return RemoteClassifier(self._stub, _info(answer.model), corrections)

    def describe(self, name: str | None = None) -> ModelInfo:
        return _info(self._stub.GetModel(pb.GetModelRequest(name=name or "", sources=True)).model)

    def start_training(
        self, name: str, documents: Iterable[Document], options: TrainingOptions
    ) -> "Job":
        from tlink.jobs.proto import job_from_proto

        def requests() -> Iterator[pb.TrainRequest]:
            yield pb.TrainRequest(name=name, options=pb.TrainingOptions(**asdict(options)))
            for batch in batches(filter(teaches_anything, documents)):
                yield pb.TrainRequest(documents=map(to_proto, batch))

        return job_from_proto(self._stub.Train(requests()).job)

    def train(
        self, name: str, documents: Iterable[Document], options: TrainingOptions
    ) -> ModelInfo:
        from tlink.client.jobs import JobClient
        from tlink.jobs import State

        job = JobClient(self._connection).wait(self.start_training(name, documents, options).id)
        if job.state is not State.SUCCEEDED:
            raise PreconditionError(
                f"{name} was not trained: {job.error or 'the job was cancelled'}"
            )
        return self.describe(job.summary["model"])

    def models(self) -> list[ModelInfo]:
        return list(map(_info, self._stub.ListModels(pb.ListModelsRequest()).models))

    def activate(self, name: str) -> ModelInfo:
        return _info(self._stub.ActivateModel(pb.ActivateModelRequest(name=name)).model)

    def export(self, name: str) -> bytes:
        parts = self._stub.ExportModel(pb.ExportModelRequest(name=name))
        return b"".join(part.content for part in parts)

    def add(self, name: str, exported: bytes) -> ModelInfo:
        parts = (pb.ImportModelRequest(name=name, content=part) for part in in_parts([exported]))
        return _info(self._stub.ImportModel(parts).model)

    def delete(self, name: str) -> None:
        self._stub.DeleteModel(pb.DeleteModelRequest(name=name))


class RemoteClassifier:
    """A `DocumentClassifier` on a server, which stays one model."""

    def __init__(
        self, stub: ClassifierServiceStub, info: ModelInfo, corrections: Corrections
    ) -> None:
        self.corrections = corrections
        self._stub, self.info, self.needs_vectors = stub, info, info.needs_vectors

    def classify(
        self, documents: Sequence[Document], kinds: Sequence[LinkKind] = (LinkKind.TIME,)
    ) -> list[Document]:
        results = stream_documents(
            self._stub.AnnotateStream,
            lambda batch: pb.AnnotateStreamRequest(
                documents=batch, model=self.info.id, parsed=True, kinds=kinds
            ),
            documents,
        )
        return [
            replace(document, models=result.models, **{k: getattr(result, k) for k in kinds})
            for document, result in zip(documents, raising_failures(results), strict=True)
        ]

    def explain(
        self, documents: Sequence[Document], count: int = 3, kind: LinkKind = LinkKind.TIME
    ) -> list[list[Explanation]]:
        if kind is not LinkKind.TIME:
            return [self._explain_graph(document, count, kind) for document in documents]
        asked = [list(filter(asked_about(each), pairs_of(each))) for each in documents]
        parts = chain.from_iterable(map(_parts_to_explain, documents, asked))
        calls = batched_by_size(parts, _weight_in_pairs, _EXPLAINED_AT_ONCE)
        explanations = chain.from_iterable(self._explain(call, count, kind) for call in calls)
        return [list(islice(explanations, len(own))) for own in asked]

    def _explain_graph(self, document: Document, count: int, kind: LinkKind) -> list[Explanation]:
        """A page of pairs at a time, which are named by labels."""
        named = {link.ids for link in labels_of(document, kind)}
        links = links_of(self.classify([document], [kind])[0], kind)
        asked = (replace(k, confidence=None) for k in links if not named or k.ids in named)
        pages: list[dict[str, Any]] = [{kind: page} for page in batched(asked, _EXPLAINED_AT_ONCE)]
        calls = (self._explain([replace(document, **page)], count, kind) for page in pages)
        return list(chain.from_iterable(calls))

    def _explain(
        self, documents: list[Document], count: int, kind: LinkKind
    ) -> Iterator[Explanation]:
        messages = map(to_proto, documents)
        request = pb.ExplainRequest(documents=messages, model=self.info.id, count=count, kind=kind)
        for answer in self._stub.Explain(request).documents:
            predicted = links_of(from_proto(answer.document, trusted=True), kind)
            for link, reasons in zip(predicted, answer.explanations, strict=True):
                influences = list(map(_influence, reasons.influences))
                yield Explanation(link, relation_from_proto(reasons.runner_up), influences)


def _parts_to_explain(document: Document, pairs: list[Pair]) -> Iterator[Document]:
    """Each has only its pairs' sentences, since the server reads all that it is sent again."""
    sentences = document.sentences
    numbers = {sentence.start: number for number, sentence in enumerate(sentences)}
    events, times = by_sentence(sentences, document.events), by_sentence(sentences, document.times)
    for page in batched(pairs, _EXPLAINED_AT_ONCE):
        own = sorted({numbers[pair.sentence.start] for pair in page})
        yield Document(
            document.id,
            document.text,
            document.date,
            sentences=[sentences[number] for number in own],
            events=[replace(e, participants=[]) for number in own for e in events[number]],
            times=[time for number in own for time in times[number]],
            links=[Link(*pair.ids, Relation.VAGUE) for pair in page],  # they only name the pairs
            models=document.models,
        )


def _weight_in_pairs(document: Document) -> int:
    """Text counts too, so that a call with few pairs still fits a message."""
    return max(len(document.links), len(document.text) // 500)


def _influence(m: pb.Influence) -> Influence:
    relation = relation_from_proto(m.relation)
    return Influence(
        m.document, m.event, m.time, m.sentence, relation, m.similarity, m.contribution
    )


def _info(m: pb.Model) -> ModelInfo:
    labels = {r.value: m.labels[r.value] for r in Relation if r.value in m.labels}
    sources = tuple(m.documents), tuple(m.sentences)
    parts = dict(sorted(m.parts.items()))
    return ModelInfo(
        m.id, m.preset, m.parser, m.needs_vectors, labels, *sources, m.created, m.active, parts
    )
