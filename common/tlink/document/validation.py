"""Checks that a document is consistent, whichever interface it came through."""

import math
import re
from collections.abc import Collection, Iterable, Sequence
from operator import le, lt
from typing import get_args

from tlink.document.model import ROOT, Block, DateOrder, Document, Event, Sentence, Span, Time, When
from tlink.document.ranges import day_number
from tlink.runtime.errors import InputError

MAX_MENTION_CHARACTERS = 1_000
MAX_DAYS_FROM_ORIGIN = 1_000_000

_CLOCK = re.compile(r"(?:[01]\d|2[0-4]):[0-5]\d(?::[0-6]\d)?", re.ASCII)


def validate_and_complete(document: Document) -> None:
    """Validates a document that was just read, and fills in what its writer may leave out.

    That is the ids and text of events and times, their order, and the words of sentences.
    """
    text = document.text
    _complete_ids(document.events, "e")
    _complete_ids(document.times, "t")
    validate(document)
    for mentions in (document.events, document.times):
        for mention in mentions:
            mention.text = text[mention.start : mention.end]
        mentions.sort(key=lambda mention: (mention.start, mention.end))
    for s in document.sentences:
        s.words = s.words or [text[start:end] for start, end in zip(s.starts, s.ends, strict=True)]


def validate(document: Document) -> None:
    """Checks a document's consistency.

    Raises `InputError`, naming the first part that does not fit the text or the other parts.
    """
    if document.date_order not in (None, *get_args(DateOrder)):
        raise InputError(f"date_order must be {' or '.join(get_args(DateOrder))}")
    if document.fiscal_start not in (None, *range(1, 13)):
        raise InputError("fiscal_start must be a month, from 1 to 12")
    _check_sentences(document.sentences, document.text)
    events = _check_mentions(document.events, "event", document.text)
    times = _check_mentions(document.times, "time", document.text)
    _check_links(document, events, times)
    _check_placing(document, events, times)
    size = len(document.text)
    _check_spans(document.blocks, "a block", size)
    _check_spans(document.judged, "a judged sentence", size)
    for entity in document.entities:
        _check_spans(entity.mentions, f"a mention of entity {entity.id!r}", size)
    for signature in document.signatures:
        _check_spans([signature.word, signature.sentence], "a signature", size)
    if document.message:
        _check_clock(document.message.time, "the message")


def _complete_ids(mentions: Sequence[Event | Time], letter: str) -> None:
    for number, mention in enumerate(mentions, 1):
        mention.id = mention.id or f"{letter}{number}"


def _check_sentences(sentences: Sequence[Sentence], text: str) -> None:
    reached = 0
    for number, sentence in enumerate(sentences, 1):
        if fault := _fault_in(sentence, reached, len(text)):
            raise InputError(f"sentence {number} {fault}")
        reached = sentence.end


def _in_order(starts: list[int], ends: list[int]) -> bool:
    return all(map(lt, starts, ends)) and all(map(le, ends, starts[1:]))


def _fault_in(s: Sentence, earliest: int, latest: int) -> str | None:
    count = len(s.starts)
    if not count:
        return "has no words: give their starts and ends"
    if not _in_order(s.starts, s.ends):
        return "has words that are empty, overlap or are out of order"
    for name in ("ends", "words", "lemmas", "upos", "xpos", "heads", "deprels"):
        length = len(getattr(s, name))
        # Whatever reads a tree reads all of its columns.
        if length != count and (length or name == "ends" or (s.heads and name != "words")):
            return f"has {count} starts but {length} {name}"
    if not all(s.words):
        return "has an empty word"
    if s.start < earliest or s.end > latest:
        return f"runs from {s.start} to {s.end}, outside the free text from {earliest} to {latest}"
    if s.vectors and not 0 <= min(s.vectors) <= max(s.vectors) < count:
        return "has a vector for a word that it does not have"
    if s.heads and not _is_forest(s.heads):
        return (
            f"has heads that are not a tree: each is a word's index from 0, or {ROOT} for the root"
        )
    return None


def _is_forest(heads: list[int]) -> bool:
    if min(heads) < ROOT or max(heads) >= len(heads):
        return False
    # Each pass doubles how far up every word looks. ROOT indexes the last place, and so itself.
    above = [*heads, ROOT]
    for _ in range(len(heads).bit_length()):
        above = [above[word] for word in above]
    return max(above) == ROOT


