"""From text to links."""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial

from tlink.api.services import Folder, open_parser, refuse_parser_options
from tlink.batching.batches import each_document
from tlink.document import Document, Failure
from tlink.pipeline import Pipeline

Results = Iterator[Document | Failure]


class Annotator:
    """Loads the models once, or connects to `server` ("host:port"). Threads may share one.

    `model` is the folder of a trained model or, on a server, the name of one.
    """

    def __init__(
        self,
        engine: str | None = None,
        model: Folder | None = None,
        server: str | None = None,
        tagger: Folder | None = None,
    ) -> None:
        self._annotate: Callable[[Document], Document]
        self._annotate_all: Callable[[Iterable[Document | Failure]], Results]
        if server:
            from tlink.client.classifier import ClassifierClient
            from tlink.client.connection import Connection

            refuse_parser_options(engine, tagger)
            client = ClassifierClient(Connection(server))
            name = os.fspath(model) if model else None
            self._annotate = partial(client.annotate, model=name, sentences=True)
            self._annotate_all = partial(client.annotate_all, model=name)
            return

        from tlink.chronology.stage import place_events
        from tlink.classifier.classifier import Classifier

        parser = open_parser(engine, tagger=tagger)
        classifier = Classifier.load(model or None, parser)
        work = Pipeline(parser, classifier, place_events).annotate
        self._annotate = lambda document: work([document])[0]
        self._annotate_all = partial(each_document, work)

    def annotate(self, text: str | Document, date: datetime.date | str | None = None) -> Document:
        """One text, written on `date`; or a document, which may bring its own events and times."""
        if isinstance(date, str):
            from tlink.formats.dates import parse_date

            date = parse_date(date)
        if isinstance(date, datetime.datetime):
            date = date.date()
        if not isinstance(text, str | Document):
            raise TypeError(f"text must be a str or a Document, not {type(text).__name__}")
        document = Document("text", text) if isinstance(text, str) else text
        return self._annotate(replace(document, date=date or document.date))

    def annotate_all(self, documents: Iterable[Document | Failure]) -> Results:
        """Results in order, as they are ready. A document that is unfit gives a `Failure`."""
        return self._annotate_all(documents)


def annotate(text: str | Document, date: datetime.date | str | None = None) -> Document:
    """The text's events, times and links, from the bundled models."""
    return _bundled().annotate(text, date)


@cache
def _bundled() -> Annotator:
    return Annotator()
