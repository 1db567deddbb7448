"""Screening of workers by gold questions."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tlink.crowd.judgments import Judgments
from tlink.crowd.spellings import label_key
from tlink.crowd.votes import Votes
from tlink.protocols.scores import Options


@dataclass(frozen=True)
class Screening:
    """Each worker's record on the gold.

    `votes` is what remains once every answer of the `failed` workers is discarded.
    """

    votes: Votes
    answered: Counter[str]
    correct: Counter[str]
    failed: set[str]


def screen(judgments: Judgments, options: Options) -> Screening:
    """Marks the workers on the gold, and discards the votes of those who fail."""
    votes, gold = judgments.votes, judgments.notes.gold
    answered: Counter[str] = Counter()
    correct: Counter[str] = Counter()
    for (unit, worker), labels in (answers_on(votes, gold) | judgments.notes.tests).items():
        if unit in gold:
            given, right = (set(map(label_key, each)) for each in (labels, gold[unit]))
            answered[worker] += 1
            # A single-choice question may accept any of several answers.
            correct[worker] += given == right if votes.multiple_choice else bool(given & right)
    failed = {
        worker
        for worker, count in answered.items()
        if count >= options.min_gold_answers and correct[worker] / count < options.min_gold_accuracy
    }
    passed = np.array([worker not in failed for worker in votes.workers], bool)
    return Screening(votes.only(passed[votes.worker]), answered, correct, failed)


def answers_on(votes: Votes, units: Collection[str]) -> dict[tuple[str, str], tuple[str, ...]]:
    """The judgments on these units, by unit and worker."""
    chosen = votes.only(np.array([unit in units for unit in votes.units], bool)[votes.unit])
    answers: dict[tuple[str, str], tuple[str, ...]] = {}
    columns = chosen.unit[chosen.judgment], chosen.worker[chosen.judgment], chosen.label
    for unit, worker, label in np.column_stack(columns).tolist():
        key = votes.units[unit], votes.workers[worker]
        answers[key] = (*answers.get(key, ()), votes.labels[label])
    return answers
