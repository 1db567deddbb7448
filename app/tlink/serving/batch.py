"""The annotation job: text to links, on workers."""

from functools import partial
from typing import Any

from tlink.document import Document, Failure
from tlink.formats.jsonl import to_record
from tlink.pipeline import Pipeline, predict_links
from tlink.protocols.classifier import DocumentClassifier
from tlink.runtime.batching import isolated
from tlink.runtime.jobs import Json
from tlink.runtime.jobs.documents import read_documents
from tlink.runtime.jobs.kinds import Arguments, JobKind
from tlink.serving.host import Host


class AnnotateArguments(Arguments):
    model: str | None = None


def job_kinds(host: Host) -> list[JobKind[Any]]:
    return [
        JobKind(
            "annotate",
            AnnotateArguments,
            prepare=partial(_pin, host),
            process=partial(_process, host),
        )
    ]


def annotate_items(host: Host, model: str | None, items: list[Json]) -> list[Document | Failure]:
    """A chunk of a job's documents, through the whole pipeline."""
    from tlink.chronology.stage import place_events

    pipeline = Pipeline(host.parser, _classifier(host, model), place_events)
    return isolated(pipeline.annotate, read_documents(items))


def link_items(host: Host, model: str | None, items: list[Json]) -> list[Document | Failure]:
    """A chunk of a job's documents, with the classifier's own links."""
    link = partial(predict_links, host.parser, _classifier(host, model))
    return isolated(link, read_documents(items))


def _classifier(host: Host, model: str | None) -> DocumentClassifier:
    from tlink.serving.classifier import registry

    return registry(host).classifier(model)


def _pin(host: Host, arguments: AnnotateArguments) -> AnnotateArguments:
    return AnnotateArguments(model=_classifier(host, arguments.model).info.id)


def _process(host: Host, arguments: AnnotateArguments, items: list[Json]) -> list[Json]:
    results = annotate_items(host, arguments.model, items)
    return [result if isinstance(result, Failure) else to_record(result) for result in results]
