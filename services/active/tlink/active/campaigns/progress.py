"""Where a campaign stands: its labels, each round's score, and what comes next."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from tlink.active.campaigns.gains import score_choices, score_spans
from tlink.active.campaigns.record import CampaignRecord
from tlink.active.campaigns.spending import affordable, budget_of
from tlink.active.campaigns.stored_pool import Labels
from tlink.protocols.campaigns import CampaignStatus, GainVerdict, RoundStatus, Stage
from tlink.protocols.items import BAD_SENTENCE
from tlink.protocols.tasks import ItemOutcome, ItemResult, Standing, TaskStatus
from tlink.runtime.errors import PreconditionError


@dataclass(frozen=True)
class Answers:
    """The leading answers, without ties and bad sentences; and the ids of two sorts of item."""

    labels: Labels = field(default_factory=dict)
    model_made: set[str] = field(default_factory=set)
    open: set[str] = field(default_factory=set)

    def among(self, keys: Iterable[str]) -> Labels:
        return {key: self.labels[key] for key in keys if key in self.labels}


def answers_of(results: Iterable[ItemResult]) -> Answers:
    """Collects the leading answers from the crowd's results."""
    answers = Answers()
    for result in results:
        if result.answer not in ((), (BAD_SENTENCE,)):
            answers.labels[result.item.id] = " ".join(result.answer)
        if result.by_model and result.outcome is not ItemOutcome.SETTLED:
            answers.model_made.add(result.item.id)
        if result.outcome is ItemOutcome.OPEN:
            answers.open.add(result.item.id)
    return answers


def labels_digest(labels: Labels) -> str:
    """A short hash that changes if any label does. It is empty for no labels."""
    content = " ".join(f"{key}={answer}" for key, answer in labels.items())
    return blake2b(content.encode(), digest_size=8).hexdigest() if labels else ""


def next_round_size(record: CampaignRecord, task: TaskStatus) -> int:
    """The items for the next round: what is left, in equal parts over the rounds that are left."""
    left = record.plan.rounds - (len(record.rounds) - 1)
    if left < 1 or record.pool_used_up:
        return 0
    return -(-affordable(budget_of(record.plan, record.pool), task) // left)


def stage_of(record: CampaignRecord, task: TaskStatus, answers: Answers) -> Stage:
    """Whether the campaign is collecting answers, ready for its next round, or finished."""
    if not task.finished:
        return Stage.COLLECTING
    if not record.trains:
        return Stage.FINISHED
    last = record.rounds[-1]
    is_trained = last.model and last.digest == labels_digest(answers.among(record.training_pairs))
    return Stage.FINISHED if is_trained and not next_round_size(record, task) else Stage.READY


def status_of(
    record: CampaignRecord, task: TaskStatus, answers: Answers, in_service: str = ""
) -> CampaignStatus:
    """Puts together a campaign's spending, its rounds' scores and its warnings."""
    budget = budget_of(record.plan, record.pool)
    rounds = tuple(_round_status(record, n, task, answers) for n in range(len(record.rounds)))
    warnings = list(record.warnings)
    if record.pool_used_up:
        warnings.append("The strategy finds no more items in the pool, so there is no next round.")
    if not record.trains and task.items < record.pool:
        warnings.append(f"The budget covers {task.items:,} of the {record.pool:,} items.")
    latest = next((each for each in reversed(rounds) if each.model), None)
    for each in rounds:
        if each.objection and (each is latest or each.model == in_service):
            serving = ", which is in service" if each.model == in_service else ""
            warnings.append(f"Round {each.number}'s model{serving}: {each.objection}.")
    sound = [
        each.number
        for each in rounds
        if each.gain and each.gain.difference >= 0 and each.labels and not each.objection
    ]
    return CampaignStatus(
        record.name,
        record.plan,
        stage_of(record, task, answers),
        spent=float(task.paid * budget.price),
        limit=None if budget.money is None else float(budget.money),
        pool=record.pool,
        test_items=len(record.test),
        test_labels=len(answers.among(record.test)),
        task=task,
        rounds=rounds,
        warnings=tuple(warnings),
        in_service=in_service,
        advised=max(sound, default=None),
    )


def trained_round(status: CampaignStatus, number: int | None = None) -> RoundStatus:
    """The round of this number, or else the latest that was trained. 0 is the starting model."""
    for each in reversed(status.rounds):
        if each.model and (each.number > 0 if number is None else each.number == number):
            return each
    which = "yet" if number is None else f"for round {number}"
    raise PreconditionError(f"{status.name} has no model {which}: its status lists the rounds")


def _round_status(
    record: CampaignRecord, number: int, task: TaskStatus, answers: Answers
) -> RoundStatus:
    this = record.rounds[number]
    status = RoundStatus(
        number, len(this.pairs), this.model, this.labels, model_made=this.model_made
    )
    if this.model and (test := answers.among(record.test)):
        scored = score_spans if record.plan.design.kind.is_ticked else score_choices
        score = scored(test, this.predictions, record.rounds[0].predictions)
        gain = score.gain if number else None
        status = replace(status, accuracy=score.value, gain=gain, rare_accuracy=score.rare)
    return replace(status, objection=_objection(record, status, task, answers))


def _objection(
    record: CampaignRecord, status: RoundStatus, task: TaskStatus, answers: Answers
) -> str:
    if not status.labels:
        return ""
    if status.gain and status.gain.verdict is GainVerdict.WORSE:
        return "it does worse on the test set than the starting model"
    keys = [key for each in record.rounds[: status.number + 1] for key in each.pairs]
    has_stopped = any(worker.standing is Standing.STOPPED for worker in task.workers)
    if has_stopped and not (task.finished or answers.open.isdisjoint(keys)):
        return "a worker has been stopped, and items that it learned from are being judged again"
    if labels_digest(answers.among(keys)) != record.rounds[status.number].digest:
        return "the labels that it learned from have since changed"
    return ""
