"""Ways to make one time out of others: intersect, shift, the n-th part of, the period around."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta

from tlink.document.ranges import date_range
from tlink.parser.times.lexicon import WEEKDAYS
from tlink.parser.times.periods import Anchor, anchor_of, period, shifted
from tlink.parser.times.rules import Context, Meaning, Trust

_A_DAY = re.compile(r"(?:BC)?\w{4}-(?:\w\w-\w\w|WXX-\d)")
_COMMON_YEAR = "2001"
_YEAR_PARTS = {3: "Q", 6: "H"}


def intersect(day: Meaning, time: Meaning) -> Meaning | None:
    """A time of day on a day: "Friday night", "3 pm on 5 March", "every Monday at noon"."""
    hour = time.time_of_day
    # Whether the two fit shows in the shape of their values, whatever the context.
    some_day, _, part = (day.shape or "").partition("T")
    if not hour or day.type == "DURATION" or not (_A_DAY.fullmatch(some_day) or some_day == "P1D"):
        return None
    if day.mod == "APPROX" or (part and not (part.isalpha() and hour[0].isdigit())):
        return None
    if part in ("AF", "EV", "NI") and ("06" if part == "NI" else "01") <= hour[:2] < "12":
        hour = f"{int(hour[:2]) + 12}{hour[2:]}"
    elif part in ("MO", "NI") and "13" <= hour[:2] < "18":  # "tomorrow morning at 5:30"
        hour = f"{int(hour[:2]) - 12:02}{hour[2:]}"

    def evaluate(context: Context) -> str | None:
        value = (day.value(context) or "").partition("T")[0].replace("P1D", "XXXX-XX-XX")
        return f"{value}T{hour}" if _A_DAY.fullmatch(value) else value or None

    return replace(
        day,
        type="SET" if day.type == "SET" else "TIME",
        trust=max(day.trust, time.trust),
        evaluate=evaluate,
        zone=time.zone,
        mod=time.mod or day.mod,
    )


def shift(origin: Meaning, offset: str) -> Meaning:
    """The time that lies a signed duration from another: "three days before 18 June"."""
    meaning = _derived(origin, lambda value: shifted(anchor_of(value), offset, exact=True))
    # What the origin is counted from, as in "a week from tomorrow", is not one duration away.
    return replace(meaning, type=origin.type, offset=None if origin.offset else offset)


def period_around(inner: Meaning, unit: str) -> Meaning:
    """The period that holds a day: "the week of 25 March"."""
    return _derived(inner, lambda value: period(anchor_of(value), unit))


def nth_part(whole: Meaning, place: int, unit: str, count: int = 1) -> Meaning:
    """The `count` units or the weekday at this place in a period. The last place is -1."""

    def part_of(value: str) -> str | None:
        if value.startswith("XXXX"):  # only a day of the month is the same in every year
            part = part_of(_COMMON_YEAR + value[4:]) if "X" not in value[4:] else None
            is_same = part and unit in ("day", "month")
            return f"XXXX{part[4:]}" if part and is_same else period(None, _grain(unit))
        days = date_range(value)
        if days is None or days.first < 1 or "X" in value:
            return None
        return _nth(date.fromordinal(days.first), date.fromordinal(days.last), place, unit, count)

    return _derived(whole, part_of)


def _derived(inner: Meaning, change: Callable[[str], str | None]) -> Meaning:
    def evaluate(context: Context) -> str | None:
        value = inner.value(context)
        return value and change(value)

    return Meaning("DATE", Trust.ALWAYS, evaluate, zone=inner.zone)


def _grain(unit: str) -> str:
    return "day" if unit in WEEKDAYS else unit


def _nth(first: date, last: date, place: int, unit: str, count: int) -> str | None:
    if count > 1:  # TIMEX3 can name three or six months at either end of a year, and no others
        if unit == "month" and count in _YEAR_PARTS and (last - first).days > 360:
            return f"{first.year:04}-{_YEAR_PARTS[count]}{1 if place > 0 else 12 // count}"
        return None
    if unit in ("month", "year"):
        edge = Anchor(first if place > 0 else last)
        return period(edge, unit, place - 1 if place > 0 else 0)
    # A week belongs to the period that holds its Thursday, as in ISO 8601.
    weekday = {"week": 4, "weekend": 6, **WEEKDAYS}.get(unit)
    step = 7 if weekday else 1
    if place > 0:
        ahead = (weekday - first.isoweekday()) % 7 if weekday else 0
        day = first + timedelta(ahead + step * (place - 1))
    else:
        day = last - timedelta((last.isoweekday() - weekday) % 7 if weekday else 0)
    return period(Anchor(day), _grain(unit)) if day <= last else None
