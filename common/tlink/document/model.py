"""Documents and their annotations. Offsets count code points of `Document.text`, end excluded."""

import datetime
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal

ROOT = -1
"""The head of a sentence's root word."""
DOCUMENT_DATE = "t0"
"""Stands for the document's own date where the id of a time is expected."""

DateOrder = Literal["day-first", "month-first"]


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

    @property
    def inverse(self) -> "Relation":
        """The same relation, read from the other end."""
        return _INVERSES.get(self, self)


_INVERSES = {
    Relation.BEFORE: Relation.AFTER,
    Relation.AFTER: Relation.BEFORE,
    Relation.BEFORE_OR_OVERLAP: Relation.OVERLAP_OR_AFTER,
    Relation.OVERLAP_OR_AFTER: Relation.BEFORE_OR_OVERLAP,
}


class Status(StrEnum):
    """Whether the text states that an event happened. Where several apply, the first wins."""

    DENIED = "denied"
    CONDITIONAL = "conditional"
    NEGATED = "negated"
    ALLEGED = "alleged"
    POSSIBLE = "possible"
    ATTEMPTED = "attempted"
    PLANNED = "planned"
    FACT = "fact"


class Basis(StrEnum):
    """How an event's date was worked out."""

    STATED = "stated"
    """Its own sentence gives the whole date."""
    COMPLETED = "completed"
    """Its own sentence has a time that needs more from elsewhere: "on 14 July", "yesterday"."""
    COMPUTED = "computed"
    """It is counted from another time: "two days after surgery"."""
    CONTEXT = "context"
    """A heading, a table row, a message's header or the sentences around it give the date."""
    REVIEWED = "reviewed"
    """A person set it."""


class DateSource(StrEnum):
    """Where a document's date came from. The first of these that gives one is used."""

    MANIFEST = "manifest"
    COLUMN = "column"
    METADATA = "metadata"
    DATELINE = "dateline"
    FILE_NAME = "file name"
    DEFAULT = "--date"
    CREATION = "creation date"
    LAST_DAY_TOLD = "last day told"
    """Replaces a dateline's or a file name's date, if the text tells of later days as past."""
    REVIEW = "review"
    """A person's correction, which replaces any other."""


class BlockKind(StrEnum):
    """The part that a stretch of text plays in a document's layout."""

    HEADING = "heading"
    LIST_ITEM = "list-item"
    TABLE_ROW = "table-row"
    TABLE_CELL = "table-cell"
    QUOTED_MESSAGE = "quoted-message"
    CODE = "code"
    FURNITURE = "furniture"
    """Running heads, page numbers, stamps and signatures."""
    MARKUP = "markup"
    """Characters that are not words of the text, such as a Markdown link's address."""


class EntityKind(StrEnum):
    """What an entity is."""

    PERSON = "person"
    ORGANISATION = "organisation"


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a document's text."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Block:
    """A stretch of text with a part in the layout. Text in no block is ordinary prose.

    `depth` is a heading's level or a list item's nesting, from 1. Blocks may lie inside others.
    """

    kind: BlockKind
    start: int
    end: int
    depth: int = 0


@dataclass(slots=True)
class Message:
    """The header of a document that is a message, which was sent on the document's date.

    `time` is the sender's clock time, as "14:05" or "14:05:30", and `zone` is its zone as written.
    """

    sender: str = ""
    recipients: list[str] = field(default_factory=list)
    subject: str = ""
    time: str | None = None
    zone: str | None = None


