"""How sure one can be of a score: bootstrap intervals, and a paired test."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Interval = tuple[float, float]
Statistic = Callable[[NDArray[np.float64]], NDArray[np.float64]]

_RESAMPLES = 2000


class PairedTest(NamedTuple):
    """The first's mean less the second's, its 95% interval, and Student's two-sided p."""

    difference: float
    interval: Interval
    p: float


def bootstrap(counts: ArrayLike, statistic: Statistic) -> Interval:
    """The 95% interval of a statistic of the column sums, when the rows are drawn again.

    `statistic` is given a row of sums for each draw. The draws are seeded.
    """
    rows, repeats = np.unique(np.asarray(counts, float), axis=0, return_counts=True)
    shares, random = repeats / repeats.sum(), np.random.default_rng(0)
    draws = [
        random.multinomial(repeats.sum(), shares, 100) @ rows for _ in range(_RESAMPLES // 100)
    ]
    low, high = np.quantile(statistic(np.concatenate(draws)), [0.025, 0.975])
    return float(low), float(high)


def interval(values: ArrayLike) -> Interval:
    """The 95% interval of the mean, such as of an accuracy from what was right."""
    column = np.asarray(values, float)[:, None]
    return bootstrap(column, lambda sums: sums[:, 0] / len(column))


def paired_test(first: ArrayLike, second: ArrayLike) -> PairedTest:
    """Compares two systems' scores on the same items."""
    from scipy.special import stdtr

    differences = np.asarray(first, float) - np.asarray(second, float)
    count, mean = len(differences), float(differences.mean())
    if count < 2 or not differences.any():
        return PairedTest(mean, interval(differences), 1.0)
    error = differences.std(ddof=1) / np.sqrt(count)
    p = 2 * stdtr(count - 1, -abs(mean) / error) if error else 0.0
    return PairedTest(mean, interval(differences), float(p))
