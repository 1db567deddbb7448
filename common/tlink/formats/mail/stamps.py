"""When a message was sent, as mail programs write it in any language."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from tlink.document.model import DateOrder
from tlink.english.dates import MONTHS, WEEKDAY_NAMES
from tlink.formats.dates import full_year

# Croatian is left out: its "listopad" is October, and that of Polish and Czech is November.
_LANGUAGES = "de fr es it pt nl sv da nb fi pl cs sk hu ro ru uk bg el tr ca id he".split()
_CLOCK = re.compile(
    r"""(?x)(?:(?P<prefix>\b(?:klo?\.?|ore)\ |上午|下午|午前|午後|오전\ |오후\ )
      |(?<=\d)T|(?<![\d:+-]))
    (?P<hour>[01]?\d|2[0-3])(?(prefix)[:.]|[:h])(?P<minute>[0-5]\d)
    (?:[:.](?P<second>[0-5]\d)(?:\.\d+)?)?(?!\d)
    (?:\s*(?P<half>[AaPp])\.?\ ?[Mm]\b\.?)?
    (?:\s*\(?(?P<zone>
        (?:GMT|UTC)?\ ?[+-]\d\d:?\d\d | (?:GMT|UTC)[+-]\d\d? | UTC? | GMT | Z
      | [A-Z]{1,2}[SD]T | [CEW]ET | [ECMP]T | [A-Z][a-z]+\s(?:Standard|Daylight)\sTime
    )\b\)?(?:\ \([A-Z]{2,5}\))?)?"""
)
_OFFSET = re.compile(r" ([+-]\d{4})\b")
_AFTERNOON = ("p", "下午", "午後", "오후")
_MORNING = ("a", "上午", "午前", "오전")
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_MONTH = r"(?P<month>[^\W\d_]{3,12})\.?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_DATES = [
    re.compile(rf"(?<![0-9A-Za-z]){pattern}(?!\d)")
    for pattern in (
        r"(?P<year>\d{4})[-/.年년] ?(?P<month>\d\d?)[-/.月월] ?(?P<day>\d\d?)[日일]?",
        rf"(?P<day>\d\d?)(?:[-/.]|\. )(?P<month>\d\d?)(?:[-/.]|\. ){_YEAR}",
        rf"{_DAY}[\s/-]+(?:de |of )?{_MONTH},?[\s/-]+(?:del? )?{_YEAR}",
        rf"{_MONTH}[\s/-]+{_DAY},?[\s/-]+{_YEAR}",
        rf"(?P<year>\d{{4}})\. {_MONTH} {_DAY}",
    )
]
_WEEKDAYS = tuple(name[:3] for name in WEEKDAY_NAMES)
_WEEKDAY = re.compile(rf"(?i)\b({'|'.join(_WEEKDAYS)})(?:[a-z]{{0,3}}day|r?s|r)?\.?,?\s+$")
_FURTHEST_CLOCK = 24
"""The most characters between a stamp's date and its clock time."""
_LATEST_REPLY = datetime.timedelta(days=21)
"""The two readings of a date lie at least 27 days apart, so only one can be this recent."""
_ZONE_SLACK = datetime.timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Stamp:
    """A date with its clock time, found from `start` to `end` in a line of a header.

    `readings` has the day that it names in each order. They differ for a date like 01/02/2024.
    `style` tells apart the ways in which different senders' programs write dates.
    """

    start: int
    end: int
    spelling: str
    readings: dict[DateOrder, datetime.date]
    time: str | None = None
    zone: str | None = None
    style: str = ""


