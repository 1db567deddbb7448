"""How large a timeline a server builds, since all of it is held in memory to be sorted."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from tlink.document import Document
from tlink.runtime.errors import LimitError

MAX_DOCUMENTS = 100_000
MAX_STATEMENTS = 250_000
MAX_SIGNATURES = 1_000_000
MAX_CHARACTERS = 128_000_000
"""Of the words that the entries quote: phrases, sentences, times, evidence and signatures."""


def within_limits(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents, until one passes a limit, which raises `LimitError`."""
    statements = signatures = characters = 0
    for count, document in enumerate(documents, 1):
        statements += len(document.statements)
        signatures += len(document.signatures)
        characters += _quoted_characters(document) + _compared_characters(document)
        for used, limit, what in (
            (count, MAX_DOCUMENTS, "documents"),
            (statements, MAX_STATEMENTS, "statements"),
            (signatures, MAX_SIGNATURES, "signatures of events"),
            (characters, MAX_CHARACTERS, "quoted characters"),
        ):
            if used > limit:
                raise LimitError(
                    f"one timeline on a server may have at most {limit:,} {what}: "
                    "annotate the documents there, and build the timeline in your own process"
                )
        yield document


def _compared_characters(document: Document) -> int:
    """Of the words by which mentions are merged. A run of signatures shares its sentence."""
    signatures = sorted(document.signatures, key=lambda signature: signature.word.start)
    spans = [span for span, _ in groupby(signature.sentence for signature in signatures)]
    spans += (signature.word for signature in signatures)
    arguments = (words for signature in signatures for words in signature.arguments.values())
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
