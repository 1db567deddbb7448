"""Whether two dates can both hold of one happening."""

from functools import lru_cache
from math import inf
from typing import NamedTuple

from tlink.chronology.ordering import seconds_of
from tlink.document.model import When
from tlink.document.ranges import day_number, iso_day
from tlink.document.values import read_value

CLOCK_SLACK = 1800
"""Two sources' clock times may be so many seconds apart, as "at about two" and "at 2:20" are."""
_DAY = 86_400


class Extent(NamedTuple):
    """The days within which something took place: in the calendar, or from a story's `origin`.

    `seconds` narrows them to clock times in `zone`.
    """

    first: float
    last: float
    origin: tuple[int, str | None] | None = None
    seconds: tuple[float, float] | None = None
    zone: str | None = None

    @property
    def days(self) -> float:
        return self.last - self.first + 1

    def in_days(self) -> "Extent":
        return Extent(self.first, self.last, self.origin)

    def within(self, other: "Extent") -> bool:
        return self.origin == other.origin and other.first <= self.first and self.last <= other.last

    def gap(self, other: "Extent") -> float:
        """The days from the end of one to the start of the other."""
        return _gap(self[:2], other[:2])

    def clashes(self, other: "Extent", slack: int = 0) -> bool:
        """Clock times may be `slack` seconds apart. In two zones, they may be a day apart."""
        if self.origin != other.origin:
            return False
        is_one_zone = self.zone == other.zone or not (self.zone and other.zone)
        if self.seconds and other.seconds and is_one_zone:
            return _gap(self.seconds, other.seconds) > slack
        return self.gap(other) > (0 if is_one_zone else 1)

    def fits(self, value: str) -> bool:
        """Whether it may be what a time with no place in the calendar means: "XXXX-07-14"."""
        parts = read_value(value)
        if parts.kind != "point" or self.origin:
            return parts.kind == "reference"
        if self.days > 31:
            return True
        days = range(int(self.first), int(self.last) + 1)
        return any(
            _agrees(parts.month, month)
            and _agrees(parts.day, number)
            and _agrees(parts.weekday, weekday)
            for month, number, weekday in map(_in_year, days)
        )


def extent_of(when: When | None, document: int) -> Extent | None:
    """None for a `When` that has no place. Each document counts its own days."""
    if when is None:
        return None
    if when.start or when.end:
        first = day_number(when.start) if when.start else -inf
        last = day_number(when.end) if when.end else inf
        if not (when.start_time or when.end_time):
            return Extent(first, last)
        # A time that is given to the minute lasts for all of it.
        end = when.end_time or "23:59"
        start = first * _DAY + seconds_of(when.start_time or "00:00")
        seconds = start, last * _DAY + seconds_of(end if len(end) > len("14:05") else f"{end}:59")
        return Extent(first, last, None, seconds, when.zone)
    if when.day is None and when.end_day is None:
        return None
    days = [day for day in (when.day, when.end_day) if day is not None]
    return Extent(-inf if when.day is None else days[0], days[-1], (document, when.origin))


def _gap(one: tuple[float, float], other: tuple[float, float]) -> float:
    return max(one[0] - other[1], other[0] - one[1])


@lru_cache(maxsize=1024)
def _in_year(day: int) -> tuple[int, int, int]:
    """The month, the day of the month and the day of the week."""
    month, number = iso_day(day).split("-")[-2:]
    return int(month), int(number), (day - 1) % 7 + 1


def _agrees(written: str, number: int) -> bool:
    return not written.isdecimal() or int(written) == number
