"""The items that annotators are asked about, and the form of their answers."""

import datetime
import re
from dataclasses import dataclass
from enum import StrEnum

from tlink.document.brackets import bracketed
from tlink.runtime.errors import InputError, LimitError

BAD_SENTENCE = "BAD-SENTENCE"
RELATION_ANSWERS = ("BEFORE", "OVERLAP", "AFTER", "NOT-RELATED", BAD_SENTENCE)
NONE = "NONE"
"""The answer that a sentence has no event, or no time."""
UNKNOWN = "UNKNOWN"
"""The answer that a passage does not say when an event happened."""
MAX_ITEM_CHARACTERS = 10_000
MAX_CANDIDATES = 200

Answer = tuple[str, ...]
"""One of RELATION_ANSWERS; the labels of some spans, or NONE; or an ISO date, or UNKNOWN."""


class Kind(StrEnum):
    """What annotators are asked. RELATIONS is Ng & Kan's question; the next two, Inel & Aroyo's."""

    RELATIONS = "relations"
    EVENTS = "events"
    TIMES = "times"
    ORDER = "order"
    DATES = "dates"

    @property
    def is_ticked(self) -> bool:
        """Whether an answer is any number of spans, rather than one choice."""
        return self in (Kind.EVENTS, Kind.TIMES)


@dataclass(frozen=True, slots=True, order=True)
class ItemSpan:
    """Code points of an item's text, end excluded."""

    start: int
    end: int

    @property
    def label(self) -> str:
        """The span as an answer, such as `12:16`."""
        return f"{self.start}:{self.end}"

    @classmethod
    def from_label(cls, label: str) -> "ItemSpan":
        if not (match := re.fullmatch(r"([0-9]{1,9}):([0-9]{1,9})", label)):
            raise InputError(f"{label[:40]!r} is not a span, such as 12:16, or {NONE}")
        return cls(int(match[1]), int(match[2]))


@dataclass(frozen=True, slots=True)
class Item:
    """A sentence or passage, and what is asked about it.

    That is an `event` to relate to a `time`, to order against an `other`, or to date, with some
    likely dates as `options`; or else `candidates` to tick. An item with its right answer in `gold`
    is a gold question. One that is `held_out` for testing goes to people only. `guess` is tlink's
    own answer. Annotators see none of those three, nor the `id`.
    """

    id: str
    text: str
    date: datetime.date | None = None
    event: ItemSpan | None = None
    time: ItemSpan | None = None
    candidates: tuple[ItemSpan, ...] = ()
    gold: Answer = ()
    other: ItemSpan | None = None
    options: tuple[str, ...] = ()
    held_out: bool = False
    guess: Answer = ()

    def __post_init__(self) -> None:
        if not self.id or not self.text.strip():
            raise InputError("an item needs an id and a sentence")
        offered = len(self.candidates) + len(self.options)
        if len(self.text) > MAX_ITEM_CHARACTERS or offered > MAX_CANDIDATES:
            raise LimitError(
                f"item {self.id}: the limits are {MAX_ITEM_CHARACTERS:,} characters "
                f"and {MAX_CANDIDATES} candidates"
            )
        for span in filter(None, (self.event, self.second, *self.candidates)):
            if not 0 <= span.start < span.end <= len(self.text):
                raise InputError(f"item {self.id}: the span {span.label} is not in its sentence")

    @property
    def second(self) -> ItemSpan | None:
        """What the event is compared with."""
        return self.time or self.other

    @property
    def marked(self) -> str:
        """On one line, with the [event] or [candidates] and the {time} or {other} in brackets."""
        spans = [(self.event, "[]"), (self.second, "{}"), *((s, "[]") for s in self.candidates)]
        return bracketed(self.text, ((s.start, s.end, pair) for s, pair in spans if s))

    @property
    def columns(self) -> dict[str, object]:
        """As the cells of a table from which `tlink crowd score` can make a corpus."""
        cells: dict[str, object] = {"text": self.text, "date": str(self.date or "")}
        for name, span in (("event", self.event), ("time", self.time), ("other", self.other)):
            cells |= {f"{name}_start": span.start, f"{name}_end": span.end} if span else {}
        return cells

    def words_of(self, answer: Answer) -> tuple[str, ...]:
        """The words of each span of a ticked answer. Other answers have none."""
        spans = [] if self.event else [ItemSpan.from_label(each) for each in answer if each != NONE]
        return tuple(self.text[span.start : span.end] for span in spans)

    def check_fits(self, kind: Kind) -> None:
        """Refuses an item that lacks what this kind of question needs, or has another's parts."""
        parts, described = _PARTS.get(kind, (set(), "candidates, not a pair"))
        if {name for name in ("event", "time", "other") if getattr(self, name)} != parts:
            raise InputError(f"item {self.id}: a task of {kind} needs {described}")


_PARTS = {
    Kind.RELATIONS: ({"event", "time"}, "an event and a time"),
    Kind.ORDER: ({"event", "other"}, "an event and an other"),
    Kind.DATES: ({"event"}, "an event alone"),
}
