"""Gives the results of an annotation job back the files that their documents came from."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import orjson

from tlink.archive.source import Source
from tlink.document import Document
from tlink.formats.jsonl import from_record
from tlink.runtime.errors import PreconditionError


class SubmittedSources:
    """Remembers where each document of a job came from, without its text."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[int, Source]] = deque()

    def add(self, source: Source) -> Document:
        """Notes the source, and returns the document to submit."""
        document = source.document
        self._waiting.append(
            (hash(document.text), replace(source, document=Document(document.id, "")))
        )
        return document

    def with_results(self, lines: Iterable[bytes]) -> Iterator[Source]:
        """The sources with their annotated documents. A job keeps their order, less failures."""
        for line in lines:
            document = from_record(orjson.loads(line), "", sentences=True)
            yield replace(self._source_of(document), document=document)

    def _source_of(self, document: Document) -> Source:
        text = hash(document.text)
        while self._waiting:
            submitted, source = self._waiting.popleft()
            if submitted == text and source.document.id in (document.id, ""):
                return source
        raise PreconditionError(f"the job has a result, {document.id!r}, that was not submitted")
