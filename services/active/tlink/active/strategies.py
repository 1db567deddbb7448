"""Ways to choose the pairs worth labelling. Selection and simulation both use these."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tlink.runtime.errors import InputError

FAR = "far"
"""Ends the structure of a pair whose path is too long to have look-alikes."""

# Exponents, chosen in simulation. With them a structure's share of the picks grows with its size,
# but more slowly, so that rare structures still get some.
_COMMON_STRUCTURE = 0.15
_REPEATED_STRUCTURE = 0.25
_REPEATED_DOCUMENT = 0.1


@dataclass(frozen=True, slots=True)
class Strategy:
    """Which pairs may be picked, and in what order.

    With `assumes_level_0`, a model that has no examples to start from should take the Level-0
    pairs that nobody labelled as OVERLAP.
    """

    name: str
    description: str
    skips_level_0: bool = False
    uses_uncertainty: bool = False
    assumes_level_0: bool = False

    def allows(self, level: int) -> bool:
        return level > 0 or not self.skips_level_0

    def rank(
        self, scores: Sequence[float], structures: Sequence[str], documents: Sequence[str]
    ) -> list[int]:
        """The candidates' indices, best first. A score is an uncertainty, or else a random draw.

        Uncertainty alone picks oddities, and look-alikes of which one would do. So a score counts
        for more if its structure is common, and for less with each better pair of its structure or
        its document.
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
            worth[index] = (
                scores[index]
                * (1 if structure.endswith(FAR) else sizes[structure]) ** _COMMON_STRUCTURE
                / of_structure[structure] ** _REPEATED_STRUCTURE
                / of_document[document] ** _REPEATED_DOCUMENT
            )
        return sorted(order, key=lambda index: -worth[index])


STRATEGIES = {
    strategy.name: strategy
    for strategy in (
        Strategy(
            "default",
            "the most uncertain pairs above Level 0",
            skips_level_0=True,
            uses_uncertainty=True,
            assumes_level_0=True,
        ),
        Strategy("no-level-0", "pairs above Level 0 at random (Ng & Kan)", skips_level_0=True),
        Strategy("uncertainty", "the most uncertain pairs of any Level", uses_uncertainty=True),
        Strategy("random", "pairs of any Level at random"),
    )
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise InputError(f"there is no strategy {name[:40]!r}: choose from {', '.join(STRATEGIES)}")
    return STRATEGIES[name]
