"""Chooses the year of a narrative's date that has none, such as "on 14 July".

The dates around it vote. A date counts for more the nearer it stands in the text, and gives its
vote to the year that puts the two close together in the calendar, and in the order of the text.
"""

import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from datetime import timedelta
from typing import NamedTuple

from tlink.parser.times.periods import Anchor, anchor_of

_REMEMBERED, _FORESEEN = 10, 3
# A vote weighs exp(-cost).
_COSTS = {
    "each date between": 0.6,
    "standing later": 1.5,
    "in passing": 0.7,
    "only a year": 0.7,
    "another year": 0.4,
    "a year forward": 1.5,
    "a year back": 2.5,
    "the title": 1.5,
    "the same day elsewhere": -0.5,
    "after the document": 3.0,
    "against the tense": 1.5,
}
_SAME_MONTH = timedelta(days=30)


class Stated(NamedTuple):
    """A date whose year the text states, and the offset at which it stands."""

    offset: int
    anchor: Anchor


class Years:
    """The dates of a text that can lend a year: those read so far, and those stated later."""

    def __init__(self, stated: list[Stated], title: Anchor | None) -> None:
        self._stated, self._title = stated, title
        self._read: deque[tuple[Anchor, bool]] = deque(maxlen=_REMEMBERED)
        self._days: defaultdict[str, dict[int, Anchor]] = defaultdict(dict)
        for _, anchor in stated:
            if anchor.knows("day"):
                self._days[f"{anchor.day:%m-%d}"].setdefault(anchor.day.year, anchor)

    def note(self, anchor: Anchor, *, in_passing: bool) -> None:
        if not self._read or self._read[0][0].day != anchor.day:
            self._read.appendleft((anchor, in_passing))

    def choose(
        self,
        in_year: Callable[[int], str | None],
        offset: int,
        latest: Anchor | None,
        *,
        is_ahead: bool,
    ) -> tuple[str | None, Anchor] | None:
        """The likeliest of a date's values in each year, and the date that spoke most for it.

        `latest` is the document's date. `is_ahead` says that the date lay ahead when the story
        came to it, as in "would take effect in January".
        """
        votes: defaultdict[int, float] = defaultdict(float)
        voters: dict[int, tuple[float, Anchor]] = {}
        for cost, anchor, year in self._ballots(in_year, offset):
            if not (found := anchor_of(in_year(year) or "")):
                continue
            if latest and found.day > latest.day:
                cost += _COSTS["after the document"]
            if is_ahead and self._read and self._read[0][0].day - found.day > _SAME_MONTH:
                cost += _COSTS["against the tense"]
            votes[year] += math.exp(-cost)
            if year not in voters or cost < voters[year][0]:
                voters[year] = cost, anchor
        if not votes:
            return None
        year = max(votes, key=votes.__getitem__)
        return in_year(year), voters[year][1]

    def _ballots(
        self, in_year: Callable[[int], str | None], offset: int
    ) -> Iterator[tuple[float, Anchor, int]]:
        for cost, anchor, way in self._voters(offset):
            year = anchor.day.year
            if not anchor.knows("half"):
                yield cost + _COSTS["only a year"], anchor, year
                continue
            for change in (0, 1, -1):
                if found := anchor_of(in_year(year + change) or ""):
                    years = way * (found.day - anchor.day).days / 365
                    gap = abs(years) * _COSTS["a year forward" if years > 0 else "a year back"]
                    yield cost + gap + abs(change) * _COSTS["another year"], anchor, year + change
        for year, anchor in self._days.get((in_year(2000) or "")[5:10], {}).items():
            yield _COSTS["the same day elsewhere"], anchor, year

    def _voters(self, offset: int) -> Iterator[tuple[float, Anchor, int]]:
        """Each with its cost, and 1 if it stands before the offset or -1 if after."""
        between = _COSTS["each date between"]
        for rank, (anchor, in_passing) in enumerate(self._read):
            yield rank * between + in_passing * _COSTS["in passing"], anchor, 1
        first = bisect_right(self._stated, offset, key=lambda stated: stated.offset)
        for rank, (_, anchor) in enumerate(self._stated[first : first + _FORESEEN]):
            yield rank * between + _COSTS["standing later"], anchor, -1
        if self._title:
            yield _COSTS["the title"], self._title, 1
