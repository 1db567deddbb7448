"""What a document must be like to be parsed."""

import re
from collections import Counter

from tlink.document import Document
from tlink.document.spans import by_sentence
from tlink.runtime.errors import InputError, LimitError

MAX_DOCUMENT_CHARACTERS = 5_000_000
MAX_GIVEN_SENTENCE_WORDS = 500
"""A caller's own sentences are kept whole, up to what the encoder has positions for."""

MAX_PAIRS = 500_000
"""News has one event-time pair in 13 words, so the longest document has about 75,000."""

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_document(document: Document) -> None:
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
    for kind, mentions in (("event", document.events), ("time", document.times)):
        for mention in mentions:
            if not 0 <= mention.start < mention.end <= len(text):
                raise InputError(
                    f"{name}: {kind} {mention.id!r} runs from {mention.start} to {mention.end}, "
                    f"which is not a span of the text's {len(text)} code points"
                )
        for identifier, uses in Counter(mention.id for mention in mentions).most_common(1):
            if uses > 1:
                raise InputError(f"{name}: {uses} {kind}s have the id {identifier!r}")


def check_pairs(parsed: Document) -> None:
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
