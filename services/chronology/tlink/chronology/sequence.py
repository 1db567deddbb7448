"""Orders the statements of one date by the links between their events."""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heappop, heappush

from tlink.document.model import Document, EventLink, Relation, Statement

_SURE = 0.6
"""A link this sure is hardly ever the wrong way round."""


def in_sequence(document: Document) -> list[Statement]:
    """The statements in text order, except that each waits for those of its date that precede it.

    "She resigned on Monday after losing a vote" gives the vote, and then the resignation.
    """
    statements, places = document.statements, {}
    for place, statement in enumerate(statements):
        for event in statement.events[:1] if statement.when else ():
            places[event] = place
    later, waiting = defaultdict(list), [0] * len(statements)
    for link, first, second in ordered_events(document):
        is_sure = link.confidence is None or link.confidence >= _SURE
        if is_sure and first in places and second in places:
            before, after = places[first], places[second]
            if _label(statements[before]) == _label(statements[after]):
                later[before].append(after)
                waiting[after] += 1
    ready, order = [place for place, count in enumerate(waiting) if not count], []
    while ready:
        order.append(heappop(ready))
        for place in later[order[-1]]:
            waiting[place] -= 1
            if not waiting[place]:
                heappush(ready, place)
    order += [place for place, count in enumerate(waiting) if count]  # a caller's own cycle
    return [statements[place] for place in order]


def ordered_events(document: Document) -> Iterator[tuple[EventLink, str, str]]:
    """Each link that orders two events, with the earlier's id and the later's."""
    for link in document.event_links:
        if link.relation is Relation.BEFORE:
            yield link, link.source, link.target
        elif link.relation is Relation.AFTER:
            yield link, link.target, link.source


def _label(statement: Statement) -> str | None:
    return statement.when.label if statement.when else None
