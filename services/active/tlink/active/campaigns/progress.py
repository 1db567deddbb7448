"""Where a campaign stands: its labels, each round's accuracy, and what comes next."""

import math
from collections.abc import Iterable
from hashlib import blake2b

from tlink.active.campaigns.record import Record, Round
from tlink.active.campaigns.spending import affordable, budget_of
from tlink.document import Relation
from tlink.protocols.campaigns import CampaignStatus, Gain, RoundStatus, Stage, Verdict
from tlink.protocols.tasks import BAD_SENTENCE, ItemResult, TaskStatus

# With fewer, even a clean sweep could be chance.
_FEWEST_CHANGES = 6

Labels = dict[str, Relation]


def labels_of(results: Iterable[ItemResult]) -> Labels:
    """The leading answers, without ties and bad sentences."""
    answered = (result for result in results if result.answer not in ((), (BAD_SENTENCE,)))
    return {result.item.id: Relation(result.answer[0]) for result in answered}


def training_labels(record: Record, labels: Labels) -> Labels:
    return {key: labels[key] for key in record.training_pairs if key in labels}


def digest_of(labels: Labels) -> str:
    content = " ".join(f"{key}={relation}" for key, relation in labels.items())
    return blake2b(content.encode(), digest_size=8).hexdigest() if labels else ""


def as_answer(relation: Relation) -> str:
    """What an annotator who believed this would answer."""
    return Relation.NOT_RELATED if relation is Relation.VAGUE else relation.coarse


def next_round_size(record: Record, task: TaskStatus) -> int:
    """What is left, in equal parts over the rounds that are left."""
    left = record.plan.rounds - (len(record.rounds) - 1)
    if left < 1 or record.pool_used_up:
        return 0
    return -(-affordable(budget_of(record.plan, record.pool), task) // left)


def stage_of(record: Record, task: TaskStatus, labels: Labels) -> Stage:
    if not task.finished:
        return Stage.COLLECTING
    if not record.trains:
        return Stage.FINISHED
    last = record.rounds[-1]
    is_trained = last.model and last.digest == digest_of(training_labels(record, labels))
    return Stage.FINISHED if is_trained and not next_round_size(record, task) else Stage.READY


def status_of(record: Record, task: TaskStatus, labels: Labels) -> CampaignStatus:
    budget = budget_of(record.plan, record.pool)
    test = {key: labels[key] for key in record.test if key in labels}
    warnings = list(record.warnings)
    if record.pool_used_up:
        warnings.append("The strategy finds no more pairs in the pool, so there is no next round.")
    if not record.trains and task.items < record.pool:
        warnings.append(f"The budget covers {task.items:,} of the {record.pool:,} items.")
    return CampaignStatus(
        record.name,
        record.plan,
        stage_of(record, task, labels),
        spent=float(task.paid * budget.price),
        limit=None if budget.money is None else float(budget.money),
        pool=record.pool,
        test_items=len(record.test),
        test_labels=len(test),
        task=task,
        rounds=tuple(_round_status(record, n, test) for n in range(len(record.rounds))),
        warnings=tuple(warnings),
    )


def _round_status(record: Record, number: int, test: Labels) -> RoundStatus:
    this = record.rounds[number]
    if not (this.model and test):
        return RoundStatus(number, len(this.pairs), this.model, this.labels)
    right = _marks(this, test)
    gain = paired_gain(right, _marks(record.rounds[0], test)) if number else None
    accuracy = sum(right) / len(right)
    return RoundStatus(number, len(this.pairs), this.model, this.labels, accuracy, gain)


def _marks(scored: Round, test: Labels) -> list[bool]:
    return [scored.predictions.get(key) == label for key, label in test.items()]


def paired_gain(right: list[bool], right_at_start: list[bool]) -> Gain:
    """With Bonett and Price's interval, which unlike a bootstrap stays wide on a few pairs."""
    changes = [now - before for now, before in zip(right, right_at_start, strict=True)]
    won, lost, count = changes.count(1), changes.count(-1), len(changes) + 2
    centre = (won - lost) / count
    margin = 1.96 * math.sqrt(((won + lost + 2) / count - centre**2) / count)
    verdict = Verdict.BETTER if centre > 0 else Verdict.WORSE
    if abs(centre) <= margin or won + lost < _FEWEST_CHANGES:
        verdict = Verdict.CANNOT_TELL
    low, high = max(centre - margin, -1), min(centre + margin, 1)
    return Gain((won - lost) / len(changes), low, high, verdict)
