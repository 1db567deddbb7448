"""Turns flags and lengths of time into numbers that the network can read."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tlink.chronology.dating.period import Period


def bits(flags: ArrayLike, count: int) -> NDArray[np.uint8]:
    """A row of zeros and ones for each number, from its lowest bit."""
    octets = np.asarray(flags, "<u4")[..., None].view(np.uint8)
    return np.unpackbits(octets, -1, count, "little")


def renumbered(numbers: NDArray[np.int64]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The distinct numbers in order, and each one's place among them: a quicker `np.unique`."""
    is_used = np.bincount(numbers.ravel()) > 0
    return np.flatnonzero(is_used), (is_used.cumsum() - 1)[numbers]


def log_scale(seconds: float) -> float:
    """A signed length of time, squeezed so that a minute is near 0 and a century near 1.5."""
    return math.copysign(math.log1p(abs(seconds) / 60) / 12, seconds)


def gap(period: Period, other: Period | None) -> float:
    """How far a period lies after another, on the log scale. 0 if they touch or share no axis."""
    if other is None or other.is_relative != period.is_relative:
        return 0
    if period.first > other.last:
        return log_scale(period.first - other.last)
    return log_scale(period.last - other.first) if period.last < other.first else 0
