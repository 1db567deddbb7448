"""Checks that answers fit a task's design."""

import re
from collections.abc import Iterable

from tlink.english.dates import MONTHS, WEEKDAYS
from tlink.formats.tables.items import date_answer
from tlink.protocols.items import (
    MAX_CANDIDATES,
    NONE,
    RELATION_ANSWERS,
    Answer,
    Item,
    ItemSpan,
    Kind,
)
from tlink.protocols.tasks import TEMPLATES, Design
from tlink.runtime.errors import InputError

MAX_REASON_CHARACTERS = 1000
_YEAR = re.compile(r"\d{4}")


def checked_answer(design: Design, item: Item, labels: Iterable[str]) -> Answer:
    """The answer in its one spelling: capitals, no repeats, and spans in text order."""
    if design.kind is Kind.DATES:
        if len(dates := {date_answer(label) for label in labels if label.strip()}) != 1:
            raise InputError("choose one answer, or type a date")
        return tuple(dates)
    given = {label.strip().upper().replace("_", "-").replace(" ", "-") for label in labels} - {""}
    if not design.kind.is_ticked:
        if len(given) != 1 or not given.issubset(RELATION_ANSWERS):
            raise InputError(f"choose one of {', '.join(RELATION_ANSWERS)}")
        return tuple(given)
    if not 0 < len(given) <= MAX_CANDIDATES:
        raise InputError(f'tick the {design.kind} in the sentence, or "none"')
    spans = sorted({ItemSpan.from_label(label) for label in given - {NONE}})
    for span in set(spans).difference(item.candidates):
        if not (TEMPLATES[design.template].highlight and span.start < span.end <= len(item.text)):
            raise InputError(f"{span.label} is not among the candidates")
    if NONE in given and not set(spans).isdisjoint(item.candidates):
        raise InputError(f'tick either some {design.kind} or "none", not both')
    # "None of these" with a highlighted word means that word alone.
    return tuple(span.label for span in spans) or (NONE,)


def checked_reason(design: Design, answer: Answer, reason: str) -> str:
    """The reason, trimmed. Refuses one that is too long, or missing where the design needs one."""
    template = TEMPLATES[design.template]
    needed = template.reason_for_none if answer == (NONE,) else template.reason_for_all
    if needed and design.kind.is_ticked and not reason.strip():
        raise InputError("say in a few words why you chose that")
    if len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(f"keep the reason within {MAX_REASON_CHARACTERS:,} characters")
    return reason.strip()


def highlighted(kind: Kind, text: str, labels: Iterable[str]) -> list[str]:
    """The spans that highlighted words make: a time runs over neighbours, an event is one word."""
    spans: list[ItemSpan] = []
    for span in sorted(map(ItemSpan.from_label, labels)):
        if kind is Kind.TIMES and spans and _continues(text, spans[-1], span):
            span = ItemSpan(spans.pop().start, span.end)
        spans.append(span)
    return [_without_possessive(text, span).label for span in spans]


def _continues(text: str, time: ItemSpan, word: ItemSpan) -> bool:
    """A comma parts two times, except in "Monday, 3 March" and "March 3, 2021"."""
    gap = text[time.end : word.start].strip()
    if gap not in (",", ".", ".,"):
        return not gap
    last = (text[time.start : time.end].lower().split() or [""])[-1]
    following = text[word.start : word.end].lower()
    if gap == ".":  # "Jan. 3"
        return last in MONTHS or last in WEEKDAYS
    if last in WEEKDAYS:
        return following in MONTHS or following[:1].isdecimal()
    return bool(_YEAR.fullmatch(following)) and not _YEAR.fullmatch(last)


def _without_possessive(text: str, span: ItemSpan) -> ItemSpan:
    is_possessive = re.fullmatch(r"(?is).+['’]s", text[span.start : span.end])
    return ItemSpan(span.start, span.end - 2) if is_possessive else span
