"""Carries the correction of one date to the dates that were worked out from it.

A time rests on the one that completed it, or that it counts from. It takes from there only what
its own words leave out, so a new year moves "14 July" by years and "the next day" by days.
"""

import datetime
from collections import defaultdict
from itertools import pairwise

from tlink.chronology.dating.readings import needs_reference
from tlink.chronology.review.dates import Shift, is_same, month_of, shifted
from tlink.document.model import (
    DOCUMENT_DATE,
    Document,
    Span,
    Statement,
    Time,
    When,
)
from tlink.document.ranges import date_range, day_number
from tlink.document.values import read_value

Shifts = dict[str, Shift]
"""By a time's id, how far it moves."""

_YEAR_DAYS, _MONTH_DAYS = 365.25, 30.44
_MONTHS_IN = {"year": 12, "season": 3, "month": 1}


class Mender:
    """Knows what rests on what in a document, and where its times lie after each correction."""

    def __init__(self, document: Document) -> None:
        self._statements = document.statements
        self._times = {time.id: time for time in document.times}
        self._ids = {Span(time.start, time.end): time.id for time in document.times}
        self._days = {t.id: days[:2] for t in document.times if (days := date_range(t.value))}
        if document.date:
            self._days[DOCUMENT_DATE] = (document.date.toordinal(),) * 2
        self._corrected: set[str] = set()
        parents = {time.id: time.anchor for time in document.times if time.anchor}
        for statement in document.statements:
            for own, reference in pairwise(self.chain(statement.when)):
                if own not in self._days:  # a duration, or "now", which name no anchor
                    parents.setdefault(own, reference)
        self._children: defaultdict[str, list[str]] = defaultdict(list)
        for own, reference in parents.items():
            self._children[reference].append(own)

    def chain(self, when: When | None) -> list[str]:
        """The ids of the times that a date rests on, the nearest first."""
        if when is None:
            return []
        ids = [self._ids[span] for span in when.evidence if span in self._ids]
        return ids + [DOCUMENT_DATE] * when.uses_document_date

    def correct_document(self, date: datetime.date) -> Shifts:
        day = date.toordinal()
        old, _ = self._days.setdefault(DOCUMENT_DATE, (day, day))
        return self._spread({DOCUMENT_DATE: Shift(days=day - old)})

    def correct(self, told: Statement, old: When, new: When) -> Shifts:
        """What moves if a statement, `told` so by the text and now dated `old`, is dated `new`.

        Nothing does if its time was read rightly, and merely belongs to another event.
        """
        chain = [time for time in self.chain(told.when) if time != DOCUMENT_DATE]
        if not chain:
            return {}
        if years := _years_apart(old, new):
            is_bare_year = read_value(self._times[chain[0]].value).unit == "year"
            if is_bare_year and not self._is_sole_user(told, chain[0]):
                return {}
            sides = {self._giver(chain, day) for day in (old.start, old.end) if day}
            return self._spread(dict.fromkeys(sides, Shift(12 * years)))
        if told.time == chain[0] and (shift := _misreading(self._times[chain[0]], old, new)):
            return self._spread({chain[0]: shift})
        return {}

    def moved(self, told: When | None, when: When, shifts: Shifts) -> When | None:
        """A date that the text `told`, and that is now `when`, after the shifts; None if it stays.

        Call `settle` once every date has been asked for.
        """
        chain = self.chain(told)
        if shifts.keys().isdisjoint(chain):
            return None
        sides = (self._giver(chain, day) for day in (when.start, when.end))
        new = shifted(when, *(shifts.get(side, Shift()) for side in sides))
        return None if is_same(new, when) else new

    def settle(self, shifts: Shifts) -> None:
        """Takes note of where the times lie now."""
        for time, shift in shifts.items():
            if days := self._days.get(time):
                first, last = days
                self._days[time] = shift.of(first), shift.of(last, is_end=first != last)

    def _spread(self, shifts: Shifts) -> Shifts:
        """Adds the times that rest on these. One that was corrected before stays as it was set."""
        self._corrected.update(shifts)
        waiting = [(time, self._days.get(time, (None,))[0]) for time in shifts]
        while waiting:
            parent, old = waiting.pop()
            for child in self._children.get(parent, ()):
                if child in shifts or child in self._corrected:
                    continue
                own = self._days.get(child, (old,))[0]
                if old is None or own is None:
                    shifts[child] = shifts[parent]
                else:
                    new = shifts[parent].of(old)
                    shifts[child] = _following(self._times[child], own, old, new)
                waiting.append((child, own))
        return shifts

    def _giver(self, chain: list[str], side: str | None) -> str:
        """The time of a chain that gives one side of a period. A bound may lie a day off it."""
        if side and chain[0] in self._days:
            day = day_number(side)
            for slack in (0, 1):
                for time in (each for each in chain if each in self._days):
                    first, last = self._days[time]
                    if first - slack <= day <= last + slack:
                        return time
        return chain[0]

    def _is_sole_user(self, told: Statement, time: str) -> bool:
        """In "The mill, built in 1998, closed", a new year for one event is none for the other."""
        return told.time == time and sum(each.time == time for each in self._statements) == 1


def _years_apart(old: When, new: When) -> int:
    """0 unless the two differ in nothing but the year."""
    before, after = old.start or old.end, new.start or new.end
    if not before or not after:
        return 0
    years = month_of(day_number(after)) // 12 - month_of(day_number(before)) // 12
    moved = shifted(old, Shift(12 * years), Shift(12 * years))
    return years if (moved.start, moved.end) == (new.start, new.end) else 0


def _misreading(time: Time, old: When, new: When) -> Shift | None:
    """How far the time was off, if its words can mean the new date: another Monday, say."""
    if not needs_reference(time):
        return None
    if not (old.start or old.end or new.start or new.end):
        return None if old.day is None or new.day is None else Shift(days=new.day - old.day)
    if not (old.start and old.end and new.start and new.end):
        return None
    before, after = day_number(old.start), day_number(new.start)
    stated, (_, month, day) = read_value(time.stated), new.start.rsplit("-", 2)
    parts = (stated.month, month), (stated.day, day), (stated.weekday, str((after - 1) % 7 + 1))
    if any(said.isdigit() and said != meant for said, meant in parts):
        return None
    for shift in (Shift(days=after - before), Shift(month_of(after) - month_of(before))):
        if shifted(old, shift, shift).end == new.end and shift.of(before) == after:
            return shift
    return None


def _following(time: Time, own: int, old: int, new: int) -> Shift:
    """How a time at the day `own` moves, when the one that it rests on goes from `old` to `new`."""
    stated, value = read_value(time.stated), read_value(time.value)
    if not time.offset and (stated.month.isdigit() or stated.season):
        return Shift(12 * round((new - old) / _YEAR_DAYS))
    if not time.offset and stated.day.isdigit():
        return Shift(round((new - old) / _MONTH_DAYS))
    if stated.weekday.isdigit() or value.unit == "week" or value.weekday == "WE":
        # A week is counted from the day that keeps the time on its side of the reference.
        is_strict = time.text.casefold().startswith("last ")  # on a Friday, a week ago
        opening = own + is_strict if stated.weekday.isdigit() else 1
        return Shift(days=7 * ((new - opening) // 7 - (old - opening) // 7))
    size = 12 if stated.month.isdigit() or stated.season.isalpha() else _MONTHS_IN.get(value.unit)
    if size:
        return Shift(size * (month_of(new) // size - month_of(old) // size))
    return Shift(days=new - old)