@dataclass(slots=True)
class When:
    """The period within which something happened or lasted.

    `start` and `end` are its first and last day in ISO 8601, and None on a side that is open.
    `start_time` and `end_time` are clock times as written, "14:05" or "14:05:30", in `zone`.
    Without them, `part_of_day` may say "morning", "midday", "afternoon", "evening" or "night".
    Where the text has no calendar date, `day` and `end_day` count days from the story's `origin`,
    such as "admission". `label` says it all in words: "before 5 March 2024".

    `confidence` is the chance that the date is right. `evidence` holds the words that it rests on,
    the nearest first, and `uses_document_date` says whether it rests on the document's date too.
    """

    label: str
    start: str | None = None
    end: str | None = None
    start_time: str | None = None
    end_time: str | None = None
    zone: str | None = None
    day: int | None = None
    end_day: int | None = None
    origin: str | None = None
    basis: Basis = Basis.STATED
    confidence: float = 1.0
    evidence: list[Span] = field(default_factory=list)
    uses_document_date: bool = False
    part_of_day: str | None = None


@dataclass(slots=True)
class Entity:
    """A person or organisation, with its fullest name and every place that mentions it.

    Unless it `is_named`, `name` is the text's description of it: "the pilot".
    """

    id: str
    name: str
    mentions: list[Span] = field(default_factory=list)
    kind: EntityKind | None = None
    is_named: bool = True


@dataclass(frozen=True, slots=True)
class Participant:
    """The entity with this id takes part in an event in this role, such as "agent"."""

    role: str
    entity: str


@dataclass(slots=True)
class Sentence:
    """A sentence of at least one word, stored as columns of equal length.

    The columns after `ends` are empty until the sentence is parsed. `heads` counts words from 0,
    with ROOT for the root; `deprels` are Universal Dependencies relations; `xpos` are Penn tags.
    `vectors`, when asked for, holds the encoder's vector (see `tlink.document.vectors`) for each
    word of the sentence's events and times, by the word's index. `story` holds the vectors that
    dating reads: for those words, for others that may name a happening, and at ROOT for the whole.
    `event_chances` and `time_chances`, when asked for, say how likely each word is to be in one.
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
    story: dict[int, bytes] = field(default_factory=dict, repr=False)
    event_chances: list[float] = field(default_factory=list, repr=False)
    time_chances: list[float] = field(default_factory=list, repr=False)

    @property
    def start(self) -> int:
        return self.starts[0]

    @property
    def end(self) -> int:
        return self.ends[-1]

    def without_vectors(self) -> "Sentence":
        """The same words and tree, without the encoder's vectors."""
        tree = self.lemmas, self.upos, self.xpos, self.heads, self.deprels
        return Sentence(self.words, self.starts, self.ends, *tree)


@dataclass(slots=True)
class Event:
    """A mention of something that happens or holds. `kind` is TimeML's class, if known.

    The chronology stage sets `status` and, if the event can be placed in time, `when`. In a
    corpus, events that tell the same thing share a `happening`, across documents too.
    """

    id: str
    start: int
    end: int
    text: str
    kind: str | None = None
    status: Status | None = None
    when: When | None = None
    participants: list[Participant] = field(default_factory=list)
    happening: str | None = None


@dataclass(slots=True)
class Time:
    """A time expression with its TIMEX3 type and value. A value of None is "not understood".

    `stated` is the value as the words alone give it, with X for what they leave out: "XXXX-07-14",
    "XXXX-XX-XXT09:14", "XXXX-WXX-2". `offset` is the signed duration of a time that is counted from
    another: "+P2W" for "two weeks later". `anchor` is the id of the time that gave the rest of the
    value, or `DOCUMENT_DATE`. `zone` is a clock time's zone as written. `mod`, `freq` and `quant`
    are TimeML's: "APPROX" for "about noon", "2X" for "twice a week", "EVERY" for "every Monday".
    """

    id: str
    start: int
    end: int
    text: str
    type: str | None = None
    value: str | None = None
    stated: str | None = None
    offset: str | None = None
    anchor: str | None = None
    zone: str | None = None
    mod: str | None = None
    freq: str | None = None
    quant: str | None = None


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

    @property
    def ids(self) -> tuple[str, str]:
        """The ids of its two ends."""
        return self.event, self.time


@dataclass(slots=True)
class DateLink:
    """A relation between the event with this id and the document's date."""

    event: str
    relation: Relation
    confidence: float | None = None

    @property
    def ids(self) -> tuple[str, str]:
        """The ids of its two ends."""
        return self.event, DOCUMENT_DATE


