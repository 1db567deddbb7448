"""Turns flags and lengths of time into numbers that the network can read."""

import math

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.period import Period


def bits(flags: list[int], count: int) -> NDArray[np.float32]:
    """A row of zeros and ones for each number, from its lowest bit."""
    return (np.array(flags, np.int64)[:, None] >> np.arange(count) & 1).astype(np.float32)


def log_scale(seconds: float) -> float:
    """A signed length of time, squeezed so that a minute is near 0 and a century near 1.5."""
    return math.copysign(math.log1p(abs(seconds) / 60) / 12, seconds)


def gap(period: Period, other: Period | None) -> float:
    """How far a period lies after another, on the log scale. 0 if they touch or share no axis."""
    if other is None or other.is_relative != period.is_relative:
        return 0
    return log_scale(max(period.first - other.last, 0) + min(period.last - other.first, 0))
