"""A TIMEX3 value, such as 2024-03-08T14:05, 2024-Q1 or P3D, read into its parts."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

PARTS_OF_DAY = {
    "MO": ("morning", 6),
    "DT": ("daytime", 8),
    "MI": ("midday", 12),
    "AF": ("afternoon", 13),
    "EV": ("evening", 18),
    "NI": ("night", 21),
}
"""Each part's name, and the hour at which it is sorted among clock times."""

_REFERENCES = ("PAST_REF", "PRESENT_REF", "FUTURE_REF")
_AMOUNT = r"(?:\d+(?:[.,]\d+)?|\.\d+|X+)"
_DURATION = re.compile(
    rf"PX+|P(?=.)(?:{_AMOUNT}(?:ML|CE|DE|WE|SP|SU|FA|WI|[LCEYQMWD]))*"
    rf"(?:T(?:{_AMOUNT}(?:MO|MI|AF|EV|NI|DT|[HMS]))+)?"
)
_POINT = re.compile(
    r"""(?: (?P<era>BC)? (?P<year>[\dX]{1,4})
          (?: -(?P<season>SP|SU|FA|WI|Q[1-4X]|H[12X])
            | -W(?P<week>[\dX]{1,2}) (?:-(?P<weekday>[1-7]|WE|X+))?
            | -(?P<month>[\dX]{2}) (?:-(?P<day>[\dX]{2}))?
          )?
        )?
        (?:T(?P<time>.*))?""",
    re.VERBOSE,
)
_CLOCK = re.compile(r"([01]\d|2[0-4])(?::([0-5]\d)(:[0-5]\d)?)?")


class TimeValue(NamedTuple):
    """The parts of a value, as written. A part that it lacks is "", and an unknown digit is X.

    `kind` is None for what is no TIMEX3 value. Only a point has parts. A `year` of three digits
    is a decade, and of two a century. `season` is also a quarter or a half: "SU", "Q1", "H2".
    `weekday` is "1" to "7", or "WE". `time` is all that follows the T, or None if there is no T.
    """

    kind: Literal["point", "duration", "reference"] | None = None
    is_bc: bool = False
    year: str = ""
    season: str = ""
    week: str = ""
    weekday: str = ""
    month: str = ""
    day: str = ""
    time: str | None = None

    @property
    def clock(self) -> str | None:
        """The clock time, as "14:05" or "14:05:30"."""
        clock = _CLOCK.match(self.time or "")
        return f"{clock[1]}:{clock[2] or '00'}{clock[3] or ''}" if clock else None

    @property
    def part_of_day(self) -> str | None:
        """Such as "morning"."""
        return PARTS_OF_DAY[self.time][0] if self.time in PARTS_OF_DAY else None

    @property
    def unit(self) -> str:
        """A point's finest part, known or not, so that XXXX-XX-XX is a "day"; or else the kind."""
        parts = {
            "clock": self.time is not None,
            "day": self.day or self.weekday,
            "week": self.week,
            "month": self.month,
            "season": self.season,
            "year": self.year,
        }
        return next((unit for unit, part in parts.items() if part), self.kind or "")


@lru_cache(maxsize=4096)
def read_value(value: str | None) -> TimeValue:
    """The value's parts. It is not checked against the calendar: see `ranges.date_range`."""
    if not value:
        return TimeValue()
    if value in _REFERENCES:
        return TimeValue("reference")
    if point := _POINT.fullmatch(value):
        names = ("year", "season", "week", "weekday", "month", "day")
        parts = {name: point[name] or "" for name in names}
        return TimeValue("point", bool(point["era"]), time=point["time"], **parts)
    return TimeValue("duration" if _DURATION.fullmatch(value) else None)
