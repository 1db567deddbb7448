"""Creating, advancing and moving campaigns."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from redis import Redis

from tlink.active.campaigns import archive, progress
from tlink.active.campaigns.intake import PoolInput
from tlink.active.campaigns.pools import Pools, check_size
from tlink.active.campaigns.record import CampaignRecord
from tlink.active.campaigns.rounds import Rounds
from tlink.active.campaigns.spending import affordable, budget_of, check_change, quota_of
from tlink.active.campaigns.store import CampaignStore
from tlink.formats.tables.items import ITEM
from tlink.protocols.campaigns import (
    MAX_ROUNDS,
    CampaignStatus,
    Launched,
    Plan,
    RoundStatus,
    Stage,
    Team,
)
from tlink.protocols.classifier import BUNDLED
from tlink.protocols.crowd import Crowd
from tlink.protocols.items import Item
from tlink.protocols.tasks import TaskStatus, check_task_name
from tlink.runtime.errors import (
    AlreadyExistsError,
    NotFoundError,
    PreconditionError,
    TlinkError,
    UnavailableError,
)


class Campaigns:
    """Runs every campaign of a server. Each asks through the crowd's task of the same name."""

    def __init__(self, redis: Redis, crowd: Crowd, pools: Pools) -> None:
        self._store = CampaignStore(redis)
        self._crowd, self._pools, self._models = crowd, pools, pools.models

    def names(self) -> list[str]:
        return self._store.names()

    def needing(self, model: str) -> list[str]:
        """The unfinished campaigns that cannot go on without the model of this name."""
        records = (self._store.edit(name)[0] for name in self.names())
        return [
            record.name
            for record in records
            if record.trains
            and model != BUNDLED
            and model in (record.plan.model, record.newest_model.model)
            and self.status(record.name).stage is not Stage.FINISHED
        ]

    def create(self, name: str, plan: Plan, pool: PoolInput) -> CampaignStatus:
        """Starts a campaign that has no annotators yet."""
        return self.launch(name, plan, Team(), pool).campaign

    def launch(self, name: str, plan: Plan, team: Team, pool: PoolInput) -> Launched:
        """Starts a campaign with its gold questions and annotators. A refusal leaves nothing.

        `pool` holds documents or, for any task but relations, ready-made items.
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

    def _store_new(self, name: str, plan: Plan, pool: PoolInput) -> None:
        self._check_free(name)
        with suppress(NotFoundError):
            self._crowd.status(name, brief=True)
            raise AlreadyExistsError(f"the crowd service already has a task named {name!r}")
        self._store.create(*self._pools.begin(name, plan, pool))

    def status(self, name: str, *, brief: bool = False) -> CampaignStatus:
        """Where the campaign stands.

        A `brief` one has the spending, but no accuracy or agreement and only a rough stage.
        """
        record, _ = self._open(name)
        task = self._crowd.status(name, brief=brief)
        if brief or not record.trains:
            return progress.status_of(record, task, progress.Answers())
        in_service = ""
        with suppress(UnavailableError):  # all the rest is known without the classifier
            in_service = next((each.name for each in self._models.models() if each.active), "")
        return progress.status_of(record, task, self._answers(name), in_service)

    def advance(self, name: str, *, partial: bool = False) -> CampaignStatus:
        """Trains on the labels so far, and sends out the next round. Nothing is activated."""
        record, save = self._open(name)
        if not record.trains:
            raise PreconditionError(f"{name} collects {record.plan.design.kind}, and has no rounds")
        task, answers = self._crowd.status(name, brief=True), self._answers(name)
        stage = progress.stage_of(record, task, answers)
        if stage is Stage.COLLECTING:
            _check_may_cut_short(record, task, answers, partial)
        if stage is not Stage.FINISHED:
            rounds = self._rounds(record)
            rounds.train(answers.among(record.training_pairs), answers.model_made)
            if size := progress.next_round_size(record, task):
                rounds.open_next(size)
            record.published = False
            save()
        return self.status(name)

    def activate(
        self, name: str, number: int | None = None, *, anyway: bool = False
    ) -> RoundStatus:
        """Puts a round's model into service, by default the latest, unless it is unsound."""
        chosen = progress.trained_round(self.status(name), number)
        if chosen.objection and not anyway:
            raise PreconditionError(
                f"round {chosen.number}'s model was not activated: {chosen.objection}. Choose "
                "another `round`, or activate it `anyway`"
            )
        self._models.activate(chosen.model)
        return chosen

    def set_budget(self, name: str, budget: str) -> CampaignStatus:
        """Changes the whole budget.

        A campaign that has had all its rounds gets one more to spend the money in.
        """
        record, save = self._open(name)
        rounds = min(max(record.plan.rounds, len(record.rounds)), MAX_ROUNDS)
        plan = replace(record.plan, budget=budget, rounds=rounds)
        check_change(record.plan, plan, record.pool, self._crowd.status(name, brief=True))
        if record.trains:
            self._models.classifier(plan.model)  # a finished campaign's may have been deleted
        record.plan, record.published = plan, False
        check_size(record)
        save()
        return self.status(name)

    def export(self, name: str) -> bytes:
        """The campaign, its judgments and its models as one zip file."""
        record, _ = self._open(name)
        names = {each.model for each in record.rounds} - {"", BUNDLED}
        kept = names.intersection(info.name for info in self._models.models()) if names else ()
        models = {model: self._models.export(model) for model in kept}
        return archive.write(record, self._store.pool(name), self._crowd.dump(name), models)

    def restore(self, exported: bytes, name: str = "") -> CampaignStatus:
        """Imports an exported campaign, under its own name unless given another.

        Under another name it is a copy, which the original's links do not open.
        """
        found = archive.read(exported)
        record = replace(found.record, name=name or found.record.name)
        self._check_free(record.name)
        for model, content in found.models.items():
            self._models.add(model, content)
        self._crowd.load(record.name, [found.history], keep_links=record.name == found.record.name)
        self._store.create(record, found.chunks)
        return self.status(record.name)

    def delete(self, name: str) -> None:
        """Deletes the campaign and its task.

        The record goes last, so that a deletion that was cut short can be repeated.
        """
        self._store.edit(name)
        self._crowd.delete(name)
        self._store.delete(name)

    def _check_free(self, name: str) -> None:
        check_task_name(name)
        self._store.check_free(name)

    def _answers(self, name: str) -> progress.Answers:
        return progress.answers_of(self._crowd.results(name))

    def _rounds(self, record: CampaignRecord) -> Rounds:
        return self._pools.rounds(record, lambda: self._store.pool(record.name))

    def _open(self, name: str) -> tuple[CampaignRecord, Callable[[], None]]:
        """The record, once the crowd has been told all that it holds."""
        record, save = self._store.edit(name)
        while not record.published or record.format < 2:
            self._publish(record)
            record.published, record.format = True, 2
            with suppress(PreconditionError):
                save()
            record, save = self._store.edit(name)
        return record, save

    def _publish(self, record: CampaignRecord) -> None:
        name, budget = record.name, budget_of(record.plan, record.pool)
        self._crowd.create(name, record.plan.design)
        self._crowd.grant(name, quota_of(budget))
        if record.trains:
            self._crowd.add(name, self._sent_items(record))
        else:
            lines = islice(self._store.pool(name), affordable(budget))
            self._crowd.add(name, [ITEM.validate_json(line) for line in lines])
        self._crowd.seal(name, final=record.is_on_last_round)

    def _sent_items(self, record: CampaignRecord) -> list[Item]:
        """The test set, and then each round's items with tlink's own answers."""
        items = self._rounds(record).pool.items(record.test + record.training_pairs)
        return [replace(items[key], held_out=True) for key in record.test] + [
            replace(items[key], guess=tuple(each.guesses.get(key, "").split()))
            for each in record.rounds
            for key in each.pairs
        ]


def _check_may_cut_short(
    record: CampaignRecord, task: TaskStatus, answers: progress.Answers, partial: bool
) -> None:
    if not partial:
        waiting = f"{task.open:,} of {task.items:,} items still want judgments."
        advice = "Wait, or advance with `partial` to train on what there is."
        raise PreconditionError(" ".join([waiting, *task.warnings, advice]))
    if answers.labels.keys().isdisjoint(record.rounds[-1].pairs):
        raise PreconditionError(
            "no item of this round has a label yet; the test set goes out first"
        )
