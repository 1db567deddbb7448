"""Whether a TIMEX3 value is one that TimeML allows."""

import calendar
import datetime
import re

from tlink.document import Time

_AMOUNT = r"(?:\d+(?:[.,]\d+)?|\.\d+|X+)"
_DURATION = re.compile(
    rf"PX+|P(?=.)(?:{_AMOUNT}(?:ML|CE|DE|WE|SP|SU|FA|WI|[LCEYQMWD]))*"
    rf"(?:T(?:{_AMOUNT}(?:MO|MI|AF|EV|NI|DT|[HMS]))+)?"
)
_CLOCK = (
    r"T(?:MO|MI|AF|EV|NI|DT|24(?::00){0,2}|(?:[01]\d|2[0-3]|XX)(?::(?:[0-5]\d|XX)){0,2}(?:\.\d+)?)"
    r"(?:Z|[+-]\d\d?(?::?\d\d)?)?"
)
_POINT = re.compile(
    rf"""(?:PAST|PRESENT|FUTURE)_REF | {_CLOCK}
    | (?:BC)?(?P<year>[\dX]{{1,4}})
      (?: -(?:SP|SU|FA|WI|Q[1-4X]|H[12X])
        | -W(?P<week>[\dX]{{1,2}})(?:-(?:[1-7X]|WE)(?:{_CLOCK})?)?
        | -(?P<month>[\dX]{{2}})(?:-(?P<day>[\dX]{{2}})(?:{_CLOCK})?)?
      )?""",
    re.VERBOSE,
)
_LEAP_YEAR_OF_53_WEEKS = 2020


def fault_in(time: Time) -> str | None:
    """What is wrong with the time's value, if anything."""
    if not (value := time.value):
        return "the time has no value"
    if _DURATION.fullmatch(value):
        return f"a {time.type} has the duration {value}" if time.type in ("DATE", "TIME") else None
    if not (point := _POINT.fullmatch(value)):
        return f"{value!r} is not a TIMEX3 value"
    if time.type == "DURATION" and point["year"]:
        return f"a DURATION has the date {value}"
    return None if _exists(point) else f"{value} is not in the calendar"


def _exists(point: re.Match[str]) -> bool:
    year, week, month, day = (
        int(part) if part and part.isdecimal() else None
        for part in point.group("year", "week", "month", "day")
    )
    year = year or _LEAP_YEAR_OF_53_WEEKS
    if week is not None:
        return 1 <= week <= datetime.date(year, 12, 28).isocalendar().week
    if month is not None and not 1 <= month <= 12:
        return False
    return day is None or 1 <= day <= calendar.monthrange(year, month or 1)[1]
