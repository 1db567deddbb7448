"""Scores groups of mentions against a corpus's happenings, as the CoNLL-2012 scorer does."""

from collections import Counter
from collections.abc import Hashable, Sequence
from math import comb

import numpy as np
from scipy.optimize import linear_sum_assignment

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
    rows, columns = ({name: n for n, name in enumerate(names)} for names in (golds, groups))
    likeness = np.zeros((len(rows), len(columns)))
    for (their, our), count in shared.items():
        likeness[rows[their], columns[our]] = 2 * count / (golds[their] + groups[our])
    aligned = float(likeness[linear_sum_assignment(likeness, maximize=True)].sum())
    return (muc + b_cubed + _f1(aligned / len(groups), aligned / len(golds))) / 3


def pair_scores(gold: Labels, ours: Labels) -> tuple[float, float]:
    """The precision and the recall of the pairs of mentions that are in one group."""
    right = _pairs(list(zip(gold, ours, strict=True)))
    return _share(right, _pairs(ours)), _share(right, _pairs(gold))


def _pairs(labels: Labels) -> int:
    return sum(comb(count, 2) for count in Counter(labels).values())


def _share(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def _f1(precision: float, recall: float) -> float:
    return _share(2 * precision * recall, precision + recall)
