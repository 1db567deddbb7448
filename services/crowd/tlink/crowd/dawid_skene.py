"""Dawid and Skene (1979): EM over each worker's chance of giving label b when the truth is a."""

from typing import NamedTuple

import numpy as np

from tlink.crowd.votes import Estimate, Floats, Indices, Votes, join, maxima, sums
from tlink.runtime.stopping import checkpoint

TOLERANCE = 1e-4
# Imagined answers in each row of a confusion matrix, so that one slip rules nothing out.
_SMOOTHING = 0.1


class _Questions(NamedTuple):
    """Questions with one true class each. The options are sorted by question."""

    option_question: Indices
    option_class: Indices
    answer_question: Indices
    answer_worker: Indices
    answer_class: Indices
    classes: int


class _Fit(NamedTuple):
    posterior: Floats  # by option
    accuracy: Floats  # by worker
    rounds: int
    converged: bool


def dawid_skene(votes: Votes, max_rounds: int, tolerance: float = TOLERANCE) -> Estimate:
    """Aggregates by expectation maximisation.

    A label's score is its posterior, and a worker's quality is their expected accuracy.

    Where workers may choose several labels, each label of a unit is a yes-or-no question.
    """
    units, cells = len(votes.units), len(votes.cell_unit)
    if not votes.multiple_choice:
        questions = _Questions(
            votes.cell_unit,
            votes.cell_label,
            votes.unit,
            votes.worker,
            votes.label,
            len(votes.labels),
        )
        fit = _fit(questions, votes.shares, len(votes.workers), max_rounds, tolerance)
        scores = fit.posterior
        certainty = maxima(votes.cell_unit, scores, units)
    else:
        judgment, cell = join(votes.unit, votes.cell_unit)
        ticked = np.isin(judgment * cells + cell, votes.judgment * cells + votes.cell)
        option_cell, option_class = np.divmod(np.arange(2 * cells), 2)
        questions = _Questions(
            option_cell, option_class, cell, votes.worker[judgment], ticked.astype(np.intp), 2
        )
        shares = np.column_stack([1 - votes.shares, votes.shares]).ravel()
        fit = _fit(questions, shares, len(votes.workers), max_rounds, tolerance)
        scores = fit.posterior[1::2]
        certainty = sums(votes.cell_unit, np.maximum(scores, 1 - scores), units)
        certainty /= np.maximum(np.bincount(votes.cell_unit, minlength=units), 1)
    return Estimate(certainty, fit.accuracy, scores, fit.rounds, fit.converged)


def _fit(
    questions: _Questions, posterior: Floats, workers: int, max_rounds: int, tolerance: float
) -> _Fit:
    question, truth, classes = questions.option_question, questions.option_class, questions.classes
    answer, option = join(questions.answer_question, question)
    worker, given = questions.answer_worker[answer], questions.answer_class[answer]
    # Only the entries of the confusion matrices that occur are kept: an open task has many labels.
    entries, entry = np.unique(
        (worker * classes + truth[option]) * classes + given, return_inverse=True
    )
    rows, row = np.unique(entries // classes, return_inverse=True)
    starts, group = np.unique(question, return_index=True, return_inverse=True)[1:]
    asked = np.isin(question, questions.answer_question)

    rounds, converged = 0, not len(answer)
    while rounds < max_rounds and not converged:
        checkpoint()
        counts = sums(entry, posterior[option], len(entries))
        row_totals = sums(row, counts, len(rows)) + _SMOOTHING
        confusion = (counts + _SMOOTHING / classes) / row_totals[row]
        prior = sums(truth, posterior * asked, classes) + _SMOOTHING
        evidence = np.log(prior)[truth] + sums(option, np.log(confusion)[entry], len(truth))
        odds = np.exp(evidence - np.maximum.reduceat(evidence, starts)[group])
        new = odds / np.add.reduceat(odds, starts)[group]
        converged = bool(np.abs(new - posterior).max() < tolerance)
        posterior, rounds = new, rounds + 1

    right = sums(worker, posterior[option] * (truth[option] == given), workers)
    answered = np.bincount(questions.answer_worker, minlength=workers)
    return _Fit(posterior, right / np.maximum(answered, 1), rounds, converged)
