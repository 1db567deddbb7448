"""What a reader of scores should see first."""

from collections.abc import Mapping
from math import inf

from tlink.protocols.scores import Scores, UnitScore, WorkerScore


def ambiguous_units(scores: Scores) -> list[UnitScore]:
    """All units, the most ambiguous first, and those with no quality last."""
    return sorted(scores.units, key=lambda unit: (unit.quality is None, unit.quality))


def weakest_workers(scores: Scores) -> list[WorkerScore]:
    """All workers: the screened, then other likely spammers, then the rest, each worst first.

    The screened have no quality, and go by their share of gold questions right.
    """

    def rank(worker: WorkerScore) -> tuple[bool, bool, float, int]:
        gold = worker.gold_correct / worker.gold_answered if worker.gold_answered else None
        score = gold if worker.screened else worker.quality
        wrong = worker.gold_answered - worker.gold_correct
        return not worker.screened, not worker.spammer, inf if score is None else score, -wrong

    return sorted(scores.workers, key=rank)


def leading_labels(unit: UnitScore, count: int) -> str:
    """A unit's `count` best labels with their scores, on one line."""
    ranked = sorted(unit.scores.items(), key=lambda each: (each[0] != unit.label, -each[1], each))
    shown = [f"{label[:40]} {score:.2f}" for label, score in ranked if score or label in unit.tied]
    return ", ".join(shown[:count]) + (" (tie)" if unit.tied else "")


def describe_skipped(skipped: Mapping[str, int]) -> str:
    """The rows that were left out, by reason, on one line. Empty if none were."""
    counts = ", ".join(f"{count:,} {reason}" for reason, count in sorted(skipped.items()))
    return counts and f"left out: {counts}"
