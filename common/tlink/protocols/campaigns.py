"""Campaigns: a pool and a budget, spent in rounds."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Protocol

from tlink.protocols.tasks import Design, Item, TaskStatus
from tlink.runtime.errors import InputError

MAX_ROUNDS = 50


@dataclass(frozen=True, slots=True)
class Plan:
    """What a campaign may spend, and how.

    `budget` is a number of items (`500`) or money (`300usd`) at `price` a judgment; empty means the
    whole pool. `test_share` of it buys the test set. `model` is the starting model, or the active
    one if empty. Pairs that the pool already links are left out or, with `relabel`, are the only
    ones asked about. Campaigns for events or times have no test set, rounds or model.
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

    def __post_init__(self) -> None:
        if not 1 <= self.rounds <= MAX_ROUNDS:
            raise InputError(f"a campaign has from 1 to {MAX_ROUNDS} rounds")
        if abs(self.seed) >= 2**63:
            raise InputError("the seed is too large")
        if not 0 < self.test_share <= 0.5:
            raise InputError("the test set takes more than 0 and at most 0.5 of the budget")


class Stage(StrEnum):
    """Waiting for judgments; ready to be advanced; or with nothing left to do."""

    COLLECTING = "collecting"
    READY = "ready"
    FINISHED = "finished"


class Verdict(StrEnum):
    BETTER = "better"
    WORSE = "worse"
    CANNOT_TELL = "cannot-tell"


@dataclass(frozen=True, slots=True)
class Gain:
    """Test accuracy less the starting model's, pair by pair, with its 95% interval."""

    difference: float
    low: float
    high: float
    verdict: Verdict


@dataclass(frozen=True, slots=True)
class RoundStatus:
    """Round 0 is the starting model. A round has no `model` until it has been trained on.

    `items` went out in this round, and `labels` are those of all rounds that its model learned.
    """

    number: int
    items: int
    model: str = ""
    labels: int = 0
    accuracy: float | None = None
    gain: Gain | None = None


@dataclass(frozen=True, slots=True)
class CampaignStatus:
    """`spent` is money: every judgment paid for, at the plan's price.

    `limit` is the budget, if that is money and not a number of items. `pool` counts the items that
    could be asked, and `test_labels` the `test_items` that have an answer to score against.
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
