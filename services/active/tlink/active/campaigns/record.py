"""What is stored of a campaign, besides its pool. Pairs are named by `Question.key`."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tlink.protocols.campaigns import Plan
from tlink.protocols.tasks import Kind

Count = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass
class Round:
    """The `pairs` that went out, and the model that came of them; round 0 is the starting model.

    `predictions` are the model's answers to the test set, kept so that every round can be scored
    again if the owner changes a label. `digest` identifies the labels that it learned.
    """

    pairs: list[str] = field(default_factory=list)
    model: str = ""
    labels: Count = 0
    digest: str = ""
    predictions: dict[str, str] = field(default_factory=dict)


@dataclass
class Record:
    """`pool` counts what can be asked, and `held_out` names the test set's documents.

    A change is stored first and `published` to the crowd after, so a crash between loses nothing.
    """

    name: str
    plan: Plan
    pool: Count
    held_out: list[str] = field(default_factory=list)
    test: list[str] = field(default_factory=list)
    rounds: list[Round] = field(default_factory=list)
    pool_used_up: bool = False
    warnings: list[str] = field(default_factory=list)
    published: bool = False
    format: Literal[1] = 1

    @property
    def trains(self) -> bool:
        return self.plan.design.kind is Kind.RELATIONS

    @property
    def training_pairs(self) -> list[str]:
        return [key for each in self.rounds for key in each.pairs]

    @property
    def newest_model(self) -> Round:
        return next(each for each in reversed(self.rounds) if each.model)


RECORD = TypeAdapter(Record)
