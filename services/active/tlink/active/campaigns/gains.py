"""Scores a model's answers on the test set, and judges them against the starting model's."""

import math
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.active.campaigns.stored_pool import Labels
from tlink.protocols.campaigns import Gain, GainVerdict
from tlink.protocols.items import NONE, ItemSpan

# With fewer, even a clean sweep could be chance.
_FEWEST_CHANGES = 6
_RESAMPLES = 1000


class RoundScore(NamedTuple):
    """A model's score on the test set, and its gain over the starting model.

    `rare` is the accuracy on the items that lack the commonest label.
    """

    value: float
    gain: Gain
    rare: float | None = None


def score_choices(test: Labels, answers: Labels, at_start: Labels) -> RoundScore:
    """Scores by accuracy. A model cannot come out better by giving the commonest label more."""
    right, before = ([each.get(key) == test[key] for key in test] for each in (answers, at_start))
    ((commonest, _),) = Counter(test.values()).most_common(1)
    rare = [place for place, label in enumerate(test.values()) if label != commonest]
    rare_right, rare_before = [right[place] for place in rare], [before[place] for place in rare]
    gain = paired_gain(right, before)
    if gain.verdict is GainVerdict.BETTER and sum(rare_right) < max(1, sum(rare_before)):
        gain = replace(gain, verdict=GainVerdict.CANNOT_TELL)
    loses_rare = rare and paired_gain(rare_right, rare_before).verdict is GainVerdict.WORSE
    if gain.verdict is GainVerdict.CANNOT_TELL and loses_rare:
        gain = replace(gain, verdict=GainVerdict.WORSE)
    return RoundScore(sum(right) / len(right), gain, sum(rare_right) / len(rare) if rare else None)


def score_spans(test: Labels, answers: Labels, at_start: Labels) -> RoundScore:
    """Scores by F1, in which spans match if they overlap. The interval resamples the sentences."""
    counts = np.array(
        [[_matches(test[key], each.get(key, NONE)) for each in (answers, at_start)] for key in test]
    )
    now, before = _f1(counts.sum(axis=0))
    chance = np.random.default_rng(0)
    samples = [
        counts[chance.integers(len(test), size=len(test))].sum(axis=0) for _ in range(_RESAMPLES)
    ]
    scores = _f1(np.array(samples))
    low, high = map(float, np.quantile(scores[:, 0] - scores[:, 1], [0.025, 0.975]))
    changes = int((counts[:, 0] != counts[:, 1]).any(axis=1).sum())
    return RoundScore(
        float(now), Gain(float(now - before), low, high, _verdict(low, high, changes))
    )


def paired_gain(right: list[bool], right_at_start: list[bool]) -> Gain:
    """The gain in accuracy, with Bonett and Price's interval, which stays wide on a few pairs."""
    changes = [now - before for now, before in zip(right, right_at_start, strict=True)]
    won, lost, count = changes.count(1), changes.count(-1), len(changes) + 2
    centre = (won - lost) / count
    margin = 1.96 * math.sqrt(((won + lost + 2) / count - centre**2) / count)
    low, high = max(centre - margin, -1), min(centre + margin, 1)
    return Gain((won - lost) / len(changes), low, high, _verdict(low, high, won + lost))


def _verdict(low: float, high: float, changes: int) -> GainVerdict:
    if low <= 0 <= high or changes < _FEWEST_CHANGES:
        return GainVerdict.CANNOT_TELL
    return GainVerdict.BETTER if low > 0 else GainVerdict.WORSE


def _matches(right: str, given: str) -> tuple[int, int]:
    """How many spans of the two answers are paired off, and how many there are."""
    ours, theirs = (
        sorted(ItemSpan.from_label(label) for label in answer.split() if label != NONE)
        for answer in (right, given)
    )
    free = list(theirs)
    for span in ours:
        if match := next((s for s in free if s.start < span.end and span.start < s.end), None):
            free.remove(match)
    return 2 * (len(theirs) - len(free)), len(ours) + len(theirs)


def _f1(counts: NDArray[np.int64]) -> NDArray[np.float64]:
    """Of counts as `_matches` gives them, in the last axis. With no spans at all it is 1."""
    return np.where(counts[..., 1] > 0, counts[..., 0] / np.maximum(counts[..., 1], 1), 1.0)
