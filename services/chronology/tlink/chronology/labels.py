"""The words in which a date is shown."""

from tlink.document.model import Relation, When
from tlink.document.ranges import date_range, day_label, day_number

BOUND_WORDS = {
    Relation.BEFORE: "before ",
    Relation.BEFORE_OR_OVERLAP: "up to ",
    Relation.OVERLAP_OR_AFTER: "from ",
    Relation.AFTER: "after ",
    Relation.VAGUE: "unclear against ",
}
WINDOW = "between "
"""For what is only known to lie between two other dates."""
AS_OF = "as of "
_YEAR_PARTS = ("Q1", "Q2", "Q3", "Q4", "H1", "H2", "SP", "SU", "FA", "WI")


def as_window(label: str) -> str:
    """Turns "May to June" into "between May and June"."""
    return WINDOW + label.replace(" to ", " and ")


def bound_label(bound: When, period: str, relation: Relation) -> str:
    """Words for a `When` that is open on one side of `period`. Of a range, one end is named."""
    return label_of(bound, relation) if " to " in period else BOUND_WORDS[relation] + period


def label_of(when: When, relation: Relation = Relation.OVERLAP) -> str:
    """Words for a placed `When`: "March 2024", "from 5 March 2024, 14:05", "day 3 from surgery"."""
    if not (when.start or when.end):
        days = [day for day in (when.day, when.end_day) if day is not None]
        count = f"day {days[0]}" if days[0] == days[-1] else f"days {days[0]} to {days[-1]}"
        return f"{count} from {when.origin or 'the start'}"

    def side(day: str | None, clock: str | None) -> str:
        detail = clock or when.part_of_day
        return day_label(day_number(day)) + (f", {detail}" if detail else "") if day else ""

    start, end = side(when.start, when.start_time), side(when.end, when.end_time)
    # A bound on days is included in them, so only one on a clock time can be strict.
    if not when.start:
        label = f"{'before' if when.end_time and relation is Relation.BEFORE else 'up to'} {end}"
    elif not when.end:
        label = f"{'after' if when.start_time and relation is Relation.AFTER else 'from'} {start}"
    elif when.start == when.end:
        is_stretch = when.start_time and when.end_time and start != end
        label = f"{start} to {when.end_time}" if is_stretch else start
    else:
        has_clock = when.start_time or when.end_time
        label = (not has_clock and _named_period(when.start, when.end)) or f"{start} to {end}"
    return f"{label} {when.zone}" if when.zone else label


def _named_period(start: str, end: str) -> str | None:
    """Such as "March 2024", "Q1 2024" or "1928 to 1931", if the days make up just that."""
    first, last = day_number(start), day_number(end)
    for value in (end[:4], end[:7], *(f"{end[:4]}-{part}" for part in _YEAR_PARTS)):
        if (days := date_range(value)) and days[:2] == (first, last):
            return days.label
    if last - first == 6 and first % 7 == 1:  # day 1 was a Monday
        return f"week of {day_label(first)}"
    for digits in (4, 7):
        opening, closing = date_range(start[:digits]), date_range(end[:digits])
        if opening and closing and (opening.first, closing.last) == (first, last):
            return f"{opening.label} to {closing.label}"
    return None
