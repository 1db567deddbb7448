"""Chooses each event's period from the network's probabilities, and says how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.candidates import SLOTS, Candidates
from tlink.chronology.dating.period import DAY
from tlink.chronology.dating.table import FAR
from tlink.protocols.chronology import DEFAULT_CONFIDENCE

_USEFUL = 0.1
"""A period with less chance than this of being exact enough is a last resort."""

_LIKELIEST = 10
_WIDENINGS = {10: "D", 7: "M", 4: "Y"}
"""The digits of an ISO date that a wider period keeps, with NumPy's name for that unit."""
_UNIX_DAY = 719_163
Floats = NDArray[np.float64]


@dataclass(slots=True)
class Choice:
    """A period from one anchor to another, with None for an open side.

    With `digits`, it is the whole day (10), month (7) or year (4) of its anchors. `signals` are
    what its `confidence` was calibrated from.
    """

    start: Anchor | None
    end: Anchor | None
    digits: int | None
    confidence: float
    signals: NDArray[np.float64] | None = None

    @property
    def anchor(self) -> Anchor | None:
        """The start or, if that is open, the end."""
        return self.start or self.end


@dataclass(slots=True)
class Stretches:
    """Periods as arrays of [period, event]: their first and last seconds, and their axes.

    The events come last because NumPy is slow along a short last axis.
    """

    firsts: Floats
    lasts: Floats
    axes: NDArray[np.int64]

    @classmethod
    def between(
        cls, candidates: Candidates, starts: NDArray[np.int64], ends: NDArray[np.int64]
    ) -> "Stretches":
        """The periods from these slots to those."""
        starts, ends = _in_all(starts), _in_all(ends)
        axes = np.maximum(candidates.axes.take(starts), candidates.axes.take(ends))
        return cls(candidates.firsts.take(starts), candidates.lasts.take(ends), axes)

    def compare(self, truths: "Stretches") -> tuple[NDArray[np.bool_], NDArray[np.bool_], Floats]:
        """For [period, truth, event]: whether the period can hold the truth, whether it is also
        exact enough to be of use, and the share of their joint length that the two have in common.
        """
        firsts, lasts = self.firsts[:, None], self.lasts[:, None]
        true_firsts, true_lasts = truths.firsts, truths.lasts
        # People round a count of days: "a month later" may be 28 or 31.
        slack = (truths.axes == 1) * 0.1 * np.abs(true_lasts)
        common = np.minimum(lasts, true_lasts) - np.maximum(firsts, true_firsts) + 1 + slack
        right = (common > 0) & (self.axes[:, None] == truths.axes)
        joint = np.maximum(lasts, true_lasts) - np.minimum(firsts, true_firsts) + 1
        length, true_length = lasts - firsts + 1, np.maximum(true_lasts - true_firsts + 1, 60)
        near = np.where(true_length < FAR / 2, true_length, 0).clip(DAY, 366 * DAY)
        same_start = (np.abs(firsts - true_firsts) <= near) & (firsts > -FAR)
        same_end = (np.abs(lasts - true_lasts) <= near) & (lasts < FAR)
        is_bound = (length > FAR / 2) | (true_length > FAR / 2)
        exact = np.where(
            is_bound, (same_start | same_end) & (true_length > DAY), length <= 2 * true_length
        )
        useful = right & exact
        return right, useful, np.minimum(common / joint, 1) * useful


