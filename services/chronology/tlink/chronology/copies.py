"""Knows the copies of one text, such as a wire story or a quoted message, as one source."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

from tlink.chronology.happenings.words import WORD
from tlink.chronology.ordering import seconds_of
from tlink.document.model import Document, When
from tlink.protocols.chronology import Mention

_TELLING_WORDS = 7
"""A phrase this long identifies a sentence even after an editor has changed the rest."""
_OPENING_CHARACTERS, _OPENING_WORDS = 400, 12
_HOURS_BETWEEN_ZONES = 14


@lru_cache(maxsize=64)  # a sentence often has several mentions
def wording(text: str) -> tuple[str, ...]:
    """The words and numbers, whatever their case, spacing and quotation marks."""
    return tuple(WORD.findall(text.casefold()))


def copy_key(
    mention: Mention, when: When | None, label: str, *, is_message: bool
) -> tuple[int, bool]:
    """A number that is the same for mentions that say one thing of one time in the same sentence,
    and whether they must also be in one document, since they count its own days."""
    statement = mention.statement
    counts_days = when is not None and not (when.start or when.end) and when.origin is not None
    clock = f"{when.start_time} {when.zone}" if when else ""
    words = " ".join(wording(statement.phrase)), " ".join(wording(mention.sentence))
    said = "\0".join((*words, label, clock, statement.status, "message" * is_message))
    return int.from_bytes(
        blake2b(said.encode(errors="replace"), digest_size=8).digest()
    ), counts_days


def count_sources(mentions: Sequence[Mention]) -> int:
    """The number of their documents, where those that share a wording count as one."""
    first_with: dict[Hashable, int] = {}
    original = {mention.document: mention.document for mention in mentions}
    if len(original) < 2:
        return len(original)

    def origin(document: int) -> int:
        while original[document] != document:
            document = original[document]
        return document

    for mention in mentions:
        phrase = wording(mention.statement.phrase)
        for words in (wording(mention.sentence), *[phrase] * (len(phrase) >= _TELLING_WORDS)):
            earlier = first_with.setdefault(words, mention.document)
            original[origin(mention.document)] = origin(earlier)
    return sum(document == first for document, first in original.items())


class _Sending(NamedTuple):
    hour: int
    has_zone: bool
    key: Hashable


class Messages:
    """Knows a message again where it is quoted, with other names and in the reader's time zone."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Hashable, int], _Sending] = {}

    def key(self, document: Document, copy_key: Hashable) -> Hashable:
        """The same for all the copies of the message whose sending has this key."""
        opening = wording(document.text[:_OPENING_CHARACTERS])[:_OPENING_WORDS]
        message, own = document.message, (copy_key, opening)
        if not (message and message.time and document.date):
            return own
        hour, minute = divmod(seconds_of(message.time) // 60, 60)
        hour += 24 * document.date.toordinal()
        # A long opening tells who wrote it better than the many ways to write their name.
        sender = wording(message.sender) if len(opening) < _OPENING_WORDS else None
        text = wording(message.subject), opening, sender, minute
        for shift in sorted(range(-_HOURS_BETWEEN_ZONES, _HOURS_BETWEEN_ZONES + 1), key=abs):
            earlier = self._seen.get((text, hour + shift))
            # Two messages that both have a zone are originals, as a daily report's are.
            if earlier and not (earlier.has_zone and message.zone):
                has_zone = earlier.has_zone or bool(message.zone)
                self._seen[text, earlier.hour] = earlier._replace(has_zone=has_zone)
                return earlier.key
        self._seen[text, hour] = _Sending(hour, bool(message.zone), own)
        return own
