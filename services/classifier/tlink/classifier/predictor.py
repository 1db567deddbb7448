"""Predicts and explains the links of one kind. It imports nothing heavier than NumPy."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.examples import Example
from tlink.classifier.kernels.base import Floats, Views, blocks_of
from tlink.classifier.pairing import AnyPair, link_of
from tlink.classifier.parts import LinkPart, reporting_damage
from tlink.document.links import AnyLink
from tlink.protocols.classifier import Explanation, Influence
from tlink.runtime.stopping import checkpoint


class Predictor:
    """A model's part, with its support vectors folded for speed."""

    def __init__(self, part: LinkPart) -> None:
        self.kernel, self.relations, self._part = part.kernel, part.relations, part
        self._support = np.flatnonzero(part.coefficients.any(1))
        views = part.views
        with reporting_damage(part.source):
            support = [views[row] for row in self._support]
            self._score = self.kernel.scorer(support, part.coefficients[self._support])

    def probabilities(self, views: Sequence[Views]) -> Floats:
        """A row for each view, and a column for each of `relations`."""
        logits = np.empty((len(views), len(self.relations)))
        for block in blocks_of(len(views)):
            checkpoint()
            logits[block] = self._score(views[block]) + self._part.intercept
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def links(self, pairs: Sequence[AnyPair], probabilities: Floats) -> Iterator[AnyLink]:
        """Each pair's likeliest relation."""
        best, confidences = probabilities.argmax(1).tolist(), probabilities.max(1).round(4).tolist()
        return map(link_of, pairs, map(self.relations.__getitem__, best), confidences)

    def explanations(
        self, pairs: Sequence[AnyPair], views: Sequence[Views], count: int
    ) -> Iterator[Explanation]:
        """Each pair's link, with the `count` examples that weighed most for it."""
        examples = [self._part.examples[row] for row in self._support]
        coefficients = self._part.coefficients[self._support]
        most = sum(term.weight for term in self.kernel.terms)
        for block in blocks_of(len(pairs)):
            probabilities = self.probabilities(views[block])
            links = self.links(pairs[block], probabilities)
            rows = self.kernel.prepare(views[block])
            entries = np.hstack([self.kernel.matrix(rows, part) for part in self._support_blocks])
            rankings = np.argsort(-probabilities, kind="stable")
            for link, row, (best, second, *_) in zip(links, entries, rankings, strict=True):
                pulls = row * (coefficients[:, best] - coefficients[:, second])
                influences = [
                    _influence(examples[place], row[place] / most, pulls[place])
                    for place in _largest(pulls, count)
                ]
                yield Explanation(link, self.relations[second], influences)

    @cached_property
    def _support_blocks(self) -> list[list[Any]]:
        views = [self._part.views[row] for row in self._support]
        return [self.kernel.prepare(views[block]) for block in blocks_of(len(views))]


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    """Their places, without sorting the rest. Of equal values, the earlier comes first."""
    count = min(count, len(values))
    places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def _influence(e: Example, similarity: float, contribution: float) -> Influence:
    figures = round(float(similarity), 4), round(float(contribution), 4)
    return Influence(e.document, e.event, e.time, e.sentence, e.relation, *figures)