def choose(
    candidates: Candidates,
    chances: NDArray[np.float32],
    entry_chances: NDArray[np.float32],
    calibration: Sequence[float],
) -> list[Choice]:
    """For each event, the period that is most likely to be of use, among those that are sure.

    `chances` has a column for each pair of slots, and a last one for "none of these".
    """
    events = np.arange(len(chances))
    likeliest = np.argpartition(-chances[:, :-1], _LIKELIEST, axis=1)[:, :_LIKELIEST].T
    likeliest = likeliest[np.argsort(-chances[events, likeliest], axis=0, kind="stable"), events]
    weights, of_none = chances[events, likeliest].astype(np.float64), chances[:, -1]
    pairs = np.divmod(likeliest, SLOTS)
    truths = Stretches.between(candidates, *pairs)
    starts, ends, options, holds = _options(candidates, *pairs, truths)

    right, useful, alike = ((each * weights).sum(1) for each in options.compare(truths))
    unlisted = 1 - weights.sum(0) - of_none
    odds = [right + right * unlisted, entry_chances, of_none]
    signals = _signals(candidates, starts, ends, options, list(map(_logit, odds)))
    confidence = 1 / (1 + np.exp(-np.einsum("s,soe->oe", calibration, signals)))
    worth = useful + 0.5 * alike + 0.5 * confidence
    # A narrow period that would be doubtful gives way to a wider one that is sure.
    worth += (confidence >= DEFAULT_CONFIDENCE) * (1 + (useful > _USEFUL))
    worth[~candidates.allowed[events, starts, ends]] = -1
    worth[-len(_WIDENINGS) :][~holds] = -1
    best = worth.round(13).argmax(0)  # of equal options the first, whatever their rounding errors
    digits = [None] * (len(starts) - len(_WIDENINGS)) + list(_WIDENINGS)
    chosen = zip(
        candidates.anchors,
        *(each[best, events].tolist() for each in (starts, ends, confidence)),
        best.tolist(),
        signals[:, best, events].T,
        strict=True,
    )
    return [
        Choice(anchors[start], anchors[end], digits[option], sureness, own_signals)
        for anchors, start, end, sureness, option, own_signals in chosen
    ]


def _in_all(slots: NDArray[np.int64]) -> NDArray[np.int64]:
    """From each event's slots, to their places in a flattened array of [event, slot]."""
    return slots + np.arange(slots.shape[1]) * SLOTS


def _signals(
    candidates: Candidates,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    options: Stretches,
    log_odds: list[Floats],
) -> Floats:
    """For [signal, option, event], what its confidence is a weighted sum of, as log-odds."""
    starts, ends = _in_all(starts), _in_all(ends)
    of_sides = [
        sides.take(starts) | sides.take(ends)
        for sides in (candidates.is_own, candidates.modifies, candidates.axes < 0)
    ]
    weakest = np.minimum(candidates.confidences.take(starts), candidates.confidences.take(ends))
    lengths = options.lasts - options.firsts + 1
    signals: list[ArrayLike] = [*log_odds, _logit(weakest), 1 - weakest, *of_sides]
    signals += [lengths < DAY, options.axes, options.axes * (lengths > 2 * DAY), 1.0]
    stacked = np.empty((len(signals), *starts.shape))
    for row, signal in enumerate(signals):
        stacked[row] = signal
    return stacked


def _options(
    candidates: Candidates, starts: NDArray[np.int64], ends: NDArray[np.int64], truths: Stretches
) -> tuple[NDArray[np.int64], NDArray[np.int64], Stretches, NDArray[np.bool_]]:
    """The likeliest periods; the windows around the first two and three; and the first, widened.

    Also says for each widening whether it holds the period, as no day holds "1948".
    """
    events = np.arange(starts.shape[1])
    earliest = [truths.firsts[:count].argmin(0) for count in (2, 3)]
    latest = [truths.lasts[:count].argmax(0) for count in (2, 3)]
    again = [0] * len(_WIDENINGS)
    starts = np.concatenate([starts, starts[earliest, events], starts[again]])
    ends = np.concatenate([ends, ends[latest, events], ends[again]])
    options = Stretches.between(candidates, starts, ends)

    first, last = truths.firsts[0], truths.lasts[0]
    days = (first // DAY - _UNIX_DAY).astype("datetime64[D]")
    wholes = [days.astype(f"datetime64[{unit}]") for unit in _WIDENINGS.values()]
    edges = np.array([wholes, [whole + 1 for whole in wholes]], "datetime64[D]")
    low, high = (edges.astype(np.int64) + _UNIX_DAY) * DAY
    holds = (truths.axes[0] == 0) & (first > 366_000 * DAY) & (last < high)
    options.firsts[-len(_WIDENINGS) :], options.lasts[-len(_WIDENINGS) :] = low, high - 1
    return starts, ends, options, holds


def _logit(chances: NDArray[np.floating]) -> Floats:
    clipped = chances.clip(0.005, 0.995).astype(np.float64)
    log_odds: Floats = np.log(clipped / (1 - clipped))
    return log_odds
