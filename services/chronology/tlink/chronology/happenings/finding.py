"""Groups a collection's tellings by the happening that they tell."""

from collections.abc import Sequence

from tlink.chronology.happenings.clustering import Clusters
from tlink.chronology.happenings.scorer import Pair
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.vetoes import Vetoes

LIKELY = 0.33
"""The mean chance from which joining two groups is best for CoNLL F1."""
SURE = 0.5
"""The mean chance from which a timeline joins two groups."""
ON_ONE_DAY = 0.25
"""The same, for groups that are dated to the same day."""
DISPUTED = 0.55
"""The same, for groups that disagree."""


def likely_groups(tellings: Tellings, pairs: Sequence[Pair]) -> list[list[int]]:
    """The groups for which a false merge is no worse than a missed one."""
    clusters = Clusters(len(tellings.items), pairs)
    clusters.join(LIKELY)
    return clusters.groups()


def sure_groups(tellings: Tellings, pairs: Sequence[Pair]) -> list[list[int]]:
    """The groups that a timeline shows.

    Tellings that agree are joined first. So two documents that both tell of two payments give two
    entries, and no conflict.
    """
    clusters, vetoes = Clusters(len(tellings.items), pairs), Vetoes(tellings)
    clusters.join(SURE, vetoes.restating)
    clusters.join(SURE, vetoes.retelling)
    clusters.join(ON_ONE_DAY, vetoes.coinciding)
    clusters.join(DISPUTED, vetoes.disputing)
    return clusters.groups()
