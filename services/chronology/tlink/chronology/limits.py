"""Builds a timeline on a server, within limits that bound its memory."""

from collections.abc import Iterable, Sequence
from functools import partial

from tlink.chronology.collection import Builder
from tlink.document import Document
from tlink.protocols.chronology import Chronology, Entry, TimelineOptions
from tlink.runtime.errors import LimitError
from tlink.runtime.shelves import PackedShelf

MAX_DOCUMENTS = 100_000
MAX_STATEMENTS = 2_000_000
MAX_SIGNATURES = 4_000_000
MAX_CHARACTERS = 128_000_000
"""Of the words that one document's mentions quote: phrases, sentences, times and evidence."""
MAX_PACKED_BYTES = 2_000_000_000


def build_within_limits(
    documents: Iterable[Document], options: TimelineOptions
) -> tuple[Sequence[Entry], Chronology]:
    """As `Builder.finish`, with the mentions and entries held packed. Raises `LimitError`."""
    statements = signatures = packed = 0

    def count_packed(size: int) -> None:
        nonlocal packed
        packed += size
        _check(packed, MAX_PACKED_BYTES, "bytes of compressed mentions and entries")

    builder = Builder(options, partial(PackedShelf, on_packing=count_packed))
    for count, document in enumerate(documents, 1):
        statements += len(document.statements)
        signatures += len(document.signatures)
        characters = _quoted_characters(document) + _compared_characters(document)
        _check(count, MAX_DOCUMENTS, "documents")
        _check(statements, MAX_STATEMENTS, "statements")
        _check(signatures, MAX_SIGNATURES, "signatures of events")
        _check(characters, MAX_CHARACTERS, "characters quoted from one document")
        builder.add(document)
    return builder.finish()


def _check(used: int, limit: int, what: str) -> None:
    if used > limit:
        raise LimitError(
            f"one timeline on a server may have at most {limit:,} {what}: "
            "annotate the documents there, and build the timeline in your own process"
        )


def _compared_characters(document: Document) -> int:
    """Of the words by which mentions are merged."""
    spans = (span for each in document.signatures for span in (each.word, each.sentence))
    arguments = (words for each in document.signatures for words in each.arguments.values())
    return sum(span.end - span.start for span in spans) + sum(map(len, arguments))


def _quoted_characters(document: Document) -> int:
    times = {time.id: len(time.text) + len(time.value or "") for time in document.times}
    count = len(document.id) + len(str(document.message or ""))
    for statement in document.statements:
        spans = [statement.sentence, statement.word]
        count += len(document.id) + len(statement.phrase) + times.get(statement.time or "", 0)
        if when := statement.when:
            spans += when.evidence
            count += len(when.label)
        count += sum(span.end - span.start + 1 for span in spans)
    return count
