"""Calendar arithmetic on TIMEX3 values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, timedelta
from enum import IntEnum
from functools import lru_cache

from tlink.parser.times.lexicon import SEASONS

_UNKNOWN = {
    "century": "XX",
    "decade": "XXX",
    "year": "XXXX",
    "half": "XXXX-HX",
    "quarter": "XXXX-QX",
    "month": "XXXX-XX",
    "weekend": "XXXX-WXX-WE",
    "week": "XXXX-WXX",
    "day": "XXXX-XX-XX",
}
_COARSE_TO_FINE = list(_UNKNOWN)
_MONTHS_IN = {"century": 1200, "decade": 120, "year": 12, "half": 6, "quarter": 3, "month": 1}
_SEASON_MONTHS = dict(SEASONS.values())
_DATED = re.compile(r"(\d{4})(?:-(?:(\d\d)(?:-(\d\d))?|([QHW])(\d+)|(SP|SU|FA|WI)))?")
_CLOCK = re.compile(r"T(\d\d):(\d\d)")


@dataclass(frozen=True)
class Anchor:
    """A time that others are reckoned from: some day in it, and the unit that it is known to."""

    day: date
    unit: str = "day"
    clock: timedelta | None = None
    """The time since midnight, if it is known."""

    def knows(self, unit: str) -> bool:
        return _COARSE_TO_FINE.index(self.unit) >= _COARSE_TO_FINE.index(unit)


class Direction(IntEnum):
    """Which way a clause looks from the time that it is anchored to."""

    PAST = -1
    NEAREST = 0
    FUTURE = 1


@lru_cache(maxsize=4096)
def anchor_of(value: str) -> Anchor | None:
    """The anchor that a value gives, if it names at least a year."""
    if not (match := _DATED.match(value)):
        return None
    year, month, day, letter, number, season = match.groups()
    try:
        if letter == "W":
            return Anchor(date.fromisocalendar(int(year), int(number), 4), "week")
        if letter:
            unit = "quarter" if letter == "Q" else "half"
            return Anchor(date(int(year), int(number) * _MONTHS_IN[unit], 1), unit)
        if season:
            return Anchor(date(int(year), _SEASON_MONTHS[season], 15), "half")
        if day and (clock := _CLOCK.search(value)):
            since_midnight = timedelta(hours=int(clock[1]), minutes=int(clock[2]))
            return Anchor(date(int(year), int(month), int(day)), "day", since_midnight)
        unit = "day" if day else "month" if month else "year"
        return Anchor(date(int(year), int(month or 7), int(day or 15)), unit)
    except ValueError:
        return None


def period(anchor: Anchor | None, unit: str, offset: int = 0) -> str:
    """The unit that lies `offset` units from the anchor, with X for what cannot be known."""
    unknown = _UNKNOWN[unit]
    if anchor is None:
        return unknown
    if not anchor.knows(unit):
        same_year = offset == 0 or (unit == "day" and abs(offset) <= 7)
        return period(anchor, "year") + unknown[4:] if same_year else unknown
    if unit not in _MONTHS_IN:
        day = anchor.day + timedelta(days=offset * (1 if unit == "day" else 7))
        year, week, _ = day.isocalendar()
        return day.isoformat() if unit == "day" else f"{year:04}-W{week:02}{unknown[8:]}"
    year, month = divmod(
        anchor.day.year * 12 + anchor.day.month - 1 + offset * _MONTHS_IN[unit], 12
    )
    if not 0 < year < 10_000:
        raise OverflowError(f"the year {year} has no ISO 8601 form")
    within = {"half": f"-H{month // 6 + 1}", "quarter": f"-Q{month // 3 + 1}"}
    return f"{year:04}{within.get(unit, f'-{month + 1:02}')}"[: len(unknown)]


def closest(days: Iterable[date], to: date, direction: Direction, slack: int = 0) -> date:
    """The closest day in that direction. Those within `slack` days count as being in it."""
    return min(days, key=lambda day: ((day - to).days * direction < -slack, abs(day - to)))