def find_stamp(text: str) -> Stamp | None:
    """The date in a short text, with the clock time beside it."""
    clock = _CLOCK.search(text)
    # The clock may stand inside the date: "Wed Nov 21 10:31:29 2001".
    rest = text.replace(clock[0], " " * len(clock[0]), 1) if clock else text
    dates = (date for pattern in _DATES for date in pattern.finditer(rest))
    date, readings = next(((d, found) for d in dates if (found := _readings(d))), (None, {}))
    if date is None:
        return None
    start, end = date.span()
    if weekday := _WEEKDAY.search(rest, max(start - 12, 0), start):
        start, number = weekday.start(), _WEEKDAYS.index(weekday[1].lower())
        readings = {o: day for o, day in readings.items() if day.weekday() == number} or readings
    style = re.sub(r"\w", "", date[0])
    if not clock or max(clock.start() - end, start - clock.end()) > _FURTHEST_CLOCK:
        return Stamp(start, end, date[0], readings, style=style)
    start, end = min(start, clock.start()), max(end, clock.end())
    style += "12" if clock["half"] else "24"
    zone = clock["zone"] and " ".join(clock["zone"].split())
    if not zone and (offset := _OFFSET.match(text, end)):  # "09:20 AM 2/14/2024 -0700"
        zone, end = offset[1], offset.end()
    return Stamp(start, end, date[0], readings, _time(clock), zone, style)


def settle_days(
    stamps: Sequence[Stamp | None], order: DateOrder | None = None
) -> list[datetime.date | None]:
    """The day of each stamp in a thread, which runs from the latest message to the earliest.

    A thread may mix orders, as each program writes its own. So a date like 01/02/2024 is settled
    by what is possible, then by `order`, then by what is likely. Failing those it is None.
    """
    orders: dict[str, set[DateOrder]] = {}
    for stamp in stamps:
        if stamp and len(stamp.readings) == 1:
            orders.setdefault(stamp.style, set()).update(stamp.readings)
    days: list[datetime.date | None] = []
    reply = None
    for stamp in stamps:
        days.append(_settle(stamp, reply, order, orders.get(stamp.style, set())) if stamp else None)
        reply = days[-1] or reply
    return days


def _settle(
    stamp: Stamp, reply: datetime.date | None, order: DateOrder | None, alike: set[DateOrder]
) -> datetime.date | None:
    """`reply` is the day of the message that quotes it; `alike` the orders of stamps like it."""
    readings = stamp.readings
    possible = {day for day in readings.values() if reply and day - reply <= _ZONE_SLACK}
    for days in (
        set(readings.values()),
        possible,
        {day for key, day in readings.items() if key == order},
        {day for day in possible if reply and reply - day <= _LATEST_REPLY},
        {day for key, day in readings.items() if key in alike},
        {day for key, day in readings.items() if key == "day-first" and "." in stamp.style},
    ):
        if len(days) == 1:
            return days.pop()
    return None


def _readings(date: re.Match[str]) -> dict[DateOrder, datetime.date]:
    name, day = date["month"].lower(), int(date["day"])
    month = int(name) if name.isdecimal() else MONTHS.get(name) or _foreign_months().get(name, 0)
    swaps = name.isdecimal() and date.start("year") > date.start("day")
    layouts: dict[DateOrder, tuple[int, int]] = {
        "day-first": (month, day),
        "month-first": (day, month) if swaps else (month, day),
    }
    readings = {}
    for order, layout in layouts.items():
        with suppress(ValueError):
            readings[order] = datetime.date(full_year(date["year"]), *layout)
    return readings


def _time(clock: re.Match[str]) -> str:
    hour, half = int(clock["hour"]), (clock["half"] or clock["prefix"] or "").strip().lower()
    if half in _AFTERNOON or (half in _MORNING and hour == 12):
        hour = hour % 12 + 12 * (half in _AFTERNOON)
    return ":".join(filter(None, (f"{hour:02}", clock["minute"], clock["second"])))


@cache
def _foreign_months() -> dict[str, int]:
    from babel.dates import get_month_names

    months: dict[str, int] = {}
    for language in _LANGUAGES:
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        ):
            for number, name in names.items():
                months.setdefault(name.lower().rstrip(".").split()[-1], number)
    return months
