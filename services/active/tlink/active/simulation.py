"""Learning curves: hide a corpus's labels, and let each strategy buy them back."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from tlink.active.strategies import Strategy
from tlink.document import Relation
from tlink.runtime.errors import InputError

SHARES = (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5, 0.6, 0.8, 1.0)
"""How much of the pool is labelled at each retraining. The first is the random starting set."""

TOLERANCE = 0.01
"""How near to training on everything counts as reaching it."""

OTHERS_TOLERANCE = 0.03
"""The same, on the fewer pairs whose answer is not the commonest."""

MIN_PAIRS = 20
_RELATIONS = list(Relation)
_COARSE = np.array([_RELATIONS.index(relation.coarse) for relation in _RELATIONS])

Rows = NDArray[np.intp]


class PairLearner(Protocol):
    """What a simulation retrains after each purchase of labels."""

    def probabilities(
        self, train_rows: Rows, relations: Sequence[Relation], rows: Rows, /
    ) -> NDArray[Any]:
        """Fit on some examples, and give the others' probabilities in `Relation`'s order."""


@dataclass(frozen=True, slots=True)
class SimulatedPair:
    """What a strategy may know of a pair, and its hidden label."""

    document: str
    level: int
    structure: str
    relation: Relation


@dataclass(frozen=True, slots=True)
class Split:
    """Rows of the examples: those that may be labelled, and those to score on."""

    pool: Rows
    test: Rows


@dataclass(frozen=True, slots=True)
class CurvePoint:
    """Coarse accuracy with this many labels: the mean over seeds, and its 95% interval.

    `others` is the coarse accuracy on the pairs whose answer is not the commonest. For events and
    times, `labels` counts words and `accuracy` is F1.
    """

    labels: int
    accuracy: float
    low: float
    high: float
    others: float | None = None


@dataclass(frozen=True, slots=True)
class Simulation:
    """Each strategy's learning curve, and what it is measured against.

    `full` is training on every pair, and `no_level_0` on all but Level 0, as Ng & Kan compare.

    `needed` is the share of the labels with which each curve first comes within TOLERANCE of
    `full`, on the other answers too, or None if it never does or if `full` gets none of those.
    """

    curves: dict[str, list[CurvePoint]]
    full: CurvePoint
    no_level_0: CurvePoint | None
    needed: dict[str, float | None]
    seeds: int
    tested: int
    task: str = "links"


class InDocument(Protocol):
    """Anything that belongs to a named document."""

    @property
    def document(self) -> str: ...


def folds_by_document(examples: Sequence[InDocument], count: int, seed: int) -> list[Split]:
    """Splits the examples for cross-validation, with each document wholly in one fold."""
    names, document = np.unique([example.document for example in examples], return_inverse=True)
    if len(names) < count:
        raise InputError(f"{count} folds need as many labelled documents; there are {len(names)}")
    fold = (np.random.default_rng(seed).permutation(len(names)) % count)[document]
    return [Split(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]


def simulate(
    examples: Sequence[SimulatedPair],
    learner: PairLearner,
    strategies: Sequence[Strategy],
    splits_of: Callable[[int], Sequence[Split]],
    seeds: int,
    progress: Callable[[float], None] = lambda done: None,
) -> Simulation:
    """Draws each strategy's learning curve.

    For one seed and split, every strategy starts from the same random labels.
    """
    lab = _Lab(examples, learner)
    runs: dict[str, list[NDArray[Any]]] = {strategy.name: [] for strategy in strategies}
    whole, tested = [], 0
    for seed in range(seeds):
        progress(seed / seeds)
        splits = splits_of(seed)
        if (smallest := min(len(split.pool) for split in splits)) < MIN_PAIRS:
            raise InputError(f"a simulation needs {MIN_PAIRS} labelled pairs; it has {smallest}")
        tested = sum(len(split.test) for split in splits)
        others = max(sum(lab.is_other[split.test].sum() for split in splits), 1)
        per_run = [len(splits), tested, others]  # labels are a mean over folds; the rest is pooled
        for strategy in strategies:
            curves = [list(lab.curve(strategy, split, seed)) for split in splits]
            runs[strategy.name].append(np.sum(curves, axis=0) / per_run)
        whole.append(np.sum([lab.references(split) for split in splits], axis=0) / per_run)
    full, no_level_0 = points_of(whole)
    points = {name: _while_growing(points_of(results)) for name, results in runs.items()}
    needed = {name: share_needed(curve, full) for name, curve in points.items()}
    return Simulation(points, full, no_level_0, needed, seeds, tested)


class _Lab:
    """Fits and scores. Every outcome is the labels bought, the test pairs answered rightly,
    and those of them whose answer is not the commonest."""

    def __init__(self, examples: Sequence[SimulatedPair], learner: PairLearner) -> None:
        self._examples = examples
        self._learner = learner
        self._levels = np.array([example.level for example in examples])
        self._answers = np.array([_RELATIONS.index(e.relation.coarse) for e in examples])
        self.is_other = self._answers != np.bincount(self._answers).argmax()

    def references(self, split: Split) -> list[tuple[int, ...]]:
        subsets = split.pool, split.pool[self._levels[split.pool] > 0]
        return [(len(rows), *self._fit(rows, split.test, rows[:0])[0]) for rows in subsets]

    def curve(self, strategy: Strategy, split: Split, seed: int) -> Iterator[tuple[int, ...]]:
        generator = np.random.default_rng(seed)
        ranked = generator.permutation(split.pool)
        labelled, right = ranked[:0], (0, 0)
        for share in SHARES:
            bought, rest = np.split(ranked, [round(share * len(split.pool)) - len(labelled)])
            if len(bought):
                labelled = np.concatenate([labelled, bought])
                rest = rest[[strategy.allows(self._examples[row].level) for row in rest]]
                right, uncertainty = self._fit(labelled, split.test, rest)
                ranked = rest[self._rank(strategy, rest, uncertainty, generator)]
            yield len(labelled), *right

    def _rank(
        self, strategy: Strategy, rows: Rows, uncertainty: list[float], draws: np.random.Generator
    ) -> list[int]:
        examples = [self._examples[row] for row in rows]
        return strategy.rank(
            list(map(strategy.score, uncertainty, draws.random(len(rows)).tolist())),
            [example.structure for example in examples],
            [example.document for example in examples],
        )

    def _fit(self, labelled: Rows, test: Rows, pool: Rows) -> tuple[tuple[int, int], list[float]]:
        """The right answers on `test`, and the uncertainty of each row of `pool`."""
        if not len(labelled):
            return (0, 0), [1.0] * len(pool)
        relations = [self._examples[row].relation for row in labelled]
        probabilities = self._learner.probabilities(
            labelled, relations, np.concatenate([test, pool])
        )
        predicted = _COARSE[probabilities[: len(test)].argmax(axis=1)]
        uncertainty = 1 - probabilities[len(test) :].max(axis=1)
        right = predicted == self._answers[test]
        return (int(right.sum()), int(right[self.is_other[test]].sum())), uncertainty.tolist()


def points_of(runs: list[NDArray[Any]]) -> list[CurvePoint]:
    """Averages the seeds' runs, whose steps are (labels, accuracy), and perhaps `others`."""
    labels, accuracy, *others = np.mean(runs, axis=0).T
    spread = np.zeros_like(accuracy)
    if len(runs) > 1:
        spread = stats.t.ppf(0.975, len(runs) - 1) * stats.sem(np.array(runs)[:, :, 1], axis=0)
    return [
        CurvePoint(round(count), mean, max(0.0, mean - half), min(1.0, mean + half), *rest)
        for count, mean, half, *rest in np.column_stack(
            [labels, accuracy, spread, *others]
        ).tolist()
    ]


def _while_growing(curve: list[CurvePoint]) -> list[CurvePoint]:
    """A curve ends where its strategy has no pair left to pick."""
    return list({point.labels: point for point in curve}.values())


def share_needed(curve: list[CurvePoint], full: CurvePoint) -> float | None:
    """The share of the labels with which the curve first comes near `full`, if it ever does."""
    if full.others == 0:  # always giving the commonest answer would do as well
        return None
    reached = (
        point.labels
        for point in curve
        if point.accuracy >= full.accuracy - TOLERANCE
        and (point.others or 0) >= (full.others or 0) - OTHERS_TOLERANCE
    )
    labels = next(reached, None)
    return None if labels is None else labels / full.labels
