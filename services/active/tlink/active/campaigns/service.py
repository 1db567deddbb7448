"""Creating, advancing and moving campaigns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from redis import Redis

from tlink.active.campaigns import archive, progress
from tlink.active.campaigns.intake import Intake, Pool
from tlink.active.campaigns.pool import item_of, questions_in
from tlink.active.campaigns.record import Record
from tlink.active.campaigns.rounds import Rounds
from tlink.active.campaigns.spending import affordable, budget_of, quota_of
from tlink.active.campaigns.store import Store, compress, expand
from tlink.active.strategies import strategy_named
from tlink.formats.tables.items import ITEM
from tlink.protocols.campaigns import MAX_ROUNDS, CampaignStatus, Launched, Plan, Stage, Team
from tlink.protocols.classifier import BUNDLED, ModelRegistry
from tlink.protocols.crowd import Crowd
from tlink.protocols.parser import DocumentParser
from tlink.protocols.tasks import MAX_ITEMS, TaskStatus, check_name
from tlink.runtime.errors import (
    AlreadyExistsError,
    InputError,
    LimitError,
    NotFoundError,
    PreconditionError,
    TlinkError,
)


class Campaigns:
    """Each campaign asks through the crowd's task of the same name."""

    def __init__(
        self, redis: Redis, crowd: Crowd, parser: DocumentParser, models: ModelRegistry
    ) -> None:
        self._store = Store(redis)
        self._crowd, self._parser, self._models = crowd, parser, models

    def names(self) -> list[str]:
        return self._store.names()

    def create(self, name: str, plan: Plan, pool: Pool) -> CampaignStatus:
        """Starts a campaign that has no annotators yet."""
        return self.launch(name, plan, Team(), pool).campaign

    def launch(self, name: str, plan: Plan, team: Team, pool: Pool) -> Launched:
        """Starts a campaign with its gold questions and annotators. A refusal leaves nothing.

        `pool` holds documents or, for events and times, ready-made items.
        """
        self._store_new(name, plan, pool)
        if team == Team():  # it is whole as stored: if publishing fails, the next call does it
            return Launched(self.status(name), {})
        try:
            self._open(name)
            self._crowd.add(name, team.gold)
            links = self._crowd.invite(name, team.annotators) if team.annotators else {}
            owner_link = self._crowd.invite_owner(name) if team.owner else ""
            return Launched(self.status(name), links, owner_link)
        except TlinkError:
            with suppress(TlinkError):  # the first error says more, and `delete` can be repeated
                self.delete(name)
            raise

    def _store_new(self, name: str, plan: Plan, pool: Pool) -> None:
        self._check_free(name)
        with suppress(NotFoundError):
            self._crowd.status(name, brief=True)
            raise AlreadyExistsError(f"the crowd service already has a task named {name!r}")
        budget_of(plan, 1)
        record, intake = Record(name, plan, pool=0), Intake(self._parser)
        if record.trains:
            strategy_named(plan.strategy)
            record.plan = replace(plan, model=self._models.classifier(plan.model or None).info.name)
            chunks = compress(intake.pair_lines(pool, plan.relabel))
            record.pool = sum(intake.sizes.values())
            _check_size(record)
            Rounds(record, partial(expand, chunks), self._parser, self._models).begin(intake.sizes)
        else:
            chunks = compress(intake.item_lines(pool, plan.design.kind))
            record.pool = len(intake.sizes)
            _check_size(record)
        record.warnings += intake.warnings()
        self._store.create(record, chunks)

    def status(self, name: str, *, brief: bool = False) -> CampaignStatus:
        """A `brief` one has the spending, but no accuracy or agreement and only a rough stage."""
        record, _ = self._open(name)
        labels = self._labels(record) if record.trains and not brief else {}
        return progress.status_of(record, self._crowd.status(name, brief=brief), labels)

    def advance(self, name: str, *, partial: bool = False) -> CampaignStatus:
        """Trains on the labels so far, and sends out the next round. Nothing is activated."""
        record, save = self._open(name)
        if not record.trains:
            raise PreconditionError(f"{name} collects {record.plan.design.kind}, and has no rounds")
        task, labels = self._crowd.status(name, brief=True), self._labels(record)
        stage = progress.stage_of(record, task, labels)
        if stage is Stage.COLLECTING:
            _check_may_cut_short(record, task, labels, partial)
        if stage is not Stage.FINISHED:
            rounds = Rounds(record, lambda: self._store.pool(name), self._parser, self._models)
            rounds.train(progress.training_labels(record, labels))
            if size := progress.next_round_size(record, task):
                rounds.open_next(size)
                record.published = False
            save()
        return self.status(name)

    def set_budget(self, name: str, budget: str) -> CampaignStatus:
        """A campaign that has had all its rounds gets one more to spend the money in."""
        record, save = self._open(name)
        rounds = min(max(record.plan.rounds, len(record.rounds)), MAX_ROUNDS)
        plan = replace(record.plan, budget=budget, rounds=rounds)
        old, new = (budget_of(each, record.pool) for each in (record.plan, plan))
        if (old.money is None) != (new.money is None):
            sort = "a number of items" if old.money is None else "money, such as 300usd"
            raise InputError(f"the budget of {name} is {sort}, and the new one must be too")
        task, quota = self._crowd.status(name, brief=True), quota_of(new)
        if task.items > new.limit if quota is None else task.paid > quota:
            raise InputError(f"{name} has already used more than {budget}")
        record.plan, record.published = plan, False
        _check_size(record)
        save()
        return self.status(name)

    def export(self, name: str) -> bytes:
        record, _ = self._open(name)
        names = {each.model for each in record.rounds} - {"", BUNDLED}
        kept = names.intersection(info.name for info in self._models.models()) if names else ()
        models = {model: self._models.export(model) for model in kept}
        return archive.write(record, self._store.pool(name), self._crowd.dump(name), models)

    def restore(self, exported: bytes, name: str = "") -> CampaignStatus:
        """Imports an exported campaign, under its own name unless given another."""
        found = archive.read(exported)
        record = replace(found.record, name=name or found.record.name)
        self._check_free(record.name)
        for model, content in found.models.items():
            self._models.add(model, content)
        self._crowd.load(record.name, [found.history])
        self._store.create(record, found.chunks)
        return self.status(record.name)

    def delete(self, name: str) -> None:
        """The record goes last, so that a deletion that was cut short can be repeated."""
        self._store.edit(name)
        self._crowd.delete(name)
        self._store.delete(name)

    def _check_free(self, name: str) -> None:
        check_name(name)
        self._store.check_free(name)

    def _labels(self, record: Record) -> progress.Labels:
        return progress.labels_of(self._crowd.results(record.name))

    def _open(self, name: str) -> tuple[Record, Callable[[], None]]:
        """The record, once the crowd has been told all that it holds."""
        record, save = self._store.edit(name)
        while not record.published:
            self._publish(record)
            record.published = True
            with suppress(PreconditionError):
                save()
            record, save = self._store.edit(name)
        return record, save

    def _publish(self, record: Record) -> None:
        name, budget = record.name, budget_of(record.plan, record.pool)
        self._crowd.create(name, record.plan.design)
        if (quota := quota_of(budget)) is not None:
            self._crowd.grant(name, quota)
        if record.trains:
            keys = record.test + record.training_pairs
            questions = questions_in(self._store.pool(name), keys)
            items = [item_of(questions[key]) for key in keys]
        else:
            lines = islice(self._store.pool(name), affordable(budget))
            items = [ITEM.validate_json(line) for line in lines]
        self._crowd.add(name, items)


def _check_size(record: Record) -> None:
    if min(record.pool, budget_of(record.plan, record.pool).limit) > MAX_ITEMS:
        raise LimitError(f"a campaign sends out up to {MAX_ITEMS:,} items: set a smaller budget")


def _check_may_cut_short(
    record: Record, task: TaskStatus, labels: progress.Labels, partial: bool
) -> None:
    if not partial:
        waiting = f"{task.open:,} of {task.items:,} items still want judgments."
        advice = "Wait, or advance with `partial` to train on what there is."
        raise PreconditionError(" ".join([waiting, *task.warnings, advice]))
    if labels.keys().isdisjoint(record.rounds[-1].pairs):
        raise PreconditionError(
            "no pair of this round has a label yet; the test set goes out first"
        )
