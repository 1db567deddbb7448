"""The choice of a period, from probabilities that are made up, so that no model is involved."""

import numpy as np
import pytest

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.candidates import SLOTS, Candidates
from tlink.chronology.dating.choice import choose
from tlink.chronology.dating.constraints import possible_periods
from tlink.chronology.dating.period import period_of, widened
from tlink.chronology.dating.scales import renumbered
from tlink.chronology.dating.table import AnchorTable

VALUES = ("1948", "1950-09", *(f"1950-03-{day:02}" for day in range(2, 30, 5)))
ANCHORS = [Anchor(period_of(value), row) for row, value in enumerate(VALUES, 1)]
BY_ITS_CHANCE_ALONE = (1.0, *[0.0] * 11)


def choices(chances):
    """`chances[event, start, end]` is for the slots of an open side and then of `VALUES`."""
    table, events = AnchorTable(ANCHORS), len(chances)
    numbers = np.zeros((events, SLOTS), np.int64)
    numbers[:, : len(VALUES) + 1] = np.arange(len(VALUES) + 1)
    places = table.firsts[numbers], table.lasts[numbers], table.axes[numbers]
    allowed = possible_periods(*places, (numbers > 0) | (np.arange(SLOTS) == 0))
    nowhere = np.zeros(numbers.shape, np.bool_)
    candidates = Candidates(
        *([[None, *ANCHORS]] * events, None, None, *places, allowed, None),
        confidences=table.confidences[numbers],
        ties=None,
        voices=None,
        is_own=nowhere,
        modifies=nowhere,
    )
    odds = np.column_stack([(chances * allowed).reshape(events, -1), np.zeros(events)])
    odds = (odds / odds.sum(1, keepdims=True)).astype(np.float32)
    return choose(candidates, odds, np.ones(events, np.float32), BY_ITS_CHANCE_ALONE)


def test_a_sure_year_is_not_narrowed_to_its_first_day():
    chances = np.zeros((1, SLOTS, SLOTS))
    chances[0, 1, 1] = 1
    (choice,) = choices(chances)
    assert (choice.start, choice.end, choice.digits) == (ANCHORS[0], ANCHORS[0], None)


def test_a_widened_period_holds_its_anchors():
    chosen = choices(np.random.default_rng(0).random((2000, SLOTS, 1)) ** 4 * np.eye(SLOTS))
    wider = [choice for choice in chosen if choice.digits]
    assert wider
    for choice in wider:
        assert choice.end.period.last <= widened(choice.start.period, choice.digits).last


@pytest.mark.parametrize("seed", range(3))
def test_renumbering_agrees_with_numpy(seed):
    numbers = np.random.default_rng(seed).integers(0, 90, (4, SLOTS))
    for ours, theirs in zip(
        renumbered(numbers), np.unique(numbers, return_inverse=True), strict=True
    ):
        assert ours.tolist() == theirs.tolist()
