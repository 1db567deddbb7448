"""Makes a document's links consistent: no cycle, and none against a date.

Links are taken from the surest down. One that contradicts those before it yields, and takes the
relation that they imply.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import inf
from typing import TypeVar

from tlink.chronology.ordering import seconds_of
from tlink.document.copying import copy_of
from tlink.document.model import DateLink, Document, EventLink, Link, Relation, When
from tlink.document.ranges import date_range, day_number
from tlink.document.spans import by_sentence

OneLink = TypeVar("OneLink", Link, DateLink, EventLink)

_SETTLED = 2.0
"""The strength of a link that dates settle: more than any confidence."""
_DISPUTED = 0.5
"""The most confidence that a link has once it has yielded."""
_NOON, _INSTANT = 0.5, 0.01


@dataclass(slots=True, eq=False)
class _Point:
    """An event or a time, which has a moment between `low` and `high`, counted in days.

    Those bounds include what the points `earlier` and `later` imply.
    """

    sentence: int
    low: float = -inf
    high: float = inf
    earlier: list["_Point"] = field(default_factory=list)
    later: list["_Point"] = field(default_factory=list)

    def narrow(self, low: float, high: float) -> None:
        """Passes new bounds on, as far as they tell anything new."""
        waiting = [self]
        while waiting:
            if (point := waiting.pop()).low < low:
                point.low = low
                waiting += point.later
        waiting = [self]
        while waiting:
            if (point := waiting.pop()).high > high:
                point.high = high
                waiting += point.earlier

    def precedes(self, other: "_Point") -> bool:
        """Only one link joins two sentences, so a cycle cannot leave its own."""
        if self.high < other.low:
            return True
        waiting, seen = [self], {self}
        while waiting:
            for point in waiting.pop().later:
                if point is other:
                    return True
                if point.sentence == other.sentence and point not in seen:
                    seen.add(point)
                    waiting.append(point)
        return False


def consistent_graph(document: Document) -> Document:
    """The dated document with links that agree with its events' `when`s and with each other.

    A dated event that the classifier never saw gains its link to the document's date.
    """
    graph = _Graph(document)
    claims = [*graph.to_the_date(), *graph.between_events(), *graph.to_times()]
    claims.sort(key=lambda claim: -claim.strength)
    for claim in claims:
        graph.admit(claim)
    for claim in claims:  # points that refer to each other would wait for the garbage collector
        claim.source.earlier.clear()
        claim.source.later.clear()
    changed = {id(claim.link): claim for claim in claims if claim.is_changed}

    def settled(links: list[OneLink]) -> list[OneLink]:
        return [
            _as_claimed(link, claim) if (claim := changed.get(id(link))) else link for link in links
        ]

    return replace(
        document,
        links=settled(document.links),
        date_links=settled(graph.date_links),
        event_links=settled(document.event_links),
    )


def order_of(first: When, second: When) -> Relation | None:
    """BEFORE or AFTER, if the two periods are sure to lie so."""
    if _ends_before(first, second):
        return Relation.BEFORE
    return Relation.AFTER if _ends_before(second, first) else None


@dataclass(slots=True)
class _Claim:
    """What a link is to say of two points. A `target` of None is the document's date."""

    link: Link | DateLink | EventLink
    source: _Point
    target: _Point | None
    relation: Relation
    confidence: float | None
    strength: float

    @property
    def is_changed(self) -> bool:
        return self.relation is not self.link.relation or self.confidence != self.link.confidence


