"""Precision, recall and F1 against experts at every threshold (Inel and Aroyo's Table 5)."""

from collections.abc import Iterable

import numpy as np

from tlink.crowd.votes import Flags, Floats
from tlink.protocols.scores import ROUNDING, THRESHOLDS, ThresholdPoint


def sweep(scores: Floats, expert: Flags) -> list[ThresholdPoint]:
    """Compares scores with the experts' verdicts at every threshold.

    `scores` and `expert` describe the same labels, pooled over units.
    """
    return [at_threshold(scores, expert, threshold) for threshold in THRESHOLDS]


def at_threshold(scores: Floats, expert: Flags, threshold: float) -> ThresholdPoint:
    """Compares the labels that score at least `threshold` with the experts'."""
    accepted = scores >= threshold - ROUNDING
    tp = int(np.count_nonzero(accepted & expert))
    fp, fn = int(np.count_nonzero(accepted)) - tp, int(np.count_nonzero(expert)) - tp
    precision, recall = tp / max(tp + fp, 1), tp / max(tp + fn, 1)
    f1 = 2 * tp / max(2 * tp + fp + fn, 1)
    return ThresholdPoint(threshold, tp, fp, fn, len(scores) - tp - fp - fn, precision, recall, f1)


def best_point(points: Iterable[ThresholdPoint]) -> ThresholdPoint:
    """The best F1, at the lowest threshold that gives it."""
    return max(points, key=lambda point: point.f1)
