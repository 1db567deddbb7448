"""Crowdsourcing tasks: the questions that go out, and what comes back."""

import datetime
import re
from dataclasses import dataclass, field
from enum import StrEnum

from tlink.document.brackets import bracketed
from tlink.protocols.studies import Study
from tlink.runtime.errors import InputError, LimitError

BAD_SENTENCE = "BAD-SENTENCE"
RELATION_ANSWERS = ("BEFORE", "OVERLAP", "AFTER", "NOT-RELATED", BAD_SENTENCE)
NONE = "NONE"
"""The answer that a sentence has no event, or no time."""
UNKNOWN = "UNKNOWN"
"""The answer that a passage does not say when an event happened."""

MAX_ITEMS = 100_000
MAX_JUDGMENTS_AN_ITEM = 50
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


def check_name(name: str) -> None:
    """A task's name is also part of links, file names and models' names."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}", name):
        raise InputError(
            f"{name[:80]!r} will not do as a name: use up to 60 letters, digits, '.', '_' and '-'"
        )


@dataclass(frozen=True, slots=True)
class Template:
    """A column of Inel & Aroyo's Table 3."""

    explicit: bool
    reason_for_none: bool = False
    reason_for_all: bool = False
    highlight: bool = False


# P7 differs from P3 only in its longer list of candidates.
TEMPLATES = {
    "P1": Template(explicit=True),
    "P2": Template(explicit=True, reason_for_none=True),
    "P3": Template(explicit=True, reason_for_none=True, reason_for_all=True),
    "P4": Template(explicit=False),
    "P5": Template(explicit=False, reason_for_none=True),
    "P6": Template(explicit=False, reason_for_none=True, reason_for_all=True),
    "P7": Template(explicit=True, reason_for_none=True, reason_for_all=True),
    "P8": Template(explicit=True, reason_for_none=True, reason_for_all=True, highlight=True),
}


@dataclass(frozen=True, slots=True)
class Design:
    """How a task asks.

    Each item gets `judgments` answers from different people. With a higher `max_judgments`, it gets
    more until one answer leads by `judgments`. An item that is left unanswered for `lease_seconds`
    returns to the queue.
    """

    kind: Kind = Kind.RELATIONS
    template: str = "P8"
    judgments: int = 3
    max_judgments: int | None = None
    lease_seconds: int = 600
    builtin_gold: bool = True

    def __post_init__(self) -> None:
        if self.template not in TEMPLATES:
            raise InputError(f"there is no template {self.template!r}; choose from P1 to P8")
        if not 1 <= self.judgments <= self.most_judgments <= MAX_JUDGMENTS_AN_ITEM:
            raise InputError(
                f"an item takes from 1 to {MAX_JUDGMENTS_AN_ITEM} judgments, "
                "and the maximum cannot be below the usual number"
            )
        if not 1 <= self.lease_seconds <= 10**6:
            raise InputError("an item is held for 1 to 1,000,000 seconds")

    @property
    def most_judgments(self) -> int:
        return self.judgments if self.max_judgments is None else self.max_judgments


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Code points of an item's text, end excluded."""

    start: int
    end: int

    @property
    def label(self) -> str:
        """The span as an answer, such as `12:16`."""
        return f"{self.start}:{self.end}"

    @classmethod
    def from_label(cls, label: str) -> "Span":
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
    event: Span | None = None
    time: Span | None = None
    candidates: tuple[Span, ...] = ()
    gold: Answer = ()
    other: Span | None = None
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
    def second(self) -> Span | None:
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
        spans = [] if self.event else [Span.from_label(each) for each in answer if each != NONE]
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


@dataclass(frozen=True, slots=True)
class Judgment:
    """One worker's answer to the item with this id. `discarded` if the worker is stopped.

    `words` are those of its spans, and `by_model` says that the worker is a language model.
    """

    item: str
    worker: str
    answer: Answer
    reason: str = ""
    discarded: bool = False
    words: tuple[str, ...] = ()
    by_model: bool = False


class Outcome(StrEnum):
    """Where an item stands. SETTLED is the owner's word, and BAD a vote for BAD-SENTENCE."""

    OPEN = "open"
    DECIDED = "decided"
    TIED = "tied"
    SETTLED = "settled"
    BAD = "bad"


@dataclass(frozen=True, slots=True)
class ItemResult:
    """An item's kept judgments, aggregated.

    `scores` are vote shares for a relation, and CrowdTruth's entity-sentence scores for spans, with
    every candidate listed. `answer` is the leading relation, or the spans that score over a half;
    it is empty if there is no judgment or the lead is shared. `by_model` of the `judgments` are
    language models'.
    """

    item: Item
    outcome: Outcome
    judgments: int
    answer: Answer = ()
    scores: dict[str, float] = field(default_factory=dict)
    by_model: int = 0


class Standing(StrEnum):
    """A stopped worker's judgments are discarded. One whose link is revoked keeps them."""

    ACTIVE = "active"
    STOPPED = "stopped"
    REVOKED = "revoked"
    PLATFORM = "platform"


class Role(StrEnum):
    """A PARTICIPANT came by a study's open link. A MODEL is not paid from the task's quota."""

    PERSON = "person"
    PARTICIPANT = "participant"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    """`quality` is CrowdTruth's, over the kept judgments."""

    name: str
    standing: Standing
    judgments: int
    gold_answered: int
    gold_missed: int
    quality: float | None = None
    role: Role = Role.PERSON


@dataclass(frozen=True, slots=True)
class GoldStatus:
    """A gold question and how it fared. One with no `item.gold` is retired."""

    item: Item
    answered: int
    missed: int


@dataclass(frozen=True, slots=True)
class TaskStatus:
    """A task's progress. `paid` judgments are the `kept`, `discarded` and `gold` ones together.

    `wanted` more would finish the open items. `finished` means that nothing more can be asked,
    because no item is open or the quota is spent. `awaited` judgments are out on a platform.
    Those `by_model` are in no other count.
    """

    name: str
    design: Design
    items: int
    open: int
    tied: int
    bad: int
    wanted: int
    paid: int
    kept: int
    discarded: int
    gold: int
    finished: bool
    quota: int | None = None
    agreement: float | None = None
    alpha: float | None = None
    workers: tuple[WorkerStatus, ...] = ()
    warnings: tuple[str, ...] = ()
    awaited: int = 0
    by_model: int = 0
    study: Study | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """All that an annotator is told. There is no `item` when they have nothing to do.

    The item's id is the ticket to answer with, and `undo` the ticket of the answer before it.
    `goal` is about how many they will have `answered` by the end. `undone` is the answer to this
    item that they took back. `complete` says that no more will come. A study's participant who is
    done gets its `code` and `return_url`.
    """

    annotator: str
    design: Design
    stopped: bool
    answered: int
    goal: int = 0
    item: Item | None = None
    undo: str = ""
    undone: Answer = ()
    undone_reason: str = ""
    complete: bool = False
    code: str = ""
    return_url: str = ""


class Action(StrEnum):
    """What the owner can do to a worker. SETTLE is for an item, and RECALL for platforms' work."""

    REVOKE = "revoke"
    STOP = "stop"
    REINSTATE = "reinstate"
    SETTLE = "settle"
    RECALL = "recall"


class Platform(StrEnum):
    LABEL_STUDIO = "label-studio"
    MTURK = "mturk"


@dataclass(frozen=True, slots=True)
class ImportReport:
    """How many judgments of a results file were new, and how many were left out, by reason.

    `withdrawn` ones had been collected before, and have since been rejected.
    """

    added: int
    skipped: dict[str, int] = field(default_factory=dict)
    withdrawn: int = 0