class _Graph:
    """A document's events and times, with the order that the admitted links give them."""

    def __init__(self, document: Document) -> None:
        self._document, self._whens = document, {e.id: e.when for e in document.events if e.when}
        self._events = {
            event.id: _Point(number, *_bounds(event.when))
            for number, own in by_sentence(document.sentences, document.events).items()
            for event in own
        }
        day = document.date.isoformat() if document.date else None
        self._date = When("", day, day)
        self._now = document.date.toordinal() + _NOON if document.date else 0
        linked = {link.event for link in document.date_links}
        self.date_links = document.date_links + [
            DateLink(event, relation, when.confidence)
            for event, when in self._whens.items()
            if event not in linked and (relation := order_of(when, self._date))
        ]

    def to_the_date(self) -> Iterator[_Claim]:
        for link in self.date_links if self._document.date else ():
            claim = _claim(link, self._events[link.event], None)
            if when := self._whens.get(link.event):
                _settle(claim, order_of(when, self._date), when.confidence)
            yield claim

    def between_events(self) -> Iterator[_Claim]:
        for link in self._document.event_links:
            claim = _claim(link, self._events[link.source], self._events[link.target])
            first, second = self._whens.get(link.source), self._whens.get(link.target)
            if first and second:
                _settle(claim, order_of(first, second), first.confidence * second.confidence)
            yield claim

    def to_times(self) -> Iterator[_Claim]:
        """Only those that order their ends: what lasts may overlap times that lie far apart."""
        values = {time.id: time.value for time in self._document.times}
        points: dict[str, _Point] = {}
        for link in self._document.links:
            if link.relation in (Relation.BEFORE, Relation.AFTER):
                event = self._events[link.event]
                if link.time not in points:
                    days = date_range(values[link.time])
                    bounds = (days.first, days.last + 1 - _INSTANT) if days else (-inf, inf)
                    points[link.time] = _Point(event.sentence, *bounds)
                yield _claim(link, event, points[link.time])

    def admit(self, claim: _Claim) -> None:
        """Adds what the claim says, or else makes it yield."""
        source, target, relation = claim.source, claim.target, claim.relation
        if target is None:
            relation = self._place(source, relation)
        elif source.high < target.low or target.high < source.low:
            if relation.coarse is Relation.OVERLAP and claim.strength < _SETTLED:
                return  # either may last into the other's time
            relation = Relation.BEFORE if source.high < target.low else Relation.AFTER
        elif relation is Relation.BEFORE and target.precedes(source):
            relation = Relation.AFTER
        elif relation is Relation.AFTER and source.precedes(target):
            relation = Relation.BEFORE
        if relation is not claim.relation:
            left = 1 - claim.strength if claim.strength < 1 else _DISPUTED
            claim.relation, claim.confidence = relation, round(min(left, _DISPUTED), 4)
        if target and relation in (Relation.BEFORE, Relation.AFTER):
            first, second = (source, target) if relation is Relation.BEFORE else (target, source)
            first.later.append(second)
            second.earlier.append(first)
            second.narrow(first.low, inf)
            first.narrow(-inf, second.high)

    def _place(self, point: _Point, relation: Relation) -> Relation:
        """Puts the point where its relation to the date says, unless it must lie elsewhere."""
        now = self._now
        if point.high < now:
            return Relation.BEFORE
        if point.low > now:
            return Relation.AFTER
        if relation is Relation.BEFORE and point.low < now:
            point.narrow(-inf, now - _INSTANT)
        elif relation is Relation.AFTER and point.high > now:
            point.narrow(now + _INSTANT, inf)
        elif relation in (Relation.BEFORE, Relation.AFTER, Relation.OVERLAP):
            point.narrow(now, now)
            return Relation.OVERLAP
        return relation


def _claim(link: Link | DateLink | EventLink, source: _Point, target: _Point | None) -> _Claim:
    strength = 1.0 if link.confidence is None else link.confidence
    return _Claim(link, source, target, link.relation, link.confidence, strength)


def _as_claimed(link: OneLink, claim: _Claim) -> OneLink:
    link = copy_of(link)
    link.relation, link.confidence = claim.relation, claim.confidence
    return link


def _settle(claim: _Claim, relation: Relation | None, confidence: float) -> None:
    """Gives the claim the relation that dates imply, if they imply one."""
    if relation:
        agreeing = claim.strength if relation is claim.relation else 0
        claim.confidence = round(max(agreeing, confidence), 4)
        claim.relation, claim.strength = relation, _SETTLED


def _bounds(when: When | None) -> tuple[float, float]:
    low = day_number(when.start) if when and when.start else -inf
    return low, day_number(when.end) + 1 - _INSTANT if when and when.end else inf


def _ends_before(first: When, second: When) -> bool:
    if first.end and second.start:
        if first.end != second.start:
            return day_number(first.end) < day_number(second.start)
        if first.end_time and second.start_time and first.zone == second.zone:
            return seconds_of(first.end_time) < seconds_of(second.start_time)
    last = first.day if first.end_day is None else first.end_day
    is_one_story = first.origin == second.origin
    return is_one_story and last is not None and second.day is not None and last < second.day
