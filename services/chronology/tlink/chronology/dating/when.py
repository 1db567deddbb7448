"""Writes a chosen period as a `When`: its days and clock times, its words and its evidence."""

from collections.abc import Iterator

from tlink.chronology.dating.anchor import PRESENT, Anchor
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.choice import Choice
from tlink.chronology.dating.period import DAY, Period, widened
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import DATE_ROW, Story
from tlink.chronology.dating.wording import bound_of, counted_from, tells_of_admission
from tlink.chronology.labels import AS_OF, as_window, bound_label
from tlink.document.copying import copy_of
from tlink.document.model import Basis, Relation, Span, When
from tlink.document.ranges import iso_day
from tlink.document.values import read_value

_MOST_EVIDENCE = 12
_NO_ORIGIN = "the start"
_OWN_BASES = (Basis.COMPUTED, Basis.COMPLETED, Basis.STATED)


class Whens:
    """Words the periods of one story."""

    def __init__(self, story: Story, anchors: Anchors) -> None:
        self._story = story
        self._origin = _origin_name(story, anchors)
        self._counts_days = self._origin != _NO_ORIGIN or any(
            anchor.period.is_relative and anchor.form is Form.COUNTED for anchor in anchors.in_order
        )
        self._worded: dict[tuple[object, ...], tuple[When, Relation]] = {}

    def is_meaningful(self, anchor: Anchor | None) -> bool:
        """A day from the origin says nothing in a story that counts no days."""
        return anchor is not None and (self._counts_days or not anchor.period.is_relative)

    def of(self, choice: Choice, sentence: int) -> tuple[When, Relation]:
        """The period of an event in this sentence, and how the event stands to its anchors."""
        start, end = choice.start, choice.end
        # A period from outside a sentence has the same words for every event that takes it.
        is_own = (start and start.sentence == sentence) or (end and end.sentence == sentence)
        key = start, end, choice.digits, sentence if is_own else None
        if key not in self._worded:
            self._worded[key] = self._word(choice, sentence)
        worded, relation = self._worded[key]
        when = copy_of(worded)
        when.confidence = round(choice.confidence, 3)
        return when, relation

    def _word(self, choice: Choice, sentence: int) -> tuple[When, Relation]:
        sides = [anchor for anchor in dict.fromkeys((choice.start, choice.end)) if anchor]
        relation = self._relation(choice, sentence)
        if sides[0].period.is_relative:
            when = self._on_own_axis(sides[0].period, sides[-1].period)
        elif choice.digits and (whole := widened(sides[0].period, choice.digits)):
            when = _in_calendar(whole, whole, relation)
        else:
            when = _in_calendar(sides[0].period, sides[-1].period, relation)
            self._add_wording(when, sides, sentence, relation)

        sides.sort(key=lambda anchor: anchor.sentence != sentence)
        own = {anchor.basis for anchor in sides if anchor.sentence == sentence}
        when.basis = next((basis for basis in _OWN_BASES if basis in own), Basis.CONTEXT)
        chain = [link for anchor in sides for link in _chain(anchor)]
        times = [link.mention.time for link in chain if link.mention]
        places = dict.fromkeys([(time.start, time.end) for time in times])
        when.evidence = [Span(*place) for place in places]
        when.uses_document_date = DATE_ROW in [link.row for link in chain]
        return when, relation

    def _relation(self, choice: Choice, sentence: int) -> Relation:
        """A bound leaves its own day out only where the words say "before" or "after"."""
        if choice.start and choice.end:
            return Relation.OVERLAP
        anchor, said = choice.start or choice.end, None
        if anchor and anchor.mention and anchor.sentence == sentence:
            said = bound_of(self._story.syntax(sentence), anchor.mention)
        if choice.start:
            return said if said is Relation.AFTER else Relation.OVERLAP_OR_AFTER
        return said if said is Relation.BEFORE else Relation.BEFORE_OR_OVERLAP

    def _on_own_axis(self, start: Period, end: Period) -> When:
        first, last = start.first // DAY, end.last // DAY
        days = f"day {first}" if first == last else f"days {first} to {last}"
        return When(f"{days} from {self._origin}", day=first, end_day=last, origin=self._origin)

    def _add_wording(
        self, when: When, sides: list[Anchor], sentence: int, relation: Relation
    ) -> None:
        """Adds the zone, and tells a window or "now" from a date."""
        if len(sides) == 2 and any(anchor.sentence != sentence for anchor in sides):
            when.label = as_window(when.label)
        time = sides[0].mention.time if sides[0].mention else None
        if time and time.value == PRESENT and len(sides) == 1 and relation is Relation.OVERLAP:
            when.label = AS_OF + when.label
        if when.start_time or when.end_time:
            # "Two hours later" is in the zone of the time that it is counted from.
            chain = (link for anchor in sides if anchor.period.clock for link in _chain(anchor))
            zones = (link.mention.time.zone for link in chain if link.mention)
            if zone := next(filter(None, zones), None):
                when.zone, when.label = zone, f"{when.label} {zone}"


def _in_calendar(start: Period, end: Period, relation: Relation) -> When:
    when = When(start.label)
    if start != end:
        is_one_day = start.first // DAY == end.last // DAY and start.clock and end.clock
        first, last = start.label.partition(" to ")[0], end.label.rpartition(" to ")[2]
        when.label = f"{first} to {end.clock if is_one_day else last}"
    else:
        when.part_of_day = read_value(start.value).part_of_day
    # The day of "after 14:05" or "after Monday morning" is still open to the event.
    step = not (start.clock or when.part_of_day)
    if relation is Relation.AFTER:
        when.start, when.start_time = iso_day(start.last // DAY + step), start.clock
    elif relation is Relation.BEFORE:
        when.end, when.end_time = iso_day(end.first // DAY - step), end.clock
    if relation in (Relation.OVERLAP, Relation.OVERLAP_OR_AFTER):
        when.start, when.start_time = iso_day(start.first // DAY), start.clock
    if relation in (Relation.OVERLAP, Relation.BEFORE_OR_OVERLAP):
        when.end, when.end_time = iso_day(end.last // DAY), end.end_clock or end.clock
    if relation is not Relation.OVERLAP:
        when.label = bound_label(when, when.label, relation)
    return when


def _chain(anchor: Anchor) -> Iterator[Anchor]:
    """The anchor, the one that it was read from, and so on. A long chain keeps both its ends."""
    link: Anchor | None = anchor
    for _ in range(_MOST_EVIDENCE):
        if link is None:
            return
        yield link
        link = link.reference
    if anchor.root:
        yield anchor.root


def _origin_name(story: Story, anchors: Anchors) -> str:
    """What day 0 is: a patient's admission, or the first thing that the text counts from."""
    if any("patient" in each.lemmas or tells_of_admission(each) for each in story.sentences[:20]):
        return "admission"
    for anchor in anchors.in_order:
        mention = anchor.mention if anchor.reference is anchors.origin else None
        if mention and (named := counted_from(story.syntax(anchor.sentence), mention)):
            return named.name
    return _NO_ORIGIN
