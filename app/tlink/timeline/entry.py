"""One line of a timeline."""

from dataclasses import dataclass, field
from enum import StrEnum

from tlink.document import Event, Relation, Time
from tlink.document.ranges import DateRange
from tlink.timeline.lexicon import Status

PRESENT = "PRESENT_REF"
_BOUNDS = {
    Relation.BEFORE: "before ",
    Relation.BEFORE_OR_OVERLAP: "up to ",
    Relation.OVERLAP_OR_AFTER: "from ",
    Relation.AFTER: "after ",
    Relation.VAGUE: "unclear against ",
}


class Section(StrEnum):
    DATED = "dated"
    UNDATED = "undated"
    DOUBTFUL = "doubtful"


@dataclass(slots=True)
class Entry:
    """What `phrase` tells stands in `relation` to `time`, which covers `days` if it is a date.

    `sentence` is a span of the document's text. `also` are the phrase's other events that stand in
    the same relation. `doubt` says why the entry is kept off the timeline, if it is.
    """

    phrase: str
    status: Status
    relation: Relation
    confidence: float
    event: Event
    time: Time
    days: DateRange | None
    sentence: tuple[int, int]
    doubt: str | None = None
    also: list[Event] = field(default_factory=list)
    is_subordinate: bool = False

    @property
    def caveat(self) -> str | None:
        """The status, unless it is a fact. It names an event that is not the phrase's main one."""
        if self.status is Status.FACT:
            return None
        return f"{self.status}: {self.event.text}" if self.is_subordinate else self.status.value

    @property
    def section(self) -> Section:
        if self.doubt:
            return Section.DOUBTFUL
        return Section.DATED if self.days else Section.UNDATED

    @property
    def is_on_date(self) -> bool:
        return self.relation is Relation.OVERLAP and self.days is not None

    @property
    def when(self) -> str:
        """Such as "March 2024", "before 5 March 2024" or, with no date, "“three years”"."""
        if self.days is None:
            return f"{_BOUNDS.get(self.relation, '')}“{' '.join(self.time.text.split())}”"
        as_of = "as of " if self.time.value == PRESENT else ""
        return _BOUNDS.get(self.relation, as_of) + self.days.label

    @property
    def earliest(self) -> int | None:
        """The first day on which the event can fall, or None if there is no bound on that side."""
        if self.days is None or self.relation in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP):
            return None
        if self.relation is Relation.AFTER:
            return self.days.last + (not self.days.clock)
        return None if self.relation is Relation.VAGUE else self.days.first

    @property
    def latest(self) -> int | None:
        if self.days is None or self.relation in (Relation.AFTER, Relation.OVERLAP_OR_AFTER):
            return None
        if self.relation is Relation.BEFORE:
            return self.days.first - (not self.days.clock)
        return None if self.relation is Relation.VAGUE else self.days.last

    @property
    def order(self) -> tuple[float, str, float, int]:
        """Long periods precede the days in them; a bound lies at the edge that it sets."""
        if self.days is None:
            return float("inf"), "", 0, 0
        first, last, _, clock = self.days
        match self.relation:
            case Relation.BEFORE:
                return first, clock, float("-inf"), -last
            case Relation.BEFORE_OR_OVERLAP:
                return last, clock or "~", 1, first
            case Relation.AFTER:
                return last, clock or "~", 2, first
        return first, clock, -last, self.relation is not Relation.OVERLAP
