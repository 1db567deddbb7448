"""What is stored of a campaign, besides its pool. Items are named by their ids."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tlink.protocols.campaigns import Plan
from tlink.protocols.items import Kind

Count = Annotated[int, Field(ge=0, lt=2**31)]


@dataclass
class Round:
    """The items that went out (`pairs`), and the model that came of them. Round 0 is the start.

    `predictions` are the model's answers to the test set, kept so that every round can be scored
    again if the owner changes a label. `digest` identifies the labels that it learned.
    `guesses` are the answers of the model before to this round's items.
    """

    pairs: list[str] = field(default_factory=list)
    model: str = ""
    labels: Count = 0
    digest: str = ""
    predictions: dict[str, str] = field(default_factory=dict)
    guesses: dict[str, str] = field(default_factory=dict)
    model_made: Count = 0


@dataclass
class CampaignRecord:
    """A campaign's plan and progress, as they are stored.

    `pool` counts what can be asked, and `held_out` names the test set's documents.

    A change is stored first and `published` to the crowd after, so a crash between loses nothing.
    The pool holds pairs, items or `whole_documents`. Format 1 had none of the last, and had not
    told the crowd which items are its test set.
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
    whole_documents: bool = False
    format: Literal[1, 2] = 2

    @property
    def trains(self) -> bool:
        return self.plan.design.kind is Kind.RELATIONS or self.whole_documents

    @property
    def training_pairs(self) -> list[str]:
        return [key for each in self.rounds for key in each.pairs]

    @property
    def newest_model(self) -> Round:
        return next(each for each in reversed(self.rounds) if each.model)

    @property
    def is_on_last_round(self) -> bool:
        """Whether all its items have gone out, unless the budget is raised."""
        return not self.trains or len(self.rounds) > self.plan.rounds or bool(self.rounds[-1].model)


RECORD = TypeAdapter(CampaignRecord)
