"""TempEval-3's temporal awareness (UzZaman & Allen 2011), which scores a whole graph of links.

Precision is the share of a system's links that follow from the answers, and recall the share of
the answers that follow from the system's. A link that follows from earlier ones of its own file
is not counted.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.evaluation.intervals import Interval, bootstrap
from tlink.classifier.evaluation.mentions import Compared, matches
from tlink.document import Document
from tlink.document.model import DOCUMENT_DATE, TimeMLLink
from tlink.formats.relations import standard_name
from tlink.formats.timeml_writer import timeml_links

# What "x NAME y" says of the intervals' ends. A small letter is a start, and a capital an end.
_MEANINGS = {
    "BEFORE": "X<y",
    "IBEFORE": "X=y",
    "IS_INCLUDED": "y<x X<Y",
    "BEGINS": "x=y X<Y",
    "ENDS": "y<x X=Y",
    **dict.fromkeys(("SIMULTANEOUS", "IDENTITY", "DURING"), "x=y X=Y"),
}

Order = tuple[int, int, bool]
"""One point is no later than another, or if the flag is set, earlier."""


@dataclass(frozen=True)
class AwarenessScores:
    """The scores of a whole graph.

    `count` is the number of answers that do not follow from others.
    """

    count: int
    precision: float
    recall: float
    f1: float
    f1_interval: Interval


def score_awareness(documents: Compared) -> AwarenessScores | None:
    """Scores the links that tlink would write for the raw text against each document's own."""
    tallies = [
        tally(gold.tlinks, _renamed(timeml_links(found), gold, found))
        for gold, found in documents
        if gold.tlinks
    ]
    verified, given, recalled, expected = np.sum(tallies or [(0, 0, 0, 0)], 0).tolist()
    if not expected:
        return None
    f1 = float(_f1(np.array([[verified, given, recalled, expected]]))[0])
    precision = verified / max(given, 1)
    return AwarenessScores(expected, precision, recalled / expected, f1, bootstrap(tallies, _f1))


def tally(answers: Sequence[TimeMLLink], links: Sequence[TimeMLLink]) -> tuple[int, int, int, int]:
    """Counts the links that the answers verify, and those that count; then the reverse."""
    gold, system = _Closure(answers), _Closure(links)
    verified, recalled = map(gold.verifies, system.counted), map(system.verifies, gold.counted)
    return sum(verified), len(system.counted), sum(recalled), len(gold.counted)


class _Closure:
    """All that follows from some links. One that contradicts earlier ones proves only itself."""

    def __init__(self, links: Iterable[TimeMLLink]) -> None:
        self._starts: dict[str, int] = {}
        # For each point, the bits of those that are no earlier than it, and of those later.
        self._from: list[int] = []
        self._after: list[int] = []
        self._stated: set[frozenset[Order]] = set()
        self.counted: list[TimeMLLink] = []
        for link in links:
            if (orders := self._orders(link)) and not self.verifies(link):
                self.counted.append(link)
                self._stated.add(orders)
                if not any(self._holds((q, p, not strict)) for p, q, strict in orders):
                    for order in orders:
                        self._add(*order)

    def verifies(self, link: TimeMLLink) -> bool:
        orders = self._orders(link)
        return orders in self._stated or all(map(self._holds, orders))

    def _holds(self, order: Order) -> bool:
        earlier, later, strict = order
        return bool((self._after if strict else self._from)[earlier] >> later & 1)

    def _add(self, earlier: int, later: int, strict: bool) -> None:
        onward, beyond = self._from[later], self._after[later]
        for point, reach in enumerate(self._from):
            if reach >> earlier & 1:
                self._from[point] |= onward
                is_strict = strict or self._after[point] >> earlier & 1
                self._after[point] |= onward if is_strict else beyond

    def _orders(self, link: TimeMLLink) -> frozenset[Order]:
        """Empty for a relation that says nothing, such as VAGUE."""
        x, y, name = self._start(link.source), self._start(link.target), link.relation
        if name not in _MEANINGS:
            x, y, name = y, x, standard_name(name, inverse=True)
        points, orders = {"x": x, "X": x + 1, "y": y, "Y": y + 1}, set()
        for first, sign, second in map(tuple, _MEANINGS.get(name, "").split()):
            orders.add((points[first], points[second], sign == "<"))
            if sign == "=":
                orders.add((points[second], points[first], False))
        return frozenset(orders)

    def _start(self, mention: str) -> int:
        """The point at which it starts. It ends at the next."""
        if mention not in self._starts:
            start = self._starts[mention] = len(self._from)
            self._from += [0b11 << start, 0b10 << start]
            self._after += [0b10 << start, 0]
        return self._starts[mention]


def _renamed(links: Iterable[TimeMLLink], gold: Document, found: Document) -> list[TimeMLLink]:
    """With the answers' ids for the mentions that overlap theirs, and new ids for the rest."""
    names = {ours.id: theirs.id for theirs, ours in matches(gold.events, found.events)}
    names |= {ours.id: theirs.id for theirs, ours in matches(gold.times, found.times)}
    names[DOCUMENT_DATE] = DOCUMENT_DATE

    def name(mention: str) -> str:
        return names.get(mention, f"found {mention}")

    return [TimeMLLink(name(link.source), link.relation, name(link.target)) for link in links]


def _f1(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    precision, recall = (sums[:, 0::2] / np.maximum(sums[:, 1::2], 1)).T
    return np.asarray(2 * precision * recall / np.maximum(precision + recall, 1e-12))
