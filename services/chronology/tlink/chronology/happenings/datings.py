"""The dates that a group of tellings gives, and how they stand to another group's."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from tlink.chronology.happenings.dates import CLOCK_SLACK, Extent
from tlink.chronology.happenings.signing import CLAUSE, THEME
from tlink.chronology.happenings.telling import Telling
from tlink.document.model import Basis, Status
from tlink.english.lexicon import REPORTING

ASSERTIONS = frozenset({Status.FACT, Status.ALLEGED})

_ROUTINE = REPORTING | frozenset(
    "rise fall drop gain climb slip jump trade speak ask describe update publish post".split()
)
"""These are done again and again, so that another date is another happening."""
_OF_A_FINDING = frozenset("report find discover notice disclose confirm admit".split())
_MOST_DATES = 32
FEW_DAYS, _WEEK, _MONTH, _YEAR = 3, 7, 31, 366


def is_routine(telling: Telling) -> bool:
    """ "Reported that" is, but "reported a leak" is an act of its own."""
    roles = telling.arguments
    is_a_finding = telling.lemma in _OF_A_FINDING and THEME in roles and CLAUSE not in roles
    return telling.lemma in _ROUTINE and not is_a_finding


class Dating(NamedTuple):
    """A date, with a telling from each document that gives it."""

    extent: Extent
    is_claimed: bool
    tellings: dict[int, Telling]

    def clashes(self, other: "Dating") -> bool:
        both = self.tellings.keys() & other.tellings.keys()
        if not both:
            if self.is_claimed and other.is_claimed:
                return self.extent.clashes(other.extent, CLOCK_SLACK)
            # An inferred clock time is often just when the document was written.
            return self.extent.in_days().clashes(other.extent.in_days())
        if self.is_claimed and other.is_claimed and self.extent != other.extent:
            # One writer's "after April" and "after August" could both hold, but are two periods.
            is_long = min(self.extent.days, other.extent.days) > _MONTH
            return is_long or self.extent.clashes(other.extent)
        claimed, inferred = (self, other) if self.is_claimed else (other, self)
        is_headline = all(each.is_headline for each in inferred.tellings.values())
        return self.extent.clashes(other.extent) and not (claimed.is_claimed and is_headline)

    def precedes(self, other: "Dating") -> bool:
        """Whether it was told as done before the other date had come: an earlier happening."""
        told = [each.written for each in self.tellings.values() if each.status in ASSERTIONS]
        return 2 * sum(written < other.extent.first for written in told) > len(self.tellings)

    def may_dispute(self) -> bool:
        return self.is_claimed and any(
            each.is_sure and not is_routine(each) for each in self.tellings.values()
        )


class Datings:
    """`unplaced` holds the values of the group's times that have no place in the calendar.

    `best` is the date that most of its texts give; of equals, the narrowest.
    """

    def __init__(self, telling: Telling) -> None:
        self.unplaced = {telling.unplaced} if telling.unplaced else set()
        self._all: dict[tuple[Extent, bool], Dating] = {}
        self.best: Dating | None = None
        if telling.extent:
            key = telling.extent, telling.is_claimed
            self.best = self._all[key] = Dating(*key, {telling.document: telling})

    def absorb(self, other: "Datings") -> None:
        self.unplaced |= other.unplaced
        for key, dating in other._all.items():
            if key in self._all or len(self._all) < _MOST_DATES:
                self._all.setdefault(key, dating).tellings.update(dating.tellings)
        self.best = max(
            self._all.values(),
            key=lambda each: (each.is_claimed, len(each.tellings), -each.extent.days),
            default=None,
        )

    def can_be_compared(self, other: "Datings") -> bool:
        """Two stories' counts of days cannot, nor can "for a year" and a date."""
        if len({extent.origin for extent, _ in (*self._all, *other._all)}) > 1:
            return False
        if self._all or other._all:
            return self._fit(other.unplaced) and other._fit(self.unplaced)
        return not (self.unplaced and other.unplaced and self.unplaced.isdisjoint(other.unplaced))

    def agree(self, other: "Datings") -> bool:
        return not (self._all and other._all and any(self._clashes(other)))

    def coincide(self, other: "Datings") -> bool:
        """Whether both are of one period, or of the same few days, which a text gives."""
        one, rival = self.best, other.best
        if one is None or rival is None or not (one.is_claimed or rival.is_claimed):
            return False
        is_short = max(one.extent.days, rival.extent.days) <= FEW_DAYS
        return (is_short or one.extent == rival.extent) and not one.clashes(rival)

    def mostly_agree(self, other: "Datings") -> bool:
        """Their best dates agree; or several texts give one, and the other is a near guess."""
        one, rival = self.best, other.best
        if one is None or rival is None:
            return True
        if self._tell_of_two(other):
            return False
        claimed, inferred = (one, rival) if one.is_claimed else (rival, one)
        is_outvoted = claimed.is_claimed and len(claimed.tellings) > 1 and not inferred.is_claimed
        return not one.clashes(rival) or (is_outvoted and one.extent.gap(rival.extent) <= _WEEK)

    def dispute(self, other: "Datings") -> bool:
        """Whether their best dates clash, and yet seem to be of one happening."""
        one, rival = self.best, other.best
        if one is None or rival is None or not one.clashes(rival) or self._tell_of_two(other):
            return False
        bases = {each.basis for dating in (one, rival) for each in dating.tellings.values()}
        return (
            one.may_dispute()
            and rival.may_dispute()
            and bases != {Basis.COMPUTED}  # two reckonings of "last week" prove little
            and min(one.extent.days, rival.extent.days) < _YEAR - 1  # it may be yearly
            and one.extent.gap(rival.extent) <= _YEAR
            and not one.precedes(rival)
            and not rival.precedes(one)
        )

    def _tell_of_two(self, other: "Datings") -> bool:
        """Whether one document gives both groups a date, and those clash."""
        return any(
            one.is_claimed == rival.is_claimed
            and not one.tellings.keys().isdisjoint(rival.tellings)
            for one, rival in self._clashes(other)
            if one.is_claimed or not self._has_claim() or not other._has_claim()
        )

    def _has_claim(self) -> bool:
        return any(is_claimed for _, is_claimed in self._all)

    def _clashes(self, other: "Datings") -> Iterator[tuple[Dating, Dating]]:
        pairs = product(self._all.values(), other._all.values())
        return ((one, rival) for one, rival in pairs if one.clashes(rival))

    def _fit(self, values: set[str]) -> bool:
        fits = (any(extent.fits(value) for extent, _ in self._all) for value in values)
        return not self._all or all(fits)
