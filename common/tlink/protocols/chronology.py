"""The timeline of a collection of documents: its entries, and the options that shape it."""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum

from tlink.document.model import Failure, Statement, Status, When

DEFAULT_CONFIDENCE = 0.8
"""Statements below this are doubtful. `benchmarks/timeline_accuracy.py` shows what it trades."""
ALL_ENTRIES = 2**31 - 1
"""As `top`, asks for every entry, with none folded away."""


class Section(StrEnum):
    """The part of a timeline in which an entry is listed."""

    DATED = "dated"
    UNDATED = "undated"
    DOUBTFUL = "doubtful"


class EntryKind(StrEnum):
    """Whether an entry is something that a text tells, or the sending of a message."""

    EVENT = "event"
    MESSAGE = "message"


class ConflictKind(StrEnum):
    """What the sources of one happening disagree about."""

    DATE = "date"
    DENIAL = "denial"


class Verdict(StrEnum):
    """What a person made of an entry."""

    ACCEPTED = "accepted"
    CORRECTED = "corrected"
    ADDED = "added"
    REJECTED = "rejected"


@dataclass(frozen=True, slots=True)
class TimelineOptions:
    """How to build a timeline.

    Statements below `min_confidence` are doubtful. `origins` gives the dates of origins such as
    "admission", which puts the entries that count days from them in the calendar. Clock times
    that have a zone are shown in `zone`, if one is given. `conflicts` keeps only the entries whose
    sources disagree, `who` only those of one person or organisation, and `top` only so many of the
    most important. `decisions` is the text of a review file.
    """

    min_confidence: float = DEFAULT_CONFIDENCE
    origins: dict[str, datetime.date] = field(default_factory=dict)
    zone: str | None = None
    conflicts: bool = False
    top: int | None = None
    who: str | None = None
    decisions: str = field(default="", repr=False)

    @property
    def selects(self) -> bool:
        """Whether the entries were chosen by the user, so that a view should fold none away."""
        return self.conflicts or self.top is not None or self.who is not None


@dataclass(slots=True)
class Mention:
    """A statement, with what a reader needs to know of the document that makes it.

    `id` is the same on every run. `document` is the document's place in the collection, from 0.
    `sentence`, `event` and `time` are the words themselves, and `evidence` those that the date
    rests on. `value` is the time's TIMEX3 value, and `time_start` its offset.

    `when` is the statement's own, with the options applied; if that is missing or unsure, it is the
    entry's. `label` says it in words. `who` is the statement's, by the collection's fullest names.
    """

    id: str
    document: int
    document_id: str
    statement: Statement
    sentence: str = ""
    event: str = ""
    time: str | None = None
    value: str | None = None
    time_start: int | None = None
    evidence: list[str] = field(default_factory=list)
    when: When | None = None
    label: str = ""
    who: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Side:
    """One side of a conflict: a date in words or a status, and the ids of the mentions on it."""

    label: str
    mentions: list[str]


@dataclass(slots=True)
class Conflict:
    """The sources of a happening disagree. The side that the entry shows comes first."""

    kind: ConflictKind
    sides: list[Side]


@dataclass(slots=True)
class EntryReview:
    """What people did to an entry. Without a `verdict`, no one has checked it as it now stands.

    `moved` says that its date followed the correction of another. `by` names the people, and
    `decisions` are the ids of their lines in the review file.
    """

    verdict: Verdict | None = None
    starred: bool = False
    notes: list[str] = field(default_factory=list)
    moved: bool = False
    by: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Entry:
    """One line of a timeline: a happening, with every statement that tells it.

    The mention with the clearest phrase comes first, and the rest follow from the earliest
    document on. `id` is that of the earliest mention, so later documents do not change it. `when`
    is the best-supported date, and `label` says it in words, even where `when` is None: "“three
    years”". `doubt` says why a doubtful entry is kept off the timeline.

    `sources` counts the documents that tell it, with the copies of one text as one. `importance`
    is from 0 to 1. A view leads with the `key` entries, which in a short timeline are all. `who`
    holds the people and organisations of all its mentions.
    """

    id: str
    kind: EntryKind
    section: Section
    label: str
    mentions: list[Mention]
    when: When | None = None
    doubt: str | None = None
    importance: float = 0.0
    sources: int = 1
    key: bool = True
    conflict: Conflict | None = None
    who: list[str] = field(default_factory=list)
    review: EntryReview | None = None

    def mentions_on(self, side: Side) -> list[Mention]:
        """The mentions on one side of the entry's conflict."""
        ids = set(side.mentions)
        return [mention for mention in self.mentions if mention.id in ids]

    @property
    def statement(self) -> Statement:
        """The statement whose words and status the entry shows."""
        return self.mentions[0].statement

    @property
    def according_to(self) -> str | None:
        """Who makes the claim that the entry shows, if it is not the document's writer."""
        return self.statement.according_to

    @property
    def caveat(self) -> str | None:
        """The status, unless it is a fact. It names an event that is not the phrase's main one."""
        status = self.statement.status
        if status is Status.FACT:
            return None
        is_subordinate = self.statement.is_subordinate
        return f"{status}: {self.mentions[0].event}" if is_subordinate else status.value


@dataclass(slots=True)
class Chronology:
    """A collection's entries: the dated in the order of time, the undated, then the doubtful.

    `untimed_events` counts the events that nothing places. `warnings` name the options that had
    no effect, and the times that could not be converted. `failures` are the documents that a
    server could not use. `unselected` counts the entries that the options left out, and
    `rejected` those that a review did. A decision that could not be applied has a warning.
    """

    entries: list[Entry] = field(default_factory=list)
    untimed_events: int = 0
    warnings: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    unselected: int = 0
    rejected: int = 0
