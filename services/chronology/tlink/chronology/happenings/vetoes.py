"""What keeps two groups of tellings apart, however likely the scorer finds them.

A false merge hides a fact, and a duplicate does not.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from tlink.chronology.happenings.dates import CLOCK_SLACK, Extent
from tlink.chronology.happenings.particulars import Particulars
from tlink.chronology.happenings.restating import DENIALS, Restating
from tlink.chronology.happenings.tellings import Telling, Tellings
from tlink.document.model import Status
from tlink.english.lexicon import REPORTING

_ASSERTIONS = frozenset({Status.FACT, Status.ALLEGED})
_ROUTINE = REPORTING | frozenset("rise fall drop gain climb slip jump trade speak ask".split())
"""These are done again and again, so that another date is another happening."""
_WIDELY_TOLD = 3
"""A happening of so many documents is the story's own, which they tell in many wordings."""
_COMPARED = 4
_MOST_DATES = 16
_MONTH, _YEAR = 31, 366

Dated = dict[int, Telling]
"""The tellings that give one date: one for each document."""


@dataclass(slots=True)
class _Group:
    """What a group's tellings say. `places` are the first few, and `written` the latest day."""

    places: list[int]
    particulars: Particulars
    statuses: set[Status]
    documents: set[int]
    written: float
    dated: dict[Extent, Dated]
    unplaced: set[str]

    @property
    def is_widely_told(self) -> bool:
        return len(self.documents) >= _WIDELY_TOLD

    def absorb(self, other: "_Group") -> None:
        self.places = (self.places + other.places)[:_COMPARED]
        self.particulars.absorb(other.particulars)
        self.statuses |= other.statuses
        self.documents |= other.documents
        self.written = max(self.written, other.written)
        self.unplaced |= other.unplaced
        for extent, tellings in other.dated.items():
            own = self.dated.setdefault(extent, {})
            own |= {n: each for n, each in tellings.items() if each.is_claimed or n not in own}


class Vetoes:
    """Follows the groups as they grow. Each public method is a `clustering.Join`."""

    def __init__(self, tellings: Tellings) -> None:
        self._tellings, self._restating = tellings.items, Restating(tellings)
        self._groups: dict[int, _Group] = {}

    def restating(self, kept: int, joining: int) -> bool:
        """Joins two groups that disagree in nothing, and say much the same."""
        one, other = self._group(kept), self._group(joining)
        is_agreed = _same_status(one, other) and not any(_clashes(one, other))
        return is_agreed and self._restates(one, other) and _join(one, other)

    def retelling(self, kept: int, joining: int) -> bool:
        """Joins any wording to a widely told happening, even with a wrongly inferred date."""
        one, other = self._group(kept), self._group(joining)
        if not (one.is_widely_told or other.is_widely_told) or not _same_status(one, other):
            return False
        return all(_is_misdated(*clash) for clash in _clashes(one, other)) and _join(one, other)

    def disputing(self, kept: int, joining: int) -> bool:
        """Joins two groups that give one happening other dates, or of which one denies it."""
        one, other = self._group(kept), self._group(joining)
        clashes = list(_clashes(one, other))
        if _same_status(one, other):
            claims = [clash for clash in clashes if not _is_misdated(*clash)]
            is_disputed = bool(claims) and all(_are_rivals(*clash) for clash in claims)
            is_told = one.is_widely_told or other.is_widely_told
            return is_disputed and (is_told or self._restates(one, other)) and _join(one, other)
        is_denied = not clashes and (_denies(one, other) or _denies(other, one))
        return is_denied and self._restates(one, other) and _join(one, other)

    def _restates(self, one: _Group, other: _Group) -> bool:
        """More than half must, or "the agreement is amended" would join all its amendments."""
        verdicts = [self._restating.holds(*pair) for pair in product(one.places, other.places)]
        return 2 * sum(verdicts) > len(verdicts)

    def _group(self, place: int) -> _Group:
        if place not in self._groups:
            telling = self._tellings[place]
            self._groups[place] = _Group(
                [place],
                Particulars(telling),
                {Status.DENIED if telling.status in DENIALS else telling.status},
                {telling.document},
                telling.written,
                {telling.extent: {telling.document: telling}} if telling.extent else {},
                {telling.unplaced} if telling.unplaced else set(),
            )
        return self._groups[place]


