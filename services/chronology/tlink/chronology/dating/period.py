"""A stretch of time in the calendar or on a story's own axis of days, and its arithmetic."""

import datetime
import re
from functools import lru_cache
from typing import NamedTuple

from tlink.chronology.ordering import seconds_of
from tlink.document.ranges import date_range, iso_day
from tlink.document.values import read_value

DAY = 86_400
"""Periods are measured in seconds."""

_DURATION = re.compile(r"([+-]?)P(?:([\d.]+[YMWD].*?)?(?:T(.+))?)")
_PART = re.compile(r"(\d+(?:\.\d+)?)([A-Z]+)")
_MONTH = 30 * DAY
_DATE_UNITS = {"Y": 365 * DAY, "M": _MONTH, "W": 7 * DAY, "D": DAY}
_CLOCK_UNITS = {"H": 3600, "M": 60, "S": 1}
_LAST_DAY = datetime.date.max.toordinal()
_THIRDS = {"START": (0, "early"), "MID": (1, "mid"), "END": (2, "late")}
_CUTS = {"month": (1, 11, 21), "year": (1, 5, 9), "decade": (0, 4, 7)}
"""The day, month or year with which each third of a period starts."""

Extent = tuple[int, int, bool]


class Period(NamedTuple):
    """`first` and `last` are seconds, both included, counted from day 0.

    In the calendar, days are numbered as by `date.toordinal`, and `value` is the TIMEX3 value if
    there is one. With `is_relative`, day 0 is the story's origin. `clock` is "14:05" or "14:05:30",
    and `end_clock` that of the end, for a period between two clock times.
    """

    first: int
    last: int
    is_relative: bool = False
    label: str = ""
    value: str | None = None
    clock: str | None = None
    end_clock: str | None = None

    @property
    def length(self) -> int:
        return self.last - self.first + 1

    @property
    def extent(self) -> Extent:
        """Equal for periods that cover the same time, however they are worded."""
        return self[:3]

    def overlaps(self, other: "Period") -> bool:
        same_axis = self.is_relative == other.is_relative
        return same_axis and self.first <= other.last and other.first <= self.last


class Duration(NamedTuple):
    """Whole `months` and then `seconds`, which have the same sign."""

    months: int
    seconds: int

    @property
    def rough_seconds(self) -> int:
        years, months = divmod(abs(self.months), 12)
        length = years * _DATE_UNITS["Y"] + months * _MONTH
        return self.seconds + (length if self.months > 0 else -length)

    def reversed(self) -> "Duration":
        return Duration(-self.months, -self.seconds)


@lru_cache(maxsize=8192)
def period_of(value: str | None) -> Period | None:
    """The period that a TIMEX3 value covers, or None if it has no place in the calendar."""
    days = date_range(value)
    if value is None or days is None:
        return None
    first = days.first * DAY
    clock = read_value(value).clock if days.first == days.last else None
    if clock is None:
        return Period(first, days.last * DAY + DAY - 1, False, days.label, value)
    first += seconds_of(clock)
    last = first if len(clock) > len("14:05") else first + 59
    if first // DAY > days.last:  # "24:00" belongs to the day that it ends
        first, last = first - 60, first - 1
    return Period(first, last, False, f"{days.label.partition(',')[0]}, {clock}", value, clock)


@lru_cache(maxsize=1024)
def duration_of(value: str | None) -> Duration | None:
    """The length of a value such as "P2W" or "-PT90M". None if it is vague, as "PXD" is."""
    match = _DURATION.fullmatch(value or "")
    if match is None or "X" in match[0]:
        return None
    months = seconds = 0.0
    for count, unit in _PART.findall(match[2] or ""):
        if unit in ("Y", "M"):
            months += float(count) * (12 if unit == "Y" else 1)
        elif unit in _DATE_UNITS:
            seconds += float(count) * _DATE_UNITS[unit]
        else:
            return None
    for count, unit in _PART.findall(match[3] or ""):
        seconds += float(count) * _CLOCK_UNITS.get(unit, 0)
    duration = Duration(int(months), round(seconds + months % 1 * _MONTH))
    return duration.reversed() if match[1] == "-" else duration


