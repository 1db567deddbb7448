"""An event placed against one time of its sentence."""

from dataclasses import dataclass, field

from tlink.document import Event, Relation, Time
from tlink.document.model import Status
from tlink.document.ranges import DateRange
from tlink.protocols.chronology import Section

PRESENT = "PRESENT_REF"
LOW_CONFIDENCE = "low confidence"
_BOUNDS = {
    Relation.BEFORE: "before ",
    Relation.BEFORE_OR_OVERLAP: "up to ",
    Relation.OVERLAP_OR_AFTER: "from ",
    Relation.AFTER: "after ",
    Relation.VAGUE: "unclear against ",
}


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
