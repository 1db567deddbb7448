"""Documents and their annotations. Offsets count code points of `Document.text`, end excluded."""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum

ROOT = -1
"""The head of a sentence's root word."""


class Relation(StrEnum):
    """How an event relates to a time, read "event RELATION time"."""

    BEFORE = "BEFORE"
    AFTER = "AFTER"
    OVERLAP = "OVERLAP"
    BEFORE_OR_OVERLAP = "BEFORE-OR-OVERLAP"
    OVERLAP_OR_AFTER = "OVERLAP-OR-AFTER"
    VAGUE = "VAGUE"
    NOT_RELATED = "NOT-RELATED"

    @property
    def coarse(self) -> "Relation":
        """The relation with the two disjunctions counted as OVERLAP, as Ng & Kan score."""
        if self in (Relation.BEFORE_OR_OVERLAP, Relation.OVERLAP_OR_AFTER):
            return Relation.OVERLAP
        return self


@dataclass(slots=True)
class Sentence:
    """At least one word, stored as columns of equal length.

    The columns after `ends` are empty until the sentence is parsed. `heads` counts words from 0,
    with ROOT for the root; `deprels` are Universal Dependencies relations; `xpos` are Penn tags.
    `vectors`, when asked for, holds the encoder's vector (see `tlink.document.vectors`) for each
    word of the sentence's events and times, by the word's index.
    """

    words: list[str]
    starts: list[int]
    ends: list[int]
    lemmas: list[str] = field(default_factory=list)
    upos: list[str] = field(default_factory=list)
    xpos: list[str] = field(default_factory=list)
    heads: list[int] = field(default_factory=list)
    deprels: list[str] = field(default_factory=list)
    vectors: dict[int, bytes] = field(default_factory=dict, repr=False)

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]


@dataclass(slots=True)
class Event:
    """A mention of something that happens or holds. `kind` is TimeML's class, if known."""

    id: str
    start: int
    end: int
    text: str
    kind: str | None = None


@dataclass(slots=True)
class Time:
    """A time expression with its TIMEX3 type and value. A value of None is "not understood"."""

    id: str
    start: int
    end: int
    text: str
    type: str | None = None
    value: str | None = None


@dataclass(slots=True)
class Link:
    """A relation between the event and the time with these ids.

    A prediction has a `confidence` and a `level`. A label has a `weight`: how much it counts in
    training.
    """

    event: str
    time: str
    relation: Relation
    confidence: float | None = None
    level: int | None = None
    weight: float = 1.0


@dataclass(slots=True)
class Document:
    """A text with whatever is known about it. Sentences, events and times are in text order.

    The parser keeps the sentences, events and times that a document brings and finds the rest.
    `events_given` and `times_given` tell it that an empty list means "there are none".
    `models` names what made the annotations, by role ("parser", "classifier").
    """

    id: str
    text: str
    date: datetime.date | None = None
    sentences: list[Sentence] = field(default_factory=list)
    events: list[Event] = field(default_factory=list)
    times: list[Time] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    events_given: bool = False
    times_given: bool = False
    models: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in a batch's results for a document that could not be read or annotated."""

    id: str
    reason: str
