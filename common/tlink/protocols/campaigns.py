"""Campaigns: a pool and a budget, spent in rounds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from tlink.protocols.items import Item, Kind
from tlink.protocols.tasks import Design, TaskStatus
from tlink.runtime.errors import InputError

MAX_ROUNDS = 50


@dataclass(frozen=True, slots=True)
class Plan:
    """What a campaign may spend, and how.

    `budget` is a number of items (`500`) or money (`300usd`) at `price` a judgment; empty means the
    whole pool. `test_share` of it buys the test set. `model` is the starting model, or the active
    one if empty. Pairs that the pool already links are left out or, with `relabel`, are the only
    ones asked about. `fee` is what a platform adds to the price, as a share of it. With no
    `rounds`, or on ready-made items, a campaign only collects answers.
    """

    design: Design = field(default_factory=Design)
    budget: str = ""
    price: str = "0.04"
    rounds: int = 3
    test_share: float = 0.2
    strategy: str = "default"
    seed: int = 0
    model: str = ""
    relabel: bool = False
    fee: float = 0.0

    def __post_init__(self) -> None:
        fewest = int(self.design.kind is Kind.RELATIONS)
        if not fewest <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"such a campaign has from {fewest} to {MAX_ROUNDS} rounds")
        if not 0 <= self.fee <= 1:
            raise InputError("`fee` is a share of the price from 0 to 1, such as 0.2 for 20%")
        if abs(self.seed) >= 2**63:
            raise InputError("the seed is too large")
        if not 0 < self.test_share <= 0.5:
            raise InputError("the test set takes more than 0 and at most 0.5 of the budget")


class Stage(StrEnum):
    """Waiting for judgments; ready to be advanced; or with nothing left to do."""

    COLLECTING = "collecting"
    READY = "ready"
    FINISHED = "finished"


class GainVerdict(StrEnum):
    """How a round's model compares with the starting model."""

    BETTER = "better"
    WORSE = "worse"
    CANNOT_TELL = "cannot-tell"


@dataclass(frozen=True, slots=True)
class Gain:
    """A score on the test set less the starting model's, item by item, with its 95% interval."""

    difference: float
    low: float
    high: float
    verdict: GainVerdict


@dataclass(frozen=True, slots=True)
class RoundStatus:
    """Round 0 is the starting model. A round has no `model` until it has been trained on.

    `items` went out in this round, and `labels` are those of all rounds that its model learned,
    of which a language model had a say in `model_made`. `accuracy` is F1 where spans are ticked,
    and `rare_accuracy` is over the test items that lack the commonest label. `objection` says why
    the model should not go into service, if it should not.
    """

    number: int
    items: int
    model: str = ""
    labels: int = 0
    accuracy: float | None = None
    gain: Gain | None = None
    rare_accuracy: float | None = None
    model_made: int = 0
    objection: str = ""


@dataclass(frozen=True, slots=True)
class CampaignStatus:
    """Where a campaign stands.

    `spent` is money: every judgment paid for, at the plan's price and fee.

    `limit` is the budget, if that is money and not a number of items. `pool` counts the items that
    could be asked, and `test_labels` the `test_items` that have an answer to score against.
    `in_service` names the server's active model, and `advised` the round worth activating, if any.
    """

    name: str
    plan: Plan
    stage: Stage
    spent: float
    pool: int
    test_items: int
    test_labels: int
    task: TaskStatus
    limit: float | None = None
    rounds: tuple[RoundStatus, ...] = ()
    warnings: tuple[str, ...] = ()
    in_service: str = ""
    advised: int | None = None


@dataclass(frozen=True, slots=True)
class Team:
    """Who works on a new campaign, and the `gold` questions of your own that screen them.

    With `owner`, a link to the owner's page is made too.
    """

    annotators: tuple[str, ...] = ()
    gold: tuple[Item, ...] = ()
    owner: bool = False


@dataclass(frozen=True, slots=True)
class Launched:
    """A new campaign, with its annotators' links by name. Links are given only once."""

    campaign: CampaignStatus
    links: dict[str, str]
    owner_link: str = ""


class CampaignRounds(Protocol):
    """What it takes to carry a campaign through its rounds, in process or on a server."""

    def status(self, name: str) -> CampaignStatus: ...

    def advance(self, name: str, *, partial: bool = False) -> CampaignStatus: ...

    def activate(
        self, name: str, number: int | None = None, *, anyway: bool = False
    ) -> RoundStatus:
        """Puts a round's model into service: by default the latest. 0 is the starting model.

        One that has an `objection` is refused, unless it is wanted `anyway`.
        """