def _join(one: _Group, other: _Group) -> bool:
    if not _times_fit(one, other) or one.particulars.differ(other.particulars):
        return False
    one.absorb(other)
    return True


def _same_status(one: _Group, other: _Group) -> bool:
    return not one.statuses.isdisjoint(other.statuses)


def _times_fit(one: _Group, other: _Group) -> bool:
    """Two stories' counts of days cannot be compared, nor "for a year" with a date."""
    extents = one.dated.keys() | other.dated.keys()
    if len(extents) > _MOST_DATES or len({extent.origin for extent in extents}) > 1:
        return False
    if one.unplaced and other.unplaced and not (one.dated or other.dated):
        return not one.unplaced.isdisjoint(other.unplaced)
    return all(
        not dated.dated or any(extent.fits(value) for extent in dated.dated)
        for dated, undated in ((one, other), (other, one))
        for value in undated.unplaced
    )


def _clashes(one: _Group, other: _Group) -> Iterator[tuple[Dated, Dated]]:
    """For each two dates that are not those of one happening, the tellings that give them."""
    for (extent, tellings), (rival, others) in product(one.dated.items(), other.dated.items()):
        if extent == rival or (extent in other.dated and rival in one.dated):
            continue  # the join brings no new disagreement
        both = tellings.keys() & others.keys()
        # One writer's "after April" and "after August" could both hold, but are two periods.
        are_two_periods = min(extent.days, rival.days) > _MONTH and any(
            tellings[number].is_claimed and others[number].is_claimed for number in both
        )
        if are_two_periods or extent.clashes(rival, 0 if both else CLOCK_SLACK):
            yield tellings, others


def _is_misdated(tellings: Dated, others: Dated) -> bool:
    """Whether one of two dates is only inferred, and several texts give the other."""
    few, many = sorted(
        sum(each.is_claimed for each in some.values()) for some in (tellings, others)
    )
    return (
        few == 0
        and many >= 2
        and not _is_earlier(tellings, others)
        and not _is_earlier(others, tellings)
    )


def _are_rivals(tellings: Dated, others: Dated) -> bool:
    """Whether two sources' dates are of one happening, and not of an act that was repeated."""
    one, other = (_extent(some) for some in (tellings, others))
    return (
        tellings.keys().isdisjoint(others)  # a document that gives both tells of two happenings
        and min(one.days, other.days) < _YEAR - 1
        and one.gap(other) <= _YEAR
        and not _is_earlier(tellings, others)
        and not _is_earlier(others, tellings)
        and all(any(map(_may_dispute, some.values())) for some in (tellings, others))
    )


def _may_dispute(telling: Telling) -> bool:
    return telling.is_claimed and telling.is_sure and telling.signature.lemma not in _ROUTINE


def _is_earlier(tellings: Dated, others: Dated) -> bool:
    """What was told as done before the other date had come is an earlier happening."""
    start, claimed = _extent(others).first, any(each.is_claimed for each in others.values())
    return claimed and any(
        each.status in _ASSERTIONS and each.written < start for each in tellings.values()
    )


def _extent(tellings: Dated) -> Extent:
    extent = next(iter(tellings.values())).extent
    assert extent is not None
    return extent


def _denies(denial: _Group, claim: _Group) -> bool:
    """ "He has not been arrested" does not deny a later arrest."""
    if denial.statuses != {Status.DENIED} or claim.statuses.isdisjoint(_ASSERTIONS):
        return False
    is_later = any(denial.written < extent.first for extent in claim.dated)
    return not is_later and denial.particulars.share_a_party(claim.particulars)
