"""Ways to choose the pairs worth labelling. Selection and simulation both use these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from tlink.runtime.errors import InputError

FAR = "far"
"""Ends the structure of a pair whose path is too long to have look-alikes."""

# Exponents, chosen in simulation.
_STRUCTURE = 0.15
_DOCUMENT = 0.1


@dataclass(frozen=True, slots=True)
class Strategy:
    """Which pairs may be picked, and in what order."""

    name: str
    description: str
    skips_level_0: bool = False
    uses_uncertainty: bool = False

    def allows(self, level: int) -> bool:
        return level > 0 or not self.skips_level_0

    def score(self, uncertainty: float, draw: float) -> float:
        """`draw` is uniform on [0, 1). With none of it, a young model does worse than random."""
        return uncertainty * sqrt(draw) if self.uses_uncertainty else draw

    def rank(
        self, scores: Sequence[float], structures: Sequence[str], documents: Sequence[str]
    ) -> list[int]:
        """The candidates' indices, best first.

        Uncertainty alone picks oddities, and look-alikes of which one would do. So each structure
        gets picks in rough proportion to its size, and a document's further pairs count for less.
        """
        order = sorted(range(len(scores)), key=lambda index: -scores[index])
        if not self.uses_uncertainty:
            return order
        sizes = Counter(structures)
        of_structure: Counter[str] = Counter()
        of_document: Counter[str] = Counter()
        worth = {}
        for index in order:
            structure, document = structures[index], documents[index]
            of_structure[structure] += 1
            of_document[document] += 1
            size = 1 if structure.endswith(FAR) else sizes[structure]
            worth[index] = (
                scores[index]
                * (size / of_structure[structure]) ** _STRUCTURE
                / of_document[document] ** _DOCUMENT
            )
        return sorted(order, key=lambda index: -worth[index])


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy(
            "default",
            "uncertain pairs above Level 0",
            skips_level_0=True,
            uses_uncertainty=True,
        ),
        Strategy("no-level-0", "pairs above Level 0 at random (Ng & Kan)", skips_level_0=True),
        Strategy("uncertainty", "uncertain pairs of any Level", uses_uncertainty=True),
        Strategy("random", "pairs of any Level at random"),
    )
}


def strategy_named(name: str) -> Strategy:
    """The strategy of this name, or an error that lists the names."""
    if name not in STRATEGIES:
        raise InputError(f"there is no strategy {name[:40]!r}: choose from {', '.join(STRATEGIES)}")
    return STRATEGIES[name]
