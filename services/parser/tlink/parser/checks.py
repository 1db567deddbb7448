"""What a document must be like to be parsed."""

import re

from tlink.document import Document
from tlink.document.spans import by_sentence
from tlink.document.validation import validate
from tlink.runtime.errors import InputError, LimitError

MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_GIVEN_SENTENCE_WORDS = 500
"""A caller's own sentences are kept whole, up to what the encoder has positions for."""

MAX_PAIRS = 500_000
"""News has one event-time pair in 13 words, so the longest document has about 75,000."""

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_document(document: Document) -> None:
    """Refuses a document that is inconsistent, or past a limit of size."""
    name, text = f"document {document.id!r}", document.text
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        raise LimitError(
            f"{name} has {len(text):,} characters, and the limit is "
            f"{MAX_DOCUMENT_CHARACTERS:,}: split it into parts"
        )
    if half := _SURROGATE.search(text):
        raise InputError(f"{name} has half of a UTF-16 surrogate pair at offset {half.start()}")
    for number, sentence in enumerate(document.sentences, start=1):
        if len(sentence.words) > MAX_GIVEN_SENTENCE_WORDS:
            raise LimitError(
                f"{name}: sentence {number} has {len(sentence.words):,} words, and the limit is "
                f"{MAX_GIVEN_SENTENCE_WORDS}"
            )
    try:
        validate(document)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def check_pairs(parsed: Document) -> None:
    """Refuses a parsed document with more event-time pairs than the limit."""
    if len(parsed.events) * len(parsed.times) <= MAX_PAIRS:
        return
    events, times = (
        by_sentence(parsed.sentences, parsed.events),
        by_sentence(parsed.sentences, parsed.times),
    )
    pairs = sum(len(events.get(index, ())) * len(some) for index, some in times.items())
    if pairs > MAX_PAIRS:
        raise LimitError(
            f"document {parsed.id!r} has {pairs:,} event-time pairs, and the limit is "
            f"{MAX_PAIRS:,}: split it into parts"
        )
