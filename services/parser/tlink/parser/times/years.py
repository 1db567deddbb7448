"""Chooses the year of a narrative's date that has none, such as "on 14 July".

The dates around it vote. A date counts for more the nearer it stands in the text, and gives its
vote to the year that puts the two close together in the calendar, and in the order of the text.
"""

import math
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tlink.parser.times.periods import Anchor, anchor_of

_REMEMBERED, _FORESEEN = 10, 3
# A vote weighs exp(-cost). The costs were chosen on model-labelled chronologies.
COSTS = {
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
}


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
        self, in_year: Callable[[int], str | None], offset: int, latest: Anchor | None
    ) -> tuple[str | None, Anchor] | None:
        """The likeliest of a date's values in each year, and the date that spoke most for it.

        `latest` is the document's date, if the tense says that the date lies before it.
        """
        votes: defaultdict[int, float] = defaultdict(float)
        voters: dict[int, tuple[float, Anchor]] = {}
        for cost, anchor, year in self._ballots(in_year, offset):
            found = anchor_of(in_year(year) or "")
            if latest and found and found.day > latest.day:
                cost += COSTS["after the document"]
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
                yield cost + COSTS["only a year"], anchor, year
                continue
            for change in (0, 1, -1):
                if found := anchor_of(in_year(year + change) or ""):
                    years = way * (found.day - anchor.day).days / 365
                    gap = abs(years) * COSTS["a year forward" if years > 0 else "a year back"]
                    yield cost + gap + abs(change) * COSTS["another year"], anchor, year + change
        for year, anchor in self._days.get((in_year(2000) or "")[5:10], {}).items():
            yield COSTS["the same day elsewhere"], anchor, year

    def _voters(self, offset: int) -> Iterator[tuple[float, Anchor, int]]:
        """Each with its cost, and 1 if it stands before the offset or -1 if after."""
        between = COSTS["each date between"]
        for rank, (anchor, in_passing) in enumerate(self._read):
            yield rank * between + in_passing * COSTS["in passing"], anchor, 1
        first = bisect_right(self._stated, offset, key=lambda stated: stated.offset)
        for rank, (_, anchor) in enumerate(self._stated[first : first + _FORESEEN]):
            yield rank * between + COSTS["standing later"], anchor, -1
        if self._title:
            yield COSTS["the title"], self._title, 1
