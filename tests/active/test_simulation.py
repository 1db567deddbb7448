import numpy as np
import pytest

from tlink.active.simulation import SimulatedPair, Split, folds_by_document, simulate
from tlink.active.strategies import STRATEGIES
from tlink.document import Relation
from tlink.runtime.errors import InputError

# Nine tenths of the pairs are of one easy structure. Each other structure has to be seen once.
EXAMPLES = [
    SimulatedPair(f"d{n // 4}", 1, f"rare{n // 10 % 8}", Relation.BEFORE)
    if n % 10 == 0
    else SimulatedPair(f"d{n // 4}", n % 2, "easy", Relation.OVERLAP_OR_AFTER)
    for n in range(400)
]


class Memoriser:
    """Is sure of the structures that it was taught, guesses AFTER for others, and keeps a log."""

    def __init__(self):
        self.calls = []

    def probabilities(self, train_rows, relations, rows):
        self.calls.append(list(train_rows))
        known = {EXAMPLES[row].structure: r for row, r in zip(train_rows, relations, strict=True)}
        result = np.zeros((len(rows), len(Relation)))
        for place, row in enumerate(rows):
            relation = known.get(EXAMPLES[row].structure, Relation.AFTER)
            result[place, list(Relation).index(relation)] = 0.4 if relation == "AFTER" else 1
        return result


def run(names, learner=None, splits=lambda seed: folds_by_document(EXAMPLES, 4, seed), seeds=3):
    strategies = [STRATEGIES[name] for name in names]
    return simulate(EXAMPLES, learner or Memoriser(), strategies, splits, seeds)


def test_uncertainty_needs_fewer_labels_than_random():
    result = run(STRATEGIES)
    assert (result.full.labels, result.full.accuracy, result.tested) == (300, 1, 400)
    assert result.needed["default"] <= 0.15 < result.needed["random"]
    assert result.curves["random"][-1] == result.full
    assert result.curves["no-level-0"][0] == result.curves["random"][0]
    middle = result.curves["random"][2]
    assert middle.low < middle.accuracy < middle.high


def test_a_curve_ends_when_its_pairs_run_out():
    result = run(["default"])
    labels = [point.labels for point in result.curves["default"]]
    assert labels == sorted(set(labels))
    assert result.no_level_0.labels == 180
    assert 180 <= labels[-1] <= 180 + labels[0]


def test_the_learner_sees_only_bought_labels_and_no_level_0_after_the_start():
    learner = Memoriser()
    split = Split(np.arange(200), np.arange(200, 400))
    result = run(["default"], learner, lambda seed: [split], seeds=1)
    start = result.curves["default"][0].labels
    for point, rows in zip(result.curves["default"], learner.calls, strict=False):
        assert len(set(rows)) == len(rows) == point.labels
        assert max(rows) < 200
        assert {EXAMPLES[row].level for row in rows[:start]} == {0, 1}
        assert all(EXAMPLES[row].level for row in rows[start:])


def test_folds_keep_documents_whole_and_test_each_pair_once():
    splits = folds_by_document(EXAMPLES, 5, seed=1)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(400))
    for split in splits:
        pool, test = ({EXAMPLES[row].document for row in rows} for rows in (split.pool, split.test))
        assert pool.isdisjoint(test)


def test_too_little_data_is_refused():
    with pytest.raises(InputError, match="there are 2"):
        folds_by_document(EXAMPLES[:8], 5, seed=0)
    with pytest.raises(InputError, match="needs 20 labelled pairs; it has 3"):
        run(["random"], splits=lambda seed: [Split(np.arange(3), np.arange(3, 9))])
