"""Lays out a campaign's learning curve: each round's score against the labels it learned."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tlink.protocols.campaigns import RoundStatus

LEFT, RIGHT, TOP, BOTTOM = 52, 400, 14, 170


class PlottedRound(NamedTuple):
    """A round's place in the drawing.

    `low` and `high` are the heights of the ends of the gain's interval, from the start.
    """

    round: RoundStatus
    x: float
    y: float
    low: float
    high: float


class Curve(NamedTuple):
    """A learning curve, laid out.

    `ticks` has the height of each score that is marked on the axis.
    """

    points: list[PlottedRound]
    ticks: dict[float, float]


def curve_of(rounds: Sequence[RoundStatus]) -> Curve | None:
    """Lays out the rounds' scores. None until there are two to join."""
    scored = [(each, each.accuracy) for each in rounds if each.accuracy is not None]
    if len(scored) < 2:
        return None
    start = scored[0][1]
    ranges = [
        (max(start + r.gain.low, 0), min(start + r.gain.high, 1)) if r.gain else (score, score)
        for r, score in scored
    ]
    shown = [*(score for _, score in scored), *(end for ends in ranges for end in ends)]
    lowest = min(math.floor(10 * min(shown)), 9)
    highest = max(math.ceil(10 * max(shown)), lowest + 1)
    most = max(1, *(each.labels for each, _ in scored))

    def height(score: float) -> float:
        return round(BOTTOM - (BOTTOM - TOP) * (10 * score - lowest) / (highest - lowest), 1)

    points = [
        PlottedRound(
            each, round(LEFT + (RIGHT - LEFT) * each.labels / most, 1), *map(height, (score, *ends))
        )
        for (each, score), ends in zip(scored, ranges, strict=True)
    ]
    tenths = range(lowest, highest + 1, 1 if highest - lowest < 6 else 2)
    return Curve(points, {tenth / 10: height(tenth / 10) for tenth in tenths})
