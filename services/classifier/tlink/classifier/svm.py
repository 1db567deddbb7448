"""Fitting: an SVM on a precomputed Gram matrix, its approximation for large sets, and calibration.

All three are linear in the kernel, so a model comes down to one formula:
probabilities = softmax(K(x, support) @ coefficients + intercept).
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, optimize, special
from sklearn import config_context
from sklearn.svm import SVC

from tlink.classifier.kernels.base import Floats, blocks_of

Rows = NDArray[np.intp]

_PRIOR_STRENGTH = 4.0  # about as many examples' worth


class Machine(NamedTuple):
    """A fitted SVM. Scores are K(x, examples[support]) @ coefficients + intercept."""

    support: Rows
    coefficients: Floats
    intercept: Floats

    def then(self, matrix: Floats, bias: Floats | float = 0.0) -> "Machine":
        """The machine whose scores are this one's @ matrix + bias."""
        return Machine(self.support, self.coefficients @ matrix, self.intercept @ matrix + bias)


class Learner(Protocol):
    """Fits on any rows of one set of examples, whose labels are numbered from 0."""

    @property
    def rough_logits(self) -> Floats:
        """Turns a machine's scores into a logit for each class, before calibration."""

    def fit(self, rows: Rows, labels: Rows, weights: Floats) -> Machine: ...

    def scores(self, machine: Machine, rows: Rows) -> Floats: ...


@dataclass(frozen=True)
class ExactLearner:
    """scikit-learn's SVC. A machine has a score for each two classes: above 0 for the first."""

    gram: Floats
    classes: int
    cost: float

    @property
    def rough_logits(self) -> Floats:
        unit = np.eye(self.classes)
        duels = [unit[i] - unit[j] for i, j in combinations(range(self.classes), 2)]
        return np.asarray(0.6 * np.array(duels))

    def fit(self, rows: Rows, labels: Rows, weights: Floats) -> Machine:
        present = np.unique(labels).tolist()
        duels = list(combinations(range(self.classes), 2))
        # A class with no example loses every duel.
        intercept = np.array([float(i in present) - float(j in present) for i, j in duels])
        if len(present) < 2:
            return Machine(rows[:0], np.zeros((0, len(duels))), intercept)
        with config_context(assume_finite=True):
            svc = SVC(C=self.cost, kernel="precomputed").fit(self._part(rows), labels, weights)
        # libsvm's layout is in scikit-learn's guide, which turns the sign if there are two classes.
        sign = -1 if len(present) == 2 else 1
        coefficients = np.zeros((len(svc.support_), len(duels)))
        for duel, ((i, first), (j, second)) in enumerate(combinations(enumerate(present), 2)):
            column = duels.index((first, second))
            for label, row in ((first, j - 1), (second, i)):
                members = labels[svc.support_] == label
                coefficients[members, column] = sign * svc.dual_coef_[row, members]
            intercept[column] = sign * svc.intercept_[duel]
        return Machine(rows[svc.support_], coefficients, intercept)

    def scores(self, machine: Machine, rows: Rows) -> Floats:
        spread = np.zeros((len(machine.intercept), len(self.gram)), np.float32)
        spread[:, machine.support] = machine.coefficients.T
        # Not BLAS, whose last bits, and so the model's id, would depend on the number of threads.
        return np.asarray(np.einsum("ij,kj->ik", self.gram[rows], spread) + machine.intercept)

    def _part(self, rows: Rows) -> Floats:
        """The rows' own matrix in double precision, which libsvm needs, with no other copy."""
        part = np.empty((len(rows), len(rows)))
        for place, row in enumerate(rows):
            part[place] = self.gram[row].take(rows)
        return part


@dataclass(frozen=True)
class NystromLearner:
    """A least-squares SVM, each class against the rest, on Nyström's approximation of the kernel.

    `entries` is K(examples, examples[landmarks]), which is never copied.
    """

    entries: Floats
    landmarks: Rows
    classes: int
    cost: float

    @property
    def rough_logits(self) -> Floats:
        return 4.0 * np.eye(self.classes)

    def fit(self, rows: Rows, labels: Rows, weights: Floats) -> Machine:
        targets = np.eye(self.classes)[labels]
        intercept = np.average(targets, 0, weights)
        system = np.asfortranarray(self.entries[self.landmarks], np.float64) * (2 / self.cost)
        system[np.diag_indices_from(system)] += 1e-3  # landmarks may repeat
        moments = np.zeros((len(self.landmarks), self.classes))
        for block in blocks_of(len(rows)):
            roots = np.sqrt(weights[block, None])
            part = self.entries[rows[block]] * roots
            system = linalg.blas.dsyrk(1.0, part.T, 1.0, system, overwrite_c=True)
            moments += part.T @ ((targets[block] - intercept) * roots)
        coefficients = linalg.cho_solve(linalg.cho_factor(system, overwrite_a=True), moments)
        return Machine(self.landmarks, coefficients, intercept)

    def scores(self, machine: Machine, rows: Rows) -> Floats:
        parts = [self.entries[rows[block]] @ machine.coefficients for block in blocks_of(len(rows))]
        return np.concatenate(parts) + machine.intercept


def fit_calibrated(
    learner: Learner,
    rows: Rows,
    labels: Rows,
    weights: Floats,
    folds: Rows,
    progress: Callable[[float], None] = lambda fraction: None,
) -> Machine:
    """A machine whose scores are logits, calibrated on scores for folds that were held out."""
    held_out = np.zeros((len(rows), len(learner.rough_logits)))
    numbers = np.unique(folds)
    for step, fold in enumerate(numbers):
        progress(step / (len(numbers) + 1))
        kept = folds != fold
        machine = learner.fit(rows[kept], labels[kept], weights[kept])
        held_out[~kept] = learner.scores(machine, rows[~kept])
    progress(len(numbers) / (len(numbers) + 1))
    matrix, bias = calibrate(held_out, labels, weights, learner.rough_logits)
    return learner.fit(rows, labels, weights).then(matrix, bias)


def calibrate(
    scores: Floats, labels: Rows, weights: Floats, rough: Floats
) -> tuple[Floats, Floats]:
    """The matrix and bias of a softmax regression from scores to labels.

    It is drawn toward `rough`, where scikit-learn's would be drawn toward zero, so that a model of
    twenty examples still follows its SVM.
    """
    inputs = np.column_stack([scores, np.ones(len(scores))])
    prior = np.vstack([rough, np.zeros(rough.shape[1])])
    truth = np.eye(rough.shape[1])[labels] * weights[:, None]

    def loss(flat: Floats) -> tuple[float, Floats]:
        shift = flat.reshape(prior.shape)
        logs = special.log_softmax(inputs @ (prior + shift), axis=1)
        slope = inputs.T @ (np.exp(logs) * weights[:, None] - truth) + _PRIOR_STRENGTH * shift
        return _PRIOR_STRENGTH * (flat @ flat) / 2 - (truth * logs).sum(), slope.ravel()

    best = optimize.minimize(loss, np.zeros(prior.size), jac=True, method="L-BFGS-B", tol=1e-7)
    fitted = prior + best.x.reshape(prior.shape)
    return fitted[:-1], fitted[-1]
