"""Sorts a timeline's entries by their `When`."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from math import inf
from typing import get_args

import numpy as np

from tlink.chronology.labels import WINDOW
from tlink.document.model import When
from tlink.document.ranges import day_number
from tlink.document.values import PARTS_OF_DAY
from tlink.english.zones import read_zone
from tlink.protocols.chronology import Entry, Section

_DAY = 86_400
_HOURS = dict(PARTS_OF_DAY.values())
_SECTIONS = {section: place for place, section in enumerate(Section)}
_CALENDAR, _NO_AXIS = 0, inf
_FIRST, _LAST = (0, 0), (2, 0)

Position = tuple[float, int, float]
Key = tuple[int, float, float, int, float]


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """The entries by section. In each come the calendar, then every story's own count of days.

    A long period precedes the days in it, and a bound lies at the edge that it sets. Entries at
    one time keep the order of their documents, and then that of `in_sequence`.
    """
    return [entries[place] for place in order_of(entries)]


def order_of(entries: Sequence[Entry]) -> list[int]:
    """The places of the entries `in_order`."""
    keys = np.fromiter(chain.from_iterable(map(sort_key(entries), entries)), float)
    places: list[int] = np.lexsort(keys.reshape(-1, len(get_args(Key))).T[::-1]).tolist()
    return places


def sort_key(entries: Sequence[Entry]) -> Callable[[Entry], Key]:
    """The key that orders these entries, and can place another among them."""
    clocks = _Clocks(entries)
    axes: dict[tuple[int, str | None], int] = {}

    def key(entry: Entry) -> Key:
        section, when, document = _SECTIONS[entry.section], entry.when, entry.mentions[0].document
        if when and (when.start or when.end):
            first = day_number(when.start) if when.start else None
            last = day_number(when.end) if when.end else None
            shift = clocks.shift(when, document)
            return section, _CALENDAR, *_position(when, first, last, shift)
        if when and (when.day is not None or when.end_day is not None):
            axis = axes.setdefault((document, when.origin), len(axes) + 1)
            last = when.day if when.end_day is None else when.end_day
            return section, axis, *_position(when, when.day, last, 0)
        return section, _NO_AXIS, 0, *_FIRST

    return key


def seconds_of(clock: str) -> int:
    """The seconds since midnight of "14:05" or "14:05:30"."""
    return int(clock[:2]) * 3600 + int(clock[3:5]) * 60 + int(clock[6:8] or 0)


def _position(when: When, first: int | None, last: int | None, shift: float) -> Position:
    """The second at which the entry is listed, and its rank among those listed there."""

    def moment(day: int, clock: str | None, otherwise: int) -> float:
        if clock:
            return day * _DAY + seconds_of(clock) + shift
        hour = _HOURS.get(when.part_of_day or "")
        return day * _DAY + (otherwise if hour is None else hour * 3600)

    end = inf if last is None else moment(last, when.end_time, _DAY)
    if first is None:
        return end, *_FIRST
    start = moment(first, when.start_time, 0)
    if last is None:  # "after 14:05" follows what happened then; "after Monday" precedes Tuesday
        return (start, *_LAST) if when.start_time or when.part_of_day else (start, 1, -inf)
    if when.label.startswith(WINDOW):  # it follows the entry that opens its window
        return start + _DAY - 1 if not when.start_time else start, _LAST[0], end
    if when.start_time and seconds_of(when.start_time) == _DAY:  # "24:00" precedes the next day
        return start, _FIRST[0], 1
    return start, 1, -end


class _Clocks:
    """Compares clock times of different zones.

    They are all moved into the collection's commonest zone, which orders them as UTC would and
    keeps them among the entries of their own day that have no clock time. A clock time without a
    zone is taken to be in its document's commonest.
    """

    def __init__(self, entries: Sequence[Entry]) -> None:
        by_document: defaultdict[int, Counter[datetime.tzinfo]] = defaultdict(Counter)
        overall: Counter[datetime.tzinfo] = Counter()
        for entry in entries:
            if entry.when and entry.when.zone and (zone := read_zone(entry.when.zone)):
                by_document[entry.mentions[0].document][zone] += 1
                overall[zone] += 1
        self._usual = {number: zones.most_common(1)[0][0] for number, zones in by_document.items()}
        self._common = overall.most_common(1)[0][0] if overall else datetime.UTC

    def shift(self, when: When, document: int) -> float:
        """The seconds to add to the clock times of this `when`."""
        zone = (read_zone(when.zone) if when.zone else None) or self._usual.get(document)
        day, clock = (when.start, when.start_time) if when.start else (when.end, when.end_time)
        if zone is None or not day or not clock or not has_zones(day):
            return 0
        local = local_time(day, clock)
        common = local.replace(tzinfo=zone).astimezone(self._common)
        return (common.replace(tzinfo=None) - local).total_seconds()


def local_time(day: str, clock: str) -> datetime.datetime:
    """A day and a clock time as one value. "24:00" is the next day's midnight."""
    return datetime.datetime.fromisoformat(day) + datetime.timedelta(seconds=seconds_of(clock))


def has_zones(day: str) -> bool:
    """Whether `datetime` can move a time of this day to any zone without leaving its years."""
    return "0002" <= day < "9999"
