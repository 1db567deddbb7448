"""Dates as a decision holds them, their words, and how they are moved."""

import datetime
import re
from dataclasses import replace
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from tlink.chronology.labels import WINDOW, as_window, label_of
from tlink.document.model import Basis, Relation, When
from tlink.document.ranges import day_number, iso_day
from tlink.document.validation import MAX_DAYS_FROM_ORIGIN

_Clock = Annotated[str, Meta(pattern=r"^([01][0-9]|2[0-4]):[0-5][0-9](:[0-6][0-9])?\Z")]
_Count = Annotated[int, Meta(ge=-MAX_DAYS_FROM_ORIGIN, le=MAX_DAYS_FROM_ORIGIN)]
_Words = Annotated[str, Meta(max_length=1000)]
_EXTENT = ("start", "end", "start_time", "end_time", "zone", "day", "end_day", "origin")
_YEAR = re.compile(r"\b\d{4}\b")


class Dates(Struct, frozen=True, omit_defaults=True):
    """The fields of a `When` that say when. Without a `label`, one is made."""

    start: str | None = None
    end: str | None = None
    start_time: _Clock | None = None
    end_time: _Clock | None = None
    zone: _Words | None = None
    day: _Count | None = None
    end_day: _Count | None = None
    origin: _Words | None = None
    label: _Words = ""

    def __post_init__(self) -> None:
        days = [day_number(day) for day in (self.start, self.end) if day]
        days = days or [day for day in (self.day, self.end_day) if day is not None]
        if not days:
            raise ValueError("a date needs a `start`, an `end` or a `day`")
        # A text's own dates, which bring their label, are kept even if they are at odds.
        ends = (days[0], self.start_time or ""), (days[-1], self.end_time or "25")
        if ends[0] > ends[1] and not self.label:
            raise ValueError("the period ends before it starts")

    @staticmethod
    def of(when: When | None) -> "Dates | None":
        if when is None or not is_placed(when):
            return None
        return Dates(**{name: getattr(when, name) for name in _EXTENT}, label=when.label)

    def as_when(self) -> When:
        """As a date that a person set."""
        when = When("", **{name: getattr(self, name) for name in _EXTENT}, basis=Basis.REVIEWED)
        when.label = self.label or label_of(when)
        return when

    def single_day(self) -> datetime.date:
        """Raises `ValueError` unless these dates are one day."""
        if not self.start or self.start != self.end:
            raise ValueError("this must be one day, such as 13 March 2024")
        return datetime.date.fromisoformat(self.start)


def when_of(dates: Dates | None) -> When | None:
    return dates.as_when() if dates else None


def is_placed(when: When) -> bool:
    return bool(when.start or when.end) or when.day is not None or when.end_day is not None


def is_same(first: When | Dates | None, second: When | Dates | None) -> bool:
    """Whether two dates cover the same time, however they are worded."""
    return all(getattr(first, name, None) == getattr(second, name, None) for name in _EXTENT)


def relation_of(when: When) -> Relation:
    """How an event stands to the days that its `when` names."""
    if bool(when.start) == bool(when.end):
        return Relation.OVERLAP
    return Relation.OVERLAP_OR_AFTER if when.start else Relation.BEFORE_OR_OVERLAP


class Shift(NamedTuple):
    """A move by whole months or by days."""

    months: int = 0
    days: int = 0

    def of(self, day: int, *, is_end: bool = False) -> int:
        """The day, moved. With `is_end`, the last day of a month stays a last day."""
        if not self.months:
            return day + self.days
        month, number = month_of(day) + self.months, int(iso_day(day)[-2:])
        last = _first_day(month + 1) - 1
        if is_end and month_of(day + 1) != month_of(day):
            return last
        return min(_first_day(month) + number - 1, last)


def month_of(day: int) -> int:
    """The day's month, counted from January of the year 0."""
    year, month, _ = iso_day(day).rsplit("-", 2)
    return int(year) * 12 + int(month) - 1


def _first_day(month: int) -> int:
    year, index = divmod(month, 12)
    year = max(min(year, 99_999), -99_999)
    return day_number(f"{'-' * (year < 0)}{abs(year):04}-{index + 1:02}-01")


def shifted(when: When, at_start: Shift, at_end: Shift) -> When:
    """The period with each side moved, in new words."""
    if not (when.start or when.end):
        day = None if when.day is None else when.day + at_start.days
        end_day = None if when.end_day is None else when.end_day + at_end.days
        moved = replace(when, day=day, end_day=end_day)
        return replace(moved, label=label_of(moved))
    first = at_start.of(day_number(when.start)) if when.start else None
    last = at_end.of(day_number(when.end), is_end=when.start != when.end) if when.end else None
    if first is not None and last is not None and first > last:
        first, last = last, first
    start, end = (None if day is None else iso_day(day) for day in (first, last))
    moved = replace(when, start=start, end=end)
    years, months = divmod(at_start.months, 12)
    if at_start == at_end and years and not months and _YEAR.search(when.label):
        return replace(moved, label=_YEAR.sub(lambda year: str(int(year[0]) + years), when.label))
    label = label_of(moved)
    if when.label.startswith(WINDOW) and " to " in label:  # a window, and not a duration
        label = as_window(label)
    return replace(moved, label=label)
