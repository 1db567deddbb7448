"""Calendar arithmetic on TIMEX3 values."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time, timedelta
from enum import IntEnum
from functools import lru_cache

from dateutil.relativedelta import relativedelta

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
_FINENESS = {unit: place for place, unit in enumerate(_UNKNOWN)}
_MONTHS_IN = {"century": 1200, "decade": 120, "year": 12, "half": 6, "quarter": 3, "month": 1}
_SEASON_MONTHS = dict(SEASONS.values())
_DATED = re.compile(r"(\d{4})(?:-(?:(\d\d)(?:-(\d\d))?|([QHW])(\d+)|(SP|SU|FA|WI)))?")
_CLOCK = re.compile(r"T(\d\d):(\d\d)(?::(\d\d))?")
_OFFSET = re.compile(
    r"(?P<sign>[+-])P(?:(?P<year>\d+)Y)?(?:(?P<month>\d+)M)?(?:(?P<week>\d+)W)?(?:(?P<day>\d+)D)?"
    r"(?:T(?:(?P<hour>\d+)H)?(?:(?P<minute>\d+)M)?(?:(?P<second>\d+)(?:\.\d+)?S)?)?"
)
_EVENING = timedelta(hours=18)
_SMALL_HOURS = timedelta(hours=2)
# A log's lines may be a little out of order. One that goes back further is of the next day.
_LOG_DISORDER = timedelta(hours=4)


@dataclass(frozen=True)
class Anchor:
    """A time that others are reckoned from: some day in it, and the unit that it is known to."""

    day: date
    unit: str = "day"
    clock: timedelta | None = None
    """The time since midnight, if it is known."""
    source: str | None = field(default=None, compare=False)
    """The id of the time that named it."""

    @property
    def is_late(self) -> bool:
        return self.clock is not None and self.clock >= _EVENING

    def knows(self, unit: str) -> bool:
        return _FINENESS[self.unit] >= _FINENESS[unit]

    def named_by(self, source: str) -> "Anchor":
        return Anchor(self.day, self.unit, self.clock, source)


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
        if day and (clock := clock_of(value)) is not None:
            return Anchor(date(int(year), int(month), int(day)), "day", clock)
        unit = "day" if day else "month" if month else "year"
        return Anchor(date(int(year), int(month or 7), int(day or 15)), unit)
    except ValueError:
        return None


def clock_of(value: str) -> timedelta | None:
    """The time since midnight in a value such as "2024-03-05T14:05"."""
    if not (clock := _CLOCK.search(value)):
        return None
    return timedelta(hours=int(clock[1]), minutes=int(clock[2]), seconds=int(clock[3] or 0))


def day_of(time_of_day: str, day: Anchor | None, *, in_log: bool) -> str:
    """The day of a time such as "T02:00": that being spoken of, unless midnight has passed."""
    if day is None or day.clock is None:
        return period(day, "day")
    clock = clock_of(time_of_day)
    if not in_log and day.clock < _SMALL_HOURS and "T21" <= time_of_day < "T24":
        return period(day, "day", -1)  # what led up to something just after midnight
    went_back = in_log and clock is not None and clock < day.clock - _LOG_DISORDER
    return period(day, "day", went_back or (day.is_late and time_of_day < "T05"))


def shifted(anchor: Anchor | None, offset: str, *, exact: bool = False) -> str:
    """The time at a signed duration from the anchor: no finer than its unit, unless `exact`."""
    if not (match := _OFFSET.fullmatch(offset)):
        raise ValueError(f"{offset} is not a definite length of time")
    sign = -1 if match["sign"] == "-" else 1
    counts = {unit: sign * int(n) for unit, n in match.groupdict().items() if n and n.isdigit()}
    unit = list(counts)[-1]
    if anchor is None:
        return period(None, unit if unit in _UNKNOWN else "day")
    months = 12 * counts.get("year", 0) + counts.get("month", 0)
    if unit in _MONTHS_IN and not exact:
        return period(anchor, unit, months // _MONTHS_IN[unit])
    step = timedelta(**{f"{unit}s": n for unit, n in counts.items() if unit not in _MONTHS_IN})
    anchor = replace(anchor, day=anchor.day + relativedelta(months=months))
    if unit not in _UNKNOWN and anchor.clock is not None:
        moment = datetime.combine(anchor.day, time()) + anchor.clock + step
        return moment.isoformat("T", "seconds" if moment.second else "minutes")
    if unit == "week" and not exact:
        return period(anchor, "week", step.days // 7)
    return period(anchor, "day", int(step / timedelta(days=1)))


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
