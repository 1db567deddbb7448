"""The periods that a time could mean, given the period that it is read from."""

import datetime
import re
from collections.abc import Iterator
from enum import IntEnum

from tlink.chronology.dating.period import (
    DAY,
    Duration,
    Period,
    date_of,
    duration_of,
    joined,
    period_of,
    shifted,
)
from tlink.document import Time
from tlink.document.values import read_value

_ONE_DAY = datetime.timedelta(days=1)
_NUMBERED_DAY = re.compile(r"(?:day|pod|d|week) ?#?\d|(?:st|nd|rd|th) (?:\S+ ){0,2}(?:day|week)")
_AFTER_ANOTHER_DAY = re.compile(r"post|pod|after|following")
_A_FEW = (2, 6)
"""The least and the most that "a few days later" is taken to count."""


class Form(IntEnum):
    """How a reading is made."""

    NONE = 0
    """The time has no place on a timeline: "aged 40 years", "every Monday"."""
    AS_PARSED = 1
    COMPLETED = 2
    """What the words leave out is as in the reference: "14 July" in the same year."""
    COMPLETED_EARLIER = 3
    COMPLETED_LATER = 4
    COUNTED = 5
    """The time's own offset from the reference: "two weeks later"."""
    AFTER = 6
    """A duration after the reference: "in two weeks"."""
    BEFORE = 7
    LASTING_FROM = 8
    """A duration that starts at the reference: "for two weeks", "within 30 days"."""
    LASTING_TO = 9


def needs_reference(time: Time) -> bool:
    """Whether the time's own words leave its place open."""
    is_incomplete = time.stated is not None and time.stated.startswith("XXXX")
    return is_incomplete or time.offset is not None or amount_of(time) is not None


def is_numbered_day(time: Time) -> bool:
    """Whether the time numbers a day from an origin: "day 3", "the fifth hospital day"."""
    return bool(time.offset and _NUMBERED_DAY.search(time.text.lower()))


def amount_of(time: Time) -> Duration | None:
    """The time's offset or, for a duration, its length."""
    return duration_of(time.offset) or (duration_of(time.value) if time.type != "SET" else None)


def readings_from(time: Time, reference: Period) -> Iterator[tuple[Form, Period]]:
    """Each period that the time would mean, if it were completed or counted from the reference."""
    if time.stated and not time.offset and (date := date_of(reference)):
        for form, value in _completions(time.stated, date, reference.length):
            if period := period_of(value):
                yield form, period
    if time.offset and "X" in time.offset:
        if window := _a_few_from(reference, time.offset):
            yield Form.COUNTED, window
    elif amount := amount_of(time):
        yield from _counts(time, amount, reference)


def _counts(time: Time, amount: Duration, reference: Period) -> Iterator[tuple[Form, Period]]:
    if starts_at_one(time) and not reference.is_relative:
        amount = amount._replace(seconds=amount.seconds - DAY)
    if time.offset:
        steps = [(Form.COUNTED, amount)]
    else:
        steps = [(Form.AFTER, amount), (Form.BEFORE, amount.reversed())]
    for form, step in steps:
        if point := shifted(reference, step):
            yield form, _at_stated_clock(point, time)
        edge = shifted(reference, step, is_exact=True) if step.months else point
        if edge and edge.first != reference.first:
            if edge.first > reference.first:
                yield Form.LASTING_FROM, joined(reference, edge)
            else:
                yield Form.LASTING_TO, joined(edge, reference)


def starts_at_one(time: Time) -> bool:
    """The day of admission is "day 1", while "postoperative day 1" follows the operation's."""
    counts_days = is_numbered_day(time) and (time.offset or "").endswith("D")
    return counts_days and not _AFTER_ANOTHER_DAY.search(time.text.lower())


def _a_few_from(reference: Period, offset: str) -> Period | None:
    """The window that a vague offset, such as "+PXW", leaves open."""
    steps = (duration_of(offset.replace("X", str(count))) for count in _A_FEW)
    ends = sorted(end for step in steps if step and (end := shifted(reference, step)))
    if len(ends) < len(_A_FEW):
        return None
    return ends[0] if ends[0] == ends[1] else joined(*ends)


def _completions(stated: str, date: datetime.date, length: int) -> Iterator[tuple[Form, str]]:
    """`date` and `length` are the first day and the seconds of the reference."""
    parts, values = read_value(stated), []
    if parts.year != "XXXX" or not datetime.MINYEAR < date.year < datetime.MAXYEAR:
        return
    clock = "" if parts.time is None else f"T{parts.time}"
    if parts.month.isdigit() or parts.season:
        if length <= 366 * DAY:
            values = [f"{date.year + step:04}{stated[4:]}" for step in (0, -1, 1)]
    elif parts.day.isdigit():
        first = date.replace(day=1)
        months = (first, first - _ONE_DAY, first + 31 * _ONE_DAY) if length <= 31 * DAY else ()
        values = [f"{month.isoformat()[:7]}-{parts.day}{clock}" for month in months]
    elif parts.weekday.isdigit():
        back = (date.isoweekday() - int(parts.weekday)) % 7
        steps = (0, -back or -7, 7 - back) if length <= 7 * DAY else ()
        values = [f"{date + step * _ONE_DAY}{clock}" * bool(step or not back) for step in steps]
    elif clock and length <= DAY:
        values = [f"{date + step * _ONE_DAY}{clock}" for step in (0, -1, 1)]
    forms = (Form.COMPLETED, Form.COMPLETED_EARLIER, Form.COMPLETED_LATER)
    yield from zip(forms, values, strict=False)


def _at_stated_clock(day: Period, time: Time) -> Period:
    """Keeps the "at 9 am" of "the next day at 9 am"."""
    clock = (time.stated or time.value or "").partition("T")[2] if time.type == "TIME" else ""
    has_clock = clock and day.length == DAY and not day.is_relative
    return (period_of(f"{(day.value or '')[:10]}T{clock}") if has_clock else None) or day
