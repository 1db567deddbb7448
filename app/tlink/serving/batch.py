"""The annotation job: text to links, on workers."""

from functools import partial
from typing import Any

from tlink.batching.batches import isolated
from tlink.document import Document, Failure
from tlink.document.links import LinkKind
from tlink.formats.jsonl import to_record
from tlink.jobs import Json
from tlink.jobs.documents import read_documents
from tlink.jobs.kinds import Arguments, JobKind
from tlink.pipeline import Pipeline, predict_links
from tlink.protocols.classifier import BUNDLED, DocumentClassifier
from tlink.runtime.errors import PreconditionError
from tlink.serving.host import Host


class AnnotateArguments(Arguments):
    """With `sentences`, each result also has its sentences and their trees.

    `tagger` is set on submission, to the server's own or to "bundled".
    """

    model: str | None = None
    tagger: str | None = None
    sentences: bool = False


def job_kinds(host: Host) -> list[JobKind[Any]]:
    def pin_model(arguments: AnnotateArguments) -> AnnotateArguments:
        pinned = {"model": model_id(host, arguments.model), "tagger": _tagger(host)}
        return arguments.model_copy(update=pinned)

    def annotate(arguments: AnnotateArguments, items: list[Json]) -> list[Json]:
        if arguments.tagger not in (None, tagger := _tagger(host)):
            raise PreconditionError(
                f"this job began with the tagger {arguments.tagger}, and the server now has "
                f"{tagger}: submit it again"
            )
        results = isolated(pipeline_for(host, arguments.model).annotate, read_documents(items))
        write = partial(to_record, sentences=arguments.sentences)
        return [result if isinstance(result, Failure) else write(result) for result in results]

    return [JobKind("annotate", AnnotateArguments, prepare=pin_model, process=annotate)]


def pipeline_for(host: Host, model: str | None) -> Pipeline:
    """The host's pipeline, with the named classifier or the active one."""
    from tlink.chronology.stage import place_events

    return Pipeline(host.parser, _classifier(host, model), place_events)


def model_id(host: Host, model: str | None) -> str:
    """The id of the named or the active classifier, by which a job keeps to it."""
    return _classifier(host, model).info.id


def link_items(
    host: Host, model: str | None, items: list[Json], kind: LinkKind
) -> list[Document | Failure]:
    """A chunk of a job's documents, with the classifier's own links."""
    link = partial(predict_links, host.parser, _classifier(host, model), kind=kind)
    return isolated(link, read_documents(items))


def _tagger(host: Host) -> str:
    """A tagger is a server's setting and not a stored model, so a restart can change it."""
    return host.parser.parse([Document("tagger", "")])[0].models.get("tagger", BUNDLED)


def _classifier(host: Host, model: str | None) -> DocumentClassifier:
    from tlink.serving.classifier import registry

    return registry(host).classifier(model)
