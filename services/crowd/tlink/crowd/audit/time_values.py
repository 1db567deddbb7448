"""Whether a TIMEX3 value is one that TimeML allows."""

import calendar
import datetime
import re

from tlink.document import Time
from tlink.document.values import TimeValue, read_value

_TIME_OF_DAY = re.compile(
    r"(?:MO|MI|AF|EV|NI|DT|24(?::00){0,2}|(?:[01]\d|2[0-3]|XX)(?::(?:[0-5]\d|XX)){0,2}(?:\.\d+)?)"
    r"(?:Z|[+-]\d\d?(?::?\d\d)?)?"
)
_LEAP_YEAR_OF_53_WEEKS = 2020


def fault_in(time: Time) -> str | None:
    """What is wrong with the time's value, if anything."""
    if not (text := time.value):
        return "the time has no value"
    value = read_value(text)
    if value.kind == "duration":
        return f"a {time.type} has the duration {text}" if time.type in ("DATE", "TIME") else None
    if value.kind is None or not _is_well_formed(value):
        return f"{text!r} is not a TIMEX3 value"
    if time.type == "DURATION" and value.year:
        return f"a DURATION has the date {text}"
    return None if _exists(value) else f"{text} is not in the calendar"


def _is_well_formed(value: TimeValue) -> bool:
    """A time of day stands alone or follows a whole date. Reading a value forgives both faults."""
    if value.weekday.startswith("XX"):
        return False
    if value.time is None:
        return True
    has_place = not value.year or value.day or value.weekday
    return bool(has_place and _TIME_OF_DAY.fullmatch(value.time))


def _exists(value: TimeValue) -> bool:
    year, week, month, day = (
        int(part) if part.isdecimal() else None
        for part in (value.year, value.week, value.month, value.day)
    )
    year = year or _LEAP_YEAR_OF_53_WEEKS
    if week is not None:
        return 1 <= week <= datetime.date(year, 12, 28).isocalendar().week
    if month is not None and not 1 <= month <= 12:
        return False
    return day is None or 1 <= day <= calendar.monthrange(year, month or 1)[1]