def _check_mentions(mentions: Sequence[Event | Time], kind: str, text: str) -> set[str]:
    """Returns their ids."""
    ids = set()
    for mention in mentions:
        name, start, end = f"{kind} {mention.id!r}", mention.start, mention.end
        if not 0 <= start < end <= len(text):
            raise _outside(name, mention, len(text))
        if end - start > MAX_MENTION_CHARACTERS:
            raise InputError(f"{name} is longer than {MAX_MENTION_CHARACTERS:,} characters")
        found = text[start:end]
        if mention.text and mention.text != found:
            raise InputError(
                f"{name} says {mention.text[:40]!r}, but from {start} to {end} the text has "
                f"{found[:40]!r}: offsets count code points, not bytes or UTF-16 units"
            )
        if found.isspace():
            raise InputError(f"{name} runs from {start} to {end}, where the text has no words")
        if mention.id in ids:
            raise InputError(f"two {kind}s have the id {mention.id!r}")
        ids.add(mention.id)
    return ids


def _check_links(document: Document, events: Collection[str], times: Collection[str]) -> None:
    for number, link in enumerate(document.links, 1):
        name = f"link {number}"
        _check_named(name, "event", [link.event], events)
        _check_named(name, "time", [link.time], times)
        _check_confidence(name, link.confidence)
        if not 0 <= link.weight < math.inf:
            raise InputError(f"{name} has the weight {link.weight}; it must be 0 or more")
        if (link.level or 0) < 0:
            raise InputError(f"{name} has a negative level")
    for number, date_link in enumerate(document.date_links, 1):
        _check_named(f"date link {number}", "event", [date_link.event], events)
        _check_confidence(f"date link {number}", date_link.confidence)
    for number, event_link in enumerate(document.event_links, 1):
        name = f"event link {number}"
        _check_named(name, "event", [event_link.source, event_link.target], events)
        _check_confidence(name, event_link.confidence)


def _check_placing(document: Document, events: Collection[str], times: Collection[str]) -> None:
    """Checks what the chronology stage writes, since the timeline's stage relies on it."""
    size, entities = len(document.text), {entity.id for entity in document.entities}
    for event in document.events:
        if event.when:
            _check_when(event.when, f"event {event.id!r}", size)
        if event.participants:
            named = [participant.entity for participant in event.participants]
            _check_named(f"event {event.id!r}", "entity", named, entities)
    for number, statement in enumerate(document.statements, 1):
        name = f"statement {number}"
        _check_spans([statement.word, statement.sentence], name, size)
        _check_named(name, "event", statement.events, events)
        _check_named(name, "time", [statement.time] if statement.time else [], times)
        _check_confidence(name, statement.confidence)
        if statement.when:
            _check_when(statement.when, name, size)


def _check_when(when: When, name: str, size: int) -> None:
    for day in filter(None, (when.start, when.end)):
        try:
            day_number(day)
        except ValueError:
            raise InputError(f"{name}: {day[:40]!r} is not a day written as YYYY-MM-DD") from None
    if max(abs(when.day or 0), abs(when.end_day or 0)) > MAX_DAYS_FROM_ORIGIN:
        raise InputError(f"{name} is over {MAX_DAYS_FROM_ORIGIN:,} days from its origin")
    _check_clock(when.start_time, name)
    _check_clock(when.end_time, name)
    _check_confidence(name, when.confidence)
    _check_spans(when.evidence, f"the evidence of {name}", size)


def _check_clock(clock: str | None, name: str) -> None:
    if clock and not _CLOCK.fullmatch(clock):
        raise InputError(f"{name}: {clock[:40]!r} is not a time written as 14:05 or 14:05:30")


def _check_confidence(name: str, confidence: float | None) -> None:
    if not 0 <= (confidence or 0) <= 1:
        raise InputError(f"{name} has a confidence outside 0 to 1")


def _check_named(name: str, kind: str, named: Iterable[str], known: Collection[str]) -> None:
    for identifier in named:
        if identifier not in known:
            raise InputError(f"{name}: the document has no {kind} {identifier[:60]!r}")


def _check_spans(spans: Iterable[Span | Block], name: str, size: int) -> None:
    for span in spans:
        if not 0 <= span.start <= span.end <= size:
            raise _outside(name, span, size)


def _outside(name: str, span: Span | Block | Event | Time, size: int) -> InputError:
    return InputError(
        f"{name} runs from {span.start} to {span.end}, "
        f"which is not a span of the text's {size} code points"
    )
