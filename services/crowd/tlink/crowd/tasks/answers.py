"""Checks that answers fit a task's design."""

from collections.abc import Iterable

from tlink.protocols.tasks import (
    MAX_CANDIDATES,
    NONE,
    RELATION_ANSWERS,
    TEMPLATES,
    Answer,
    Design,
    Item,
    Kind,
    Span,
)
from tlink.runtime.errors import InputError

MAX_REASON_CHARACTERS = 1000


def checked_answer(design: Design, item: Item, labels: Iterable[str]) -> Answer:
    """The answer in its one spelling: capitals, no repeats, and spans in text order."""
    given = {label.strip().upper().replace("_", "-").replace(" ", "-") for label in labels} - {""}
    if design.kind is Kind.RELATIONS:
        if len(given) != 1 or not given.issubset(RELATION_ANSWERS):
            raise InputError(f"choose one of {', '.join(RELATION_ANSWERS)}")
        return tuple(given)
    if not 0 < len(given) <= MAX_CANDIDATES:
        raise InputError(f'tick the {design.kind} in the sentence, or "none"')
    spans = sorted({Span.from_label(label) for label in given - {NONE}})
    for span in set(spans).difference(item.candidates):
        if not (TEMPLATES[design.template].highlight and span.start < span.end <= len(item.text)):
            raise InputError(f"{span.label} is not among the candidates")
    if NONE in given and not set(spans).isdisjoint(item.candidates):
        raise InputError(f'tick either some {design.kind} or "none", not both')
    # "None of these" with a highlighted word means that word alone.
    return tuple(span.label for span in spans) or (NONE,)


def checked_reason(design: Design, answer: Answer, reason: str) -> str:
    template = TEMPLATES[design.template]
    needed = template.reason_for_none if answer == (NONE,) else template.reason_for_all
    if needed and design.kind is not Kind.RELATIONS and not reason.strip():
        raise InputError("say in a few words why you chose that")
    if len(reason) > MAX_REASON_CHARACTERS:
        raise InputError(f"keep the reason within {MAX_REASON_CHARACTERS:,} characters")
    return reason.strip()
