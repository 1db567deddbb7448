"""The days that a TIMEX3 value covers."""

import datetime
import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tlink.document.values import PARTS_OF_DAY, TimeValue, read_value

# The calendar repeats every 400 years, which lets `datetime` reckon years that it cannot hold.
_CYCLE_YEARS = 400
_CYCLE_DAYS = 146_097
_MONTHS = """January February March April May June July August September October November
    December""".split()
# The first month, the number of months and the name. Seasons are northern and meteorological.
_YEAR_PARTS = {
    "SP": (3, 3, "spring"),
    "SU": (6, 3, "summer"),
    "FA": (9, 3, "autumn"),
    "WI": (0, 3, "winter"),
    "H1": (1, 6, "first half of"),
    "H2": (7, 6, "second half of"),
    **{f"Q{n}": (3 * n - 2, 3, f"Q{n}") for n in range(1, 5)},
}
_ISO_DAY = re.compile(r"(-?\d{4,5})-(\d\d)-(\d\d)", re.ASCII)


class DateRange(NamedTuple):
    """A run of days, with its name in words.

    `first` and `last` are days as `date.toordinal` counts them, and both are included.

    `clock` orders times within one day, and is empty for whole days.
    """

    first: int
    last: int
    label: str
    clock: str = ""

    def within(self, other: "DateRange") -> bool:
        return other.first <= self.first and self.last <= other.last


@lru_cache(maxsize=4096)
def date_range(value: str | None) -> DateRange | None:
    """The days that a value covers.

    None for what has no place in the calendar: durations, sets, PAST_REF, an unknown year.
    """
    parts = read_value(value)
    digits = parts.year.rstrip("X")
    if not digits.isdecimal():
        return None
    if len(digits) < 4:
        return _many_years(digits, parts.is_bc)
    try:
        days = _part_of_year(1 - int(digits) if parts.is_bc else int(digits), parts)
    except ValueError:  # no such day or week
        return None
    return _at_clock(days, parts) if days and parts.time else days


def day_range(date: datetime.date) -> DateRange:
    """The range of just this day."""
    return _day(date.year, date.month, date.day)


@lru_cache(maxsize=4096)
def iso_day(day: int) -> str:
    """As in ISO 8601, where the year 0000 is 1 BC and -0001 is 2 BC."""
    year, month, number = _civil(day)
    return f"{'-' * (year < 0)}{abs(year):04}-{month:02}-{number:02}"


@lru_cache(maxsize=4096)
def day_number(iso: str) -> int:
    """The inverse of `iso_day`. Raises `ValueError` unless it is a day written so."""
    if (match := _ISO_DAY.fullmatch(iso)) is None:
        raise ValueError(f"{iso[:40]!r} is not a day written as YYYY-MM-DD")
    return _day(*map(int, match.groups())).first


def day_label(day: int) -> str:
    """The day in words: "5 March 2024"."""
    return _day(*_civil(day)).label


def _part_of_year(year: int, parts: TimeValue) -> DateRange | None:
    """The finest part that is known, so that 2024-XX-05 is all of 2024."""
    if parts.season in _YEAR_PARTS:
        month, count, name = _YEAR_PARTS[parts.season]
        return _months(year, month, count, f"{name} {_year_name(year)}")
    if parts.week.isdecimal():
        return _week(year, int(parts.week), parts.weekday)
    if not parts.month.isdecimal():
        return _months(year, 1, 12, _year_name(year))
    month = int(parts.month)
    if parts.day.isdecimal():
        return _day(year, month, int(parts.day))
    if 1 <= month <= 12:
        return _months(year, month, 1, f"{_MONTHS[month - 1]} {_year_name(year)}")
    return None


def _many_years(digits: str, before_christ: bool) -> DateRange:
    """A decade, century or millennium, which TimeML writes as the digits that its years share."""
    count = 10 ** (4 - len(digits))
    lowest = int(digits) * count
    first, last = max(lowest, 1), lowest + count - 1
    if count == 10:
        label = f"{lowest}s"
    else:
        label = f"{_nth(int(digits) + 1)} {'century' if count == 100 else 'millennium'}"
    if before_christ:
        first, last, label = 1 - last, 1 - first, f"{label} BC"
    return _months(first, 1, 12 * (last - first + 1), label)


def _week(year: int, week: int, part: str) -> DateRange:
    monday = _ordinal(year, lambda proxy: datetime.date.fromisocalendar(proxy, week, 1))
    if part.isdigit():
        return _day(*_civil(monday + int(part) - 1))
    first, name = (monday + 5, "weekend") if part == "WE" else (monday, "week")
    return DateRange(first, monday + 6, f"{name} of {_day(*_civil(first)).label}")


def _months(year: int, month: int, count: int, label: str) -> DateRange:
    def first_day(months: int) -> int:
        years, index = divmod(months - 1, 12)
        return _ordinal(year + years, lambda proxy: datetime.date(proxy, index + 1, 1))

    return DateRange(first_day(month), first_day(month + count) - 1, label)


def _day(year: int, month: int, number: int) -> DateRange:
    day = _ordinal(year, lambda proxy: datetime.date(proxy, month, number))
    return DateRange(day, day, f"{number} {_MONTHS[month - 1]} {_year_name(year)}")


def _at_clock(days: DateRange, parts: TimeValue) -> DateRange:
    if days.first != days.last:
        return days
    if clock := parts.clock:
        name = order = clock.removesuffix(":00") if len(clock) > len("14:05") else clock
    elif parts.time in PARTS_OF_DAY:
        name, hour = PARTS_OF_DAY[parts.time]
        order = f"{hour:02}"
    else:
        return days
    return days._replace(label=f"{days.label}, {name}", clock=order)


def _ordinal(year: int, date_in: Callable[[int], datetime.date]) -> int:
    cycles, place = divmod(year - 1, _CYCLE_YEARS)
    return date_in(place + 1).toordinal() + cycles * _CYCLE_DAYS


def _civil(day: int) -> tuple[int, int, int]:
    cycles, place = divmod(day - 1, _CYCLE_DAYS)
    date = datetime.date.fromordinal(place + 1)
    return date.year + cycles * _CYCLE_YEARS, date.month, date.day


def _year_name(year: int) -> str:
    if year < 1:
        return f"{1 - year} BC"
    return f"AD {year}" if year < 1000 else str(year)


def _nth(number: int) -> str:
    ending = {1: "st", 2: "nd", 3: "rd"}.get(0 if 10 < number % 100 < 14 else number % 10, "th")
    return f"{number}{ending}"
