"""Chooses each event's period from the network's probabilities, and says how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.candidates import FAR, SLOTS, Candidates
from tlink.chronology.dating.period import DAY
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
    """Periods as arrays of one shape: their first and last seconds, and their axes."""

    firsts: Floats
    lasts: Floats
    axes: NDArray[np.int64]

    @classmethod
    def between(
        cls, candidates: Candidates, starts: NDArray[np.int64], ends: NDArray[np.int64]
    ) -> "Stretches":
        """The periods from these slots to those, with a row for each event."""
        events = np.arange(len(starts))[:, None]
        axes = np.maximum(candidates.axes[events, starts], candidates.axes[events, ends])
        return cls(candidates.firsts[events, starts], candidates.lasts[events, ends], axes)

    def compare(self, truths: "Stretches") -> tuple[NDArray[np.bool_], NDArray[np.bool_], Floats]:
        """For [event, period, truth]: whether the period can hold the truth, whether it is also
        exact enough to be of use, and the share of their joint length that the two have in common.
        """
        firsts, lasts = self.firsts[:, :, None], self.lasts[:, :, None]
        true_firsts, true_lasts = truths.firsts[:, None, :], truths.lasts[:, None, :]
        # People round a count of days: "a month later" may be 28 or 31.
        slack = (truths.axes == 1)[:, None, :] * 0.1 * np.abs(true_lasts)
        common = np.minimum(lasts, true_lasts) - np.maximum(firsts, true_firsts) + 1 + slack
        right = (common > 0) & (self.axes[:, :, None] == truths.axes[:, None, :])
        joint = np.maximum(lasts, true_lasts) - np.minimum(firsts, true_firsts) + 1
        length, true_length = lasts - firsts + 1, np.maximum(true_lasts - true_firsts + 1, 60)
        near = np.clip(true_length * (true_length < FAR / 2), DAY, 366 * DAY)
        same_start = (np.abs(firsts - true_firsts) <= near) & (firsts > -FAR)
        same_end = (np.abs(lasts - true_lasts) <= near) & (lasts < FAR)
        is_bound = (length > FAR / 2) | (true_length > FAR / 2)
        exact = np.where(
            is_bound, (same_start | same_end) & (true_length > DAY), length <= 2 * true_length
        )
        return right, right & exact, np.minimum(common / joint, 1) * (right & exact)


def choose(
    candidates: Candidates,
    chances: NDArray[np.float32],
    entry_chances: NDArray[np.float32],
    calibration: Sequence[float],
) -> list[Choice]:
    """For each event, the period that is most likely to be of use, among those that are sure.

    `chances` has a column for each pair of slots, and a last one for "none of these".
    """
    likeliest = np.argpartition(-chances[:, :-1], _LIKELIEST, axis=1)[:, :_LIKELIEST]
    events = np.arange(len(chances))[:, None]
    likeliest = likeliest[events, np.argsort(-chances[events, likeliest], axis=1, kind="stable")]
    weights = chances[events, likeliest].astype(np.float64)
    truths = Stretches.between(candidates, *np.divmod(likeliest, SLOTS))
    starts, ends, options = _options(candidates, likeliest, truths)

    right, useful, alike = (
        (each * weights[:, None, :]).sum(-1) for each in options.compare(truths)
    )
    unlisted = 1 - weights.sum(-1, keepdims=True) - chances[:, -1:]
    odds = [right + right * unlisted, entry_chances[:, None], chances[:, -1:]]
    signals = _signals(candidates, starts, ends, options, list(map(_logit, odds)))
    confidence = 1 / (1 + np.exp(-signals @ np.array(calibration)))
    worth = useful + 0.5 * alike + 0.5 * confidence
    # A narrow period that would be doubtful gives way to a wider one that is sure.
    worth += (confidence >= DEFAULT_CONFIDENCE) * (1 + (useful > _USEFUL))
    worth[~candidates.allowed[events, starts, ends]] = -1
    digits = [None] * (starts.shape[1] - len(_WIDENINGS)) + list(_WIDENINGS)
    return [
        Choice(
            anchors[starts[event, best]],
            anchors[ends[event, best]],
            digits[best],
            float(confidence[event, best]),
            signals[event, best],
        )
        for event, (anchors, best) in enumerate(
            zip(candidates.anchors, worth.argmax(1).tolist(), strict=True)
        )
    ]


def _signals(
    candidates: Candidates,
    starts: NDArray[np.int64],
    ends: NDArray[np.int64],
    options: Stretches,
    log_odds: list[Floats],
) -> Floats:
    """For [event, option], what its confidence is a weighted sum of, on the scale of log-odds."""
    events = np.arange(len(starts))[:, None]
    sureness = np.ones(candidates.rows.shape)
    for row, anchors in zip(sureness, candidates.anchors, strict=True):
        row[1 : len(anchors)] = [anchor.confidence for anchor in anchors if anchor]
    of_sides = [
        sides[events, starts] | sides[events, ends]
        for sides in (candidates.is_own, candidates.modifies, candidates.axes < 0)
    ]
    weakest = np.minimum(sureness[events, starts], sureness[events, ends])
    lengths = options.lasts - options.firsts + 1
    signals: list[ArrayLike] = [*log_odds, _logit(weakest), 1 - weakest, *of_sides]
    signals += [lengths < DAY, options.axes, options.axes * (lengths > 2 * DAY), 1.0]
    return np.stack(np.broadcast_arrays(*signals), -1)


def _options(
    candidates: Candidates, likeliest: NDArray[np.int64], truths: Stretches
) -> tuple[NDArray[np.int64], NDArray[np.int64], Stretches]:
    """The likeliest periods; the windows around the first two and three; and the first, widened."""
    starts, ends = np.divmod(likeliest, SLOTS)
    events = np.arange(len(starts))
    more_starts = [starts[events, truths.firsts[:, :count].argmin(1)] for count in (2, 3)]
    more_ends = [ends[events, truths.lasts[:, :count].argmax(1)] for count in (2, 3)]
    starts = np.column_stack([starts, *more_starts, *[starts[:, 0]] * len(_WIDENINGS)])
    ends = np.column_stack([ends, *more_ends, *[ends[:, 0]] * len(_WIDENINGS)])
    options = Stretches.between(candidates, starts, ends)
    first, last = truths.firsts[:, 0], truths.lasts[:, 0]
    in_calendar = (truths.axes[:, 0] == 0) & (first > 366_000 * DAY) & (last < FAR)
    for column, unit in enumerate(_WIDENINGS.values(), -len(_WIDENINGS)):
        days = (first[in_calendar] // DAY - _UNIX_DAY).astype("datetime64[D]")
        whole = days.astype(f"datetime64[{unit}]")
        low, high = (
            (edge.astype("datetime64[D]").astype(np.int64) + _UNIX_DAY) * DAY
            for edge in (whole, whole + 1)
        )
        holds = last[in_calendar] < high
        rows = events[in_calendar][holds]
        options.firsts[rows, column], options.lasts[rows, column] = low[holds], high[holds] - 1
    return starts, ends, options


def _logit(chances: NDArray[np.floating]) -> Floats:
    clipped = np.clip(chances, 0.005, 0.995).astype(np.float64)
    log_odds: Floats = np.log(clipped / (1 - clipped))
    return log_odds
