"""From text to links."""

import datetime
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from tlink.api.reporting import Reporter
from tlink.api.services import ModelSource, Services, TaggerSource, model_name
from tlink.batching.batches import each_document
from tlink.batching.processes import each_document_in_processes
from tlink.document import Document, Failure
from tlink.pipeline import Pipeline

Results = Iterator[Document | Failure]

_FILE_NAME = re.compile(r"\S{1,250}\.(?:txt|md|pdf|docx|eml|msg|html|csv|xlsx|jsonl|zip)")


class Annotator:
    """Annotates texts and documents.

    It loads the models once, or connects to `server` ("host:port"). Threads may share one.

    `model` is a trained model, its folder or, on a server, its name. `tagger` is a trained tagger
    or its folder.
    """

    def __init__(
        self,
        engine: str | None = None,
        model: "ModelSource | None" = None,
        server: str | None = None,
        tagger: "TaggerSource | None" = None,
    ) -> None:
        self._annotate: Callable[[Document], Document]
        self._annotate_all: Callable[[Iterable[Document | Failure]], Results]
        services = Services(server, engine, tagger)
        if client := services.registry:
            name = model_name(model)
            self._annotate = partial(client.annotate, model=name, sentences=True)
            self._annotate_all = partial(client.annotate_all, model=name)
            return

        work = pipeline_of(services, model).annotate
        self._annotate = lambda document: work([document])[0]
        self._annotate_all = partial(each_document, work)
        # Another process can load only what lies in files, and Stanza is too large to load twice.
        paths = [
            os.fspath(p) for p in (model or "", tagger or "") if isinstance(p, str | os.PathLike)
        ]
        if len(paths) == 2 and engine != "stanza":
            command = ["-m", "tlink.api.annotator_process", *paths]
            self._annotate_all = partial(each_document_in_processes, work, command)

    def annotate(self, text: str | Document, date: datetime.date | str | None = None) -> Document:
        """One text, written on `date`; or a document, which may bring its own events and times."""
        if not isinstance(text, str | Document):
            raise TypeError(f"text must be a str or a Document, not {type(text).__name__}")
        if isinstance(text, str) and _FILE_NAME.fullmatch(text):
            Reporter().warn(f"{text!r} was taken as text; to read a file, use build_timeline")
        document = Document("text", text) if isinstance(text, str) else text
        if date is not None:
            from tlink.api.inputs import read_date

            document = replace(document, date=read_date(date))
        return self._annotate(document)

    def annotate_all(self, documents: Iterable[str | Document | Failure]) -> Results:
        """Results in order, as they are ready. A document that is unfit gives a `Failure`.

        A str is a text. Its document's id is its place among the others: text-1, text-2.
        """
        if isinstance(documents, str | Document):
            raise TypeError("annotate_all takes several texts or documents; use annotate for one")
        return self._annotate_all(_as_documents(documents))


def pipeline_of(services: Services, model: "ModelSource | None") -> Pipeline:
    """The stages that annotate in this process."""
    from tlink.chronology.stage import place_events

    return Pipeline(services.parser, services.classifier(model), place_events)


def _as_documents(entries: Iterable[str | Document | Failure]) -> Results:
    for number, entry in enumerate(entries, 1):
        if isinstance(entry, str):
            yield Document(f"text-{number}", entry)
        elif isinstance(entry, Document | Failure):
            yield entry
        else:
            raise TypeError(f"a text must be a str or a Document, not {type(entry).__name__}")


def annotate(text: str | Document, date: datetime.date | str | None = None) -> Document:
    """The text's events, times and links, from the bundled models."""
    return bundled_annotator().annotate(text, date)


@cache
def bundled_annotator() -> Annotator:
    """The annotator of the bundled models, which are loaded once."""
    return Annotator()
