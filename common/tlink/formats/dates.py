"""Dates as people spell them.

dateutil is not used here, since it fills in what is missing and swaps a day and a month that do
not fit, where a wrong date would move every "yesterday" of a document.
"""

import datetime
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain
from typing import TypeVar, get_args

from tlink.document.model import DateOrder
from tlink.english.dates import MONTHS, WEEKDAY
from tlink.runtime.errors import InputError

Item = TypeVar("Item")

_CLOCK = re.compile(
    r"""(?x)(?:(?<=\d)t|\b)(?P<hour>\d{1,2})(?=:\d\d|\s*[ap]\.?m\b)
    (?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?)?(?:\s*(?P<half>[ap])\.?m\b\.?)?
    (?:\s*(?:z|utc|gmt|[a-z]{1,2}[sd]?t)\b)?(?:\s*[+-]\d\d(?::?\d\d)?\b)?(?:\s*\([a-z]+\))?"""
)
_FILLER = re.compile(rf"\b(?:{WEEKDAY}|(?:the|of|at|on)\b)|(?<=\d)(?:st|nd|rd|th)\b")
_COMPACT = re.compile(r"([0-9]{4})([0-9]{2})([0-9]{2})(?:t?[0-9]{4,6}z?)?")
_SERIAL_NUMBER = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")
SPREADSHEET_EPOCH = datetime.datetime(1899, 12, 30)
_LONGEST = 80


def parse_date(text: str, order: DateOrder | None = None) -> datetime.date:
    """The day that `text` names, such as "2024-03-13", "13 March 2024" or "3/13/2024 9:30 am".

    A spelling with two readings, such as "01/02/2024", is refused unless `order` settles it.
    """
    readings = _readings(text, order) if len(text) <= _LONGEST else []
    if len(readings) == 1:
        return readings[0]
    shown = repr(text[:_LONGEST])
    if readings:
        choices = " or ".join(f"{day.day} {day:%B} {day.year}" for day in readings)
        raise InputError(f"the date {shown} is ambiguous: {choices}; write it as YYYY-MM-DD")
    hint = f" with the {order.replace('-', ' ')}" if order else ""
    raise InputError(f"{shown} is not a full date{hint}; write it as YYYY-MM-DD")


def parse_period(text: str) -> str:
    """The year, month or day that `text` names, as "2024", "2024-03" or "2024-03-13"."""
    parts = re.findall(r"[0-9]+|[^\W0-9_]+", _FILLER.sub(" ", text[:_LONGEST].lower()))
    if len(parts) > 2:
        return parse_date(text).isoformat()
    year, *month = sorted(parts, key=lambda part: not re.fullmatch("[0-9]{4}", part)) or [""]
    if len(year) == 4 and (day := _date(year, month[0] if month else "1", "1")):
        return day.isoformat()[: 7 if month else 4]
    raise InputError(f"{text[:_LONGEST]!r} is not a date such as 2024, March 2024 or 13 March 2024")


def with_orders(
    items: Iterable[Item], spelling: Callable[[Item], str], order: DateOrder | None = None
) -> Iterator[tuple[Item, DateOrder | None]]:
    """Each row or record, with the order in which to read its date.

    One dated 13/02/2024 shows how to read 01/02/2024, so ambiguous ones wait for it.
    """
    rest = iter(items)
    waiting: list[Item] = []
    for item in rest if order is None else ():
        waiting.append(item)
        text = spelling(item)[:_LONGEST]
        valid = {each: days[0] for each in get_args(DateOrder) if (days := _readings(text, each))}
        if len(valid) == 1:
            (order,) = valid
            break
        if len(waiting) == 1 and len(set(valid.values())) < 2:
            yield waiting.pop(), None
    for item in chain(waiting, rest):
        yield item, order


def date_of_value(value: str) -> datetime.date | None:
    """The day of a TIMEX3 value, or None if it names no single day."""
    with suppress(InputError):
        return parse_date(re.sub(r"(?<=\d)T.*", "", value))
    return None


def from_serial_number(
    cell: str, epoch: datetime.datetime = SPREADSHEET_EPOCH
) -> datetime.datetime | None:
    """What a spreadsheet's date cell meant, if it has lost its format and reads like 45364.5."""
    if not _SERIAL_NUMBER.fullmatch(cell):
        return None
    return epoch + datetime.timedelta(float(cell.replace(",", ".")))


def moment(text: str) -> float | None:
    """Seconds on a platform's own clock, to order its times by; or None.

    Slashed dates are month first, as Appen's are, and dotted ones day first.
    """
    text = text[:_LONGEST].strip().lower()
    if time := from_serial_number(text):
        text = time.isoformat(" ")
    usual: DateOrder = "day-first" if "." in text[:3] else "month-first"
    days, clock = _readings(text, usual) or _readings(text, "day-first"), _CLOCK.search(text)
    seconds = days[0].toordinal() * 86_400 if days else 0
    if not clock:
        return seconds or None
    hour = int(clock["hour"])
    hour = hour % 12 + 12 * (clock["half"] == "p") if clock["half"] else hour
    second = float((clock["second"] or "0").replace(",", "."))
    return seconds + hour * 3600 + int(clock["minute"] or 0) * 60 + second


def full_year(digits: str) -> int:
    """Two-digit years run from 1969 to 2068, as in POSIX."""
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year >= 69 else 2000)


def _readings(text: str, order: DateOrder | None) -> list[datetime.date]:
    text = _FILLER.sub(" ", _CLOCK.sub(" ", text.lower())).strip()
    compact = _COMPACT.fullmatch(text)
    parts = list(compact.groups()) if compact else re.findall(r"[0-9]+|[^\W0-9_]+", text)
    if len(parts) != 3:
        return []
    if len(parts[0]) == 4 and parts[0].isdecimal():
        layouts = ["ymd"]
    elif any(part in MONTHS for part in parts):
        layouts = ["dmy", "mdy"]
    else:
        layouts = {"day-first": ["dmy"], "month-first": ["mdy"], None: ["dmy", "mdy", "ymd"]}[order]
    days = (_date(*(parts[layout.index(field)] for field in "ymd")) for layout in layouts)
    return sorted({day for day in days if day})


def _date(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    try:
        return datetime.date(full_year(year), MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
