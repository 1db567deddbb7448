"""What keeps two groups of tellings apart, however likely the scorer finds them.

A false merge hides a fact, and a duplicate does not.
"""

from collections.abc import Mapping
from itertools import product, starmap

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.chorus import WIDELY_TOLD
from tlink.chronology.happenings.datings import ASSERTIONS, Datings
from tlink.chronology.happenings.particulars import Particulars
from tlink.chronology.happenings.restating import DENIALS, Restating
from tlink.chronology.happenings.signing import NEGATION
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import stem_of
from tlink.document.model import Status
from tlink.runtime.properties import cached_property

_COMPARED = 6


class _Group:
    """What a group's tellings say. `places` are the first few, and `written` is the latest day."""

    def __init__(self, telling: Telling, place: int) -> None:
        self.places, self.documents, self.written = [place], {telling.document}, telling.written
        self.statuses, self.is_denial = {telling.status}, False
        if telling.status in DENIALS:
            self.statuses = {Status.DENIED}
            self.is_denial = telling.status is Status.DENIED or NEGATION in telling.arguments
        self._first = telling
        self.datings = Datings(telling)
        self.lemmas = {telling.lemma}

    @cached_property
    def particulars(self) -> Particulars:
        """Most groups are kept apart by their dates, and never need these."""
        return Particulars(self._first)

    def absorb(self, other: "_Group") -> None:
        self.places = (self.places + other.places)[:_COMPARED]
        self.documents |= other.documents
        self.written = max(self.written, other.written)
        self.statuses |= other.statuses
        self.lemmas |= other.lemmas
        self.is_denial |= other.is_denial
        self.particulars.absorb(other.particulars)
        self.datings.absorb(other.datings)

    def denies(self, claim: "_Group") -> bool:
        """ "He has not been arrested" does not deny a later arrest."""
        dating = claim.datings.best
        return (
            self.is_denial
            and not set(map(stem_of, self.lemmas)).isdisjoint(map(stem_of, claim.lemmas))
            and not claim.statuses.isdisjoint(ASSERTIONS)
            and not (dating and self.written < dating.extent.first)
            and self.datings.agree(claim.datings)
        )


class Vetoes:
    """Follows the groups as they grow. Each public method is a `clustering.Join`."""

    def __init__(self, tellings: Mapping[int, Telling], habits: NDArray[np.bool_]) -> None:
        self._tellings, self._habits = tellings, habits
        self._restating = Restating(tellings)
        self._groups: dict[int, _Group] = {}

    def restating(self, kept: int, joining: int) -> bool:
        """Joins two groups that disagree in nothing, and say much the same."""
        one, other = self._group(kept), self._group(joining)
        is_agreed = _same_status(one, other) and one.datings.agree(other.datings)
        return is_agreed and self._restates(one, other) and self._join(one, other)

    def retelling(self, kept: int, joining: int) -> bool:
        """Joins other wordings to a widely told happening."""
        one, other = self._group(kept), self._group(joining)
        is_agreed = _is_widely_told(one, other) and _same_status(one, other)
        return is_agreed and one.datings.mostly_agree(other.datings) and self._join(one, other)

    def coinciding(self, kept: int, joining: int) -> bool:
        """As either of those, for groups of one day. That makes up for a lower chance."""
        one, other = self._group(kept), self._group(joining)
        if not one.datings.coincide(other.datings) or _both_are_widely_told(one, other):
            return False
        return self.retelling(kept, joining) or self.restating(kept, joining)

    def chorusing(self, kept: int, joining: int) -> bool:
        """Joins two groups of a `chorus`."""
        one, other = self._group(kept), self._group(joining)
        if _both_are_widely_told(one, other):
            return False
        is_agreed = _same_status(one, other) and one.datings.mostly_agree(other.datings)
        is_apart = one.particulars.are_elsewhere(other.particulars)
        return is_agreed and not is_apart and self._join(one, other)

    def taking_place(self, kept: int, joining: int) -> bool:
        """Joins the quake of "a quake struck" to its verb."""
        one, other = self._group(kept), self._group(joining)
        return _same_status(one, other) and self._join(one, other)

    def disputing(self, kept: int, joining: int) -> bool:
        """Joins two groups that give one happening other dates, or of which one denies it."""
        one, other = self._group(kept), self._group(joining)
        if not _same_status(one, other):
            is_disputed = one.denies(other) or other.denies(one)
        elif (is_disputed := one.datings.dispute(other.datings)) and _is_widely_told(one, other):
            return self._restates(one, other, over=0) and self._join(one, other)
        elif is_disputed and (self._habits[kept] or self._habits[joining]):
            return False
        is_alike = is_disputed and one.particulars.share_a_role(other.particulars)
        return is_alike and self._restates(one, other) and self._join(one, other)

    def _join(self, one: _Group, other: _Group) -> bool:
        if (
            not one.datings.can_be_compared(other.datings)
            or one.particulars.differ(other.particulars, _is_widely_told(one, other))
            or self._contrast(one, other)
        ):
            return False
        one.absorb(other)
        return True

    def _contrast(self, one: _Group, other: _Group) -> bool:
        """Among many wordings, some two are alike but for a word by chance."""
        verdicts = list(starmap(self._restating.contrast, product(one.places, other.places)))
        return 2 * sum(verdicts) >= len(verdicts) if _is_widely_told(one, other) else any(verdicts)

    def _restates(self, one: _Group, other: _Group, over: float = 0.5) -> bool:
        """Over half of the pairs must, or "the lease is amended" would join all its amendments."""
        verdicts = [self._restating.holds(*pair) for pair in product(one.places, other.places)]
        return sum(verdicts) > over * len(verdicts)

    def _group(self, place: int) -> _Group:
        if place not in self._groups:
            self._groups[place] = _Group(self._tellings[place], place)
        return self._groups[place]


def _same_status(one: _Group, other: _Group) -> bool:
    return not one.statuses.isdisjoint(other.statuses)


def _both_are_widely_told(one: _Group, other: _Group) -> bool:
    """Then so many of their pairs were scored that a low chance is no accident."""
    return min(len(one.documents), len(other.documents)) >= WIDELY_TOLD


def _is_widely_told(one: _Group, other: _Group) -> bool:
    return max(len(one.documents), len(other.documents)) >= WIDELY_TOLD
