"""Scores groups of mentions against a corpus's happenings, as the CoNLL-2012 scorer does."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import comb

import numpy as np
from numpy.typing import NDArray

Labels = Sequence[Hashable]
"""For each mention, the name of its group."""


def conll_f1(gold: Labels, ours: Labels) -> float:
    """The mean of the MUC, B³ and CEAF-e F1 scores. Groups of one count."""
    shared, golds, groups = Counter(zip(gold, ours, strict=True)), Counter(gold), Counter(ours)
    links = len(gold) - len(shared)
    muc = _f1(_share(links, len(gold) - len(groups)), _share(links, len(gold) - len(golds)))
    b_cubed = _f1(
        sum(count**2 / groups[our] for (_, our), count in shared.items()) / len(gold),
        sum(count**2 / golds[their] for (their, _), count in shared.items()) / len(gold),
    )
    aligned = _best_alignment(
        {(their, our): 2 * n / (golds[their] + groups[our]) for (their, our), n in shared.items()}
    )
    return (muc + b_cubed + _f1(aligned / len(groups), aligned / len(golds))) / 3


def pair_scores(gold: Labels, ours: Labels) -> tuple[float, float]:
    """The precision and the recall of the pairs of mentions that are in one group."""
    right = _pairs(list(zip(gold, ours, strict=True)))
    return _share(right, _pairs(ours)), _share(right, _pairs(gold))


def _best_alignment(likeness: dict[tuple[Hashable, Hashable], float]) -> float:
    """The most likeness that can be had by giving each group at most one of the other side's."""
    from scipy.sparse import coo_array, eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (_numbered([pair[side] for pair in likeness]) for side in (0, 1))
    # Every row must be matched, so each has a column of its own that stands for no partner.
    count = int(rows.max()) + 1
    gains = coo_array((1 + np.array(list(likeness.values())), (rows, columns)))
    graph = hstack([gains, eye_array(count)], format="csr")
    return float(graph[min_weight_full_bipartite_matching(graph, maximize=True)].sum()) - count


def _pairs(labels: Labels) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _f1(precision: float, recall: float) -> float:
    return _share(2 * precision * recall, precision + recall)


def _numbered(names: Labels) -> NDArray[np.int32]:
    """A number for each name, which is the same where the names are."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)