@dataclass(slots=True)
class EventLink:
    """A relation between the events with these ids, read "source RELATION target"."""

    source: str
    target: str
    relation: Relation
    confidence: float | None = None

    @property
    def ids(self) -> tuple[str, str]:
        """The ids of its two ends."""
        return self.source, self.target


@dataclass(frozen=True, slots=True)
class TimeMLLink:
    """A link as TimeML gives it, read "source RELATION target", such as "e1 INCLUDES t0".

    Either end may be an event, a time or `DOCUMENT_DATE`.
    """

    source: str
    relation: str
    target: str


@dataclass(slots=True)
class Statement:
    """One thing that a document tells, worded and placed for a timeline.

    `word` is the word that names it, within `sentence`. `events` are the ids of the events that
    `phrase` tells, the main one first; a line with no verb has none. It stands in `relation` to the
    time with the id `time`, if one dates it. Without a `when`, that time has no place in the
    calendar ("for three years"). `doubt` says why it is kept off the timeline, if it is.
    `is_subordinate` says that `status` is not that of the phrase's main verb. `importance` is the
    chance that a professional would put it in a chronology of the document. `who` names the
    people and organisations that take part, and `according_to` who says so, if not the writer.
    `status_confidence` is the chance that `status` is right about whether it is a fact.
    """

    phrase: str
    word: Span
    sentence: Span
    status: Status = Status.FACT
    when: When | None = None
    confidence: float = 1.0
    events: list[str] = field(default_factory=list)
    time: str | None = None
    relation: Relation = Relation.OVERLAP
    doubt: str | None = None
    is_subordinate: bool = False
    importance: float = 0.0
    according_to: str | None = None
    who: list[str] = field(default_factory=list)
    status_confidence: float = 1.0


@dataclass(slots=True)
class Signature:
    """The gist of an event or a statement, by which other mentions of its happening are known.

    `word` is the event, or the statement's word. `lemma` and `tag` are those of its head.
    `arguments` gives the words in each role: "agent", "theme", "that" for a clause, "instance" for
    "again" or "second", "not", or a preposition. Only names have capitals. `amounts` gives the
    number of each thing that is counted: {"$": "500", "worker": "3"}.
    """

    word: Span
    sentence: Span
    lemma: str
    tag: str = ""
    arguments: dict[str, str] = field(default_factory=dict)
    amounts: dict[str, str] = field(default_factory=dict)


@dataclass(slots=True)
class Document:
    """A text with whatever is known about it. Sentences, events and times are in text order.

    The parser keeps the sentences, events and times that a document brings and finds the rest.
    `events_given` and `times_given` tell it that an empty list means "there are none".
    `models` names what made the annotations, by role ("parser", "classifier").
    `date_source` says where `date` came from, and `date_order`, a `DateOrder`, how to read
    "03/04/2024" in the text if it is not to be inferred. `blocks` are in text order, the outer
    first. `judged` are the sentences that a corpus's annotators marked, if they did not mark them
    all.

    `tlinks` are a TimeML corpus's links in its own, finer terms, for scoring a whole graph.
    `fiscal_start` is the month, from 1 to 12, in which the text's fiscal years start.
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
    date_source: str | None = None
    blocks: list[Block] = field(default_factory=list)
    message: Message | None = None
    entities: list[Entity] = field(default_factory=list)
    date_links: list[DateLink] = field(default_factory=list)
    event_links: list[EventLink] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    judged: list[Span] = field(default_factory=list)
    date_order: str | None = None
    signatures: list[Signature] = field(default_factory=list)
    tlinks: list[TimeMLLink] = field(default_factory=list)
    fiscal_start: int | None = None

    @property
    def is_annotated(self) -> bool:
        """Whether it has been through the whole pipeline."""
        return "chronology" in self.models


@dataclass(frozen=True, slots=True)
class Failure:
    """Stands in a batch's results for a document that could not be read or annotated."""

    id: str
    reason: str
