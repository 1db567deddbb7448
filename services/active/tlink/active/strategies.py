"""Ways to choose the pairs worth labelling. Selection and simulation both use these."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from math import log2

from tlink.runtime.errors import InputError

# How far each doubling of better candidates of the same structure, or document, lowers a score.
_STRUCTURE_PENALTY = 0.1
_DOCUMENT_PENALTY = 0.1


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
        self, scores: Sequence[float], structures: Sequence[Hashable], documents: Sequence[Hashable]
    ) -> list[int]:
        """The candidates' indices, best first. A score is an uncertainty, or else a random draw.

        Uncertain pairs come in look-alike groups, and one label teaches much of what its group
        would. So a pair's score counts for less with each better pair of its structure or document.
        """
        order = sorted(range(len(scores)), key=lambda index: -scores[index])
        if not self.uses_uncertainty:
            return order
        of_structure: Counter[Hashable] = Counter()
        of_document: Counter[Hashable] = Counter()
        worth = {}
        for index in order:
            of_structure[structures[index]] += 1
            of_document[documents[index]] += 1
            worth[index] = scores[index] / (
                1
                + _STRUCTURE_PENALTY * log2(of_structure[structures[index]])
                + _DOCUMENT_PENALTY * log2(of_document[documents[index]])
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