def story_days(first: int, last: int) -> Period:
    """These days, counted from the story's origin."""
    return Period(first * DAY, last * DAY + DAY - 1, is_relative=True)


def date_of(period: Period) -> datetime.date | None:
    """The period's first day, if it lies in the years that `datetime` holds."""
    day = period.first // DAY
    is_held = not period.is_relative and 1 <= day <= _LAST_DAY
    return datetime.date.fromordinal(day) if is_held else None


def widened(period: Period, digits: int) -> Period | None:
    """The day (10 digits), month (7) or year (4) in which a calendar period starts."""
    return None if period.is_relative else period_of(iso_day(period.first // DAY)[:digits])


def part_of(period: Period, mod: str | None) -> Period:
    """The third of a month, year or decade that TimeML's `mod` names, as in "late October"."""
    first, value = date_of(period), period.value or ""
    if mod not in _THIRDS or first is None or not value.replace("-", "", 1).isdigit():
        return period
    if len(value) == len("2024-10"):
        starts = [first.replace(day=day) for day in _CUTS["month"]]
    elif len(value) == len("2024"):
        starts = [first.replace(month=month) for month in _CUTS["year"]]
    elif len(value) == len("202"):
        starts = [first.replace(year=first.year + year) for year in _CUTS["decade"]]
    else:
        return period
    third, word = _THIRDS[mod]
    edges = [*(start.toordinal() * DAY for start in starts), period.last + 1]
    return Period(edges[third], edges[third + 1] - 1, False, f"{word} {period.label}", value)


def months_to(end: Period, months: int) -> Period | None:
    """The period of account that closes with `end`: "the six months to 30 June"."""
    following = date_of(end._replace(first=end.last + 1))
    if following is None or following.year <= months // 12 + 1:
        return None
    first = _add_months(following, -months).toordinal() * DAY
    return Period(first, end.last, False, f"{months} months to {end.label}", end.value)


def joined(start: Period, end: Period) -> Period:
    """From the start of one period to the end of another on the same axis."""
    label = start.label and f"{start.label} to {end.label}"
    return Period(start.first, end.last, start.is_relative, label, None, start.clock, end.clock)


def shifted(period: Period, duration: Duration, *, is_exact: bool = False) -> Period | None:
    """The period so much later.

    The result is no more precise than the duration: two years after 3 May 2019 is 2021, unless the
    count `is_exact`, as the edge of "the twelve months to 3 May" is.
    """
    if period.is_relative:
        days = round(duration.rough_seconds / DAY)
        return story_days(period.first // DAY + days, period.last // DAY + days)
    if (date := date_of(period)) is None:
        return None
    try:
        moved = _add_months(date, duration.months)
        start = datetime.datetime.combine(moved, datetime.time())
        start += datetime.timedelta(seconds=period.first % DAY + duration.seconds)
    except (ValueError, OverflowError):  # beyond the years that `datetime` holds
        return None
    if period.length > DAY:
        return _shifted_stretch(period, duration, start.date())
    digits = 10
    if duration.months and not is_exact:
        digits = 7 if duration.months % 12 else 4
    elif period.clock and duration.seconds % DAY:
        digits = 11 + len(period.clock)
    elif abs(duration.rough_seconds) < DAY:  # "two hours later", on a day with no clock
        return widened(period, 10)
    return period_of(start.isoformat()[:digits])


def _shifted_stretch(period: Period, duration: Duration, start: datetime.date) -> Period | None:
    """A month or a year moves by whole months or years. A small step stays within it."""
    if abs(duration.rough_seconds) * 4 < period.length:
        return period
    middle = min(start.toordinal() + period.length // DAY // 2, _LAST_DAY)
    is_year = period.length > 6 * _MONTH or (duration.months and duration.months % 12 == 0)
    return period_of(iso_day(middle)[: 4 if is_year else 7])


def _add_months(date: datetime.date, months: int) -> datetime.date:
    """The last day of a month goes to the last day of a shorter one."""
    if not months:
        return date
    year, month = divmod(date.year * 12 + date.month + months, 12)
    last = datetime.date(year, month + 1, 1) - datetime.timedelta(days=1)
    return last.replace(day=min(date.day, last.day))
