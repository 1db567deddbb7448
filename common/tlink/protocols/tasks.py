"""Crowdsourcing tasks: how their items are put, what comes back, and where the work stands."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from tlink.protocols.items import (
    Answer,
    Item,
    Kind,
)
from tlink.protocols.studies import Study
from tlink.runtime.errors import InputError

MAX_ITEMS = 100_000
MAX_JUDGMENTS_AN_ITEM = 50


def check_task_name(name: str) -> None:
    """Refuses a name that cannot be part of links, file names and models' names."""
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,59}", name):
        raise InputError(
            f"{name[:80]!r} will not do as a name: use up to 60 letters, digits, '.', '_' and '-'"
        )


@dataclass(frozen=True, slots=True)
class Template:
    """How spans are asked for: a column of Inel & Aroyo's Table 3."""

    explicit: bool
    reason_for_none: bool = False
    reason_for_all: bool = False
    highlight: bool = False


# P7 differs from P3 only in its longer list of candidates.
TEMPLATES = {
    "P1": Template(explicit=True),
    "P2": Template(explicit=True, reason_for_none=True),
    "P3": Template(explicit=True, reason_for_none=True, reason_for_all=True),
    "P4": Template(explicit=False),
    "P5": Template(explicit=False, reason_for_none=True),
    "P6": Template(explicit=False, reason_for_none=True, reason_for_all=True),
    "P7": Template(explicit=True, reason_for_none=True, reason_for_all=True),
    "P8": Template(explicit=True, reason_for_none=True, reason_for_all=True, highlight=True),
}


@dataclass(frozen=True, slots=True)
class Design:
    """How a task asks.

    Each item gets `judgments` answers from different people. With a higher `max_judgments`, it gets
    more until one answer leads by `judgments`. An item that is left unanswered for `lease_seconds`
    returns to the queue.
    """

    kind: Kind = Kind.RELATIONS
    template: str = "P8"
    judgments: int = 3
    max_judgments: int | None = None
    lease_seconds: int = 600
    builtin_gold: bool = True

    def __post_init__(self) -> None:
        if self.template not in TEMPLATES:
            raise InputError(f"there is no template {self.template!r}; choose from P1 to P8")
        if not 1 <= self.judgments <= self.most_judgments <= MAX_JUDGMENTS_AN_ITEM:
            raise InputError(
                f"an item takes from 1 to {MAX_JUDGMENTS_AN_ITEM} judgments, "
                "and the maximum cannot be below the usual number"
            )
        if not 1 <= self.lease_seconds <= 10**6:
            raise InputError("an item is held for 1 to 1,000,000 seconds")

    @property
    def most_judgments(self) -> int:
        return self.judgments if self.max_judgments is None else self.max_judgments


@dataclass(frozen=True, slots=True)
class ItemJudgment:
    """One worker's answer to the item with this id. `discarded` if the worker is stopped.

    `words` are those of its spans, and `by_model` says that the worker is a language model.
    """

    item: str
    worker: str
    answer: Answer
    reason: str = ""
    discarded: bool = False
    words: tuple[str, ...] = ()
    by_model: bool = False


class ItemOutcome(StrEnum):
    """Where an item stands. SETTLED is the owner's word, and BAD a vote for BAD-SENTENCE."""

    OPEN = "open"
    DECIDED = "decided"
    TIED = "tied"
    SETTLED = "settled"
    BAD = "bad"


@dataclass(frozen=True, slots=True)
class ItemResult:
    """An item's kept judgments, aggregated.

    `scores` are vote shares for a relation, and CrowdTruth's entity-sentence scores for spans, with
    every candidate listed. `answer` is the leading relation, or the spans that score over a half;
    it is empty if there is no judgment or the lead is shared. `by_model` of the `judgments` are
    language models'.
    """

    item: Item
    outcome: ItemOutcome
    judgments: int
    answer: Answer = ()
    scores: dict[str, float] = field(default_factory=dict)
    by_model: int = 0


class Standing(StrEnum):
    """Whether a worker may work, and whether their work counts.

    A stopped worker's judgments are discarded. One whose link is revoked keeps them.
    """

    ACTIVE = "active"
    STOPPED = "stopped"
    REVOKED = "revoked"
    PLATFORM = "platform"


class WorkerRole(StrEnum):
    """How a worker came to a task.

    A PARTICIPANT came by a study's open link. A MODEL is not paid from the task's quota.
    """

    PERSON = "person"
    PARTICIPANT = "participant"
    MODEL = "model"


@dataclass(frozen=True, slots=True)
class WorkerStatus:
    """A worker's record. `quality` is CrowdTruth's, over the kept judgments."""

    name: str
    standing: Standing
    judgments: int
    gold_answered: int
    gold_missed: int
    quality: float | None = None
    role: WorkerRole = WorkerRole.PERSON


@dataclass(frozen=True, slots=True)
class GoldStatus:
    """A gold question and how it fared. One with no `item.gold` is retired."""

    item: Item
    answered: int
    missed: int


@dataclass(frozen=True, slots=True)
class TaskStatus:
    """A task's progress. `paid` judgments are the `kept`, `discarded` and `gold` ones together.

    `wanted` more would finish the open items. `finished` means that nothing more can be asked,
    because no item is open or the quota is spent. `awaited` judgments are out on a platform.
    Those `by_model` are in no other count.
    """

    name: str
    design: Design
    items: int
    open: int
    tied: int
    bad: int
    wanted: int
    paid: int
    kept: int
    discarded: int
    gold: int
    finished: bool
    quota: int | None = None
    agreement: float | None = None
    alpha: float | None = None
    workers: tuple[WorkerStatus, ...] = ()
    warnings: tuple[str, ...] = ()
    awaited: int = 0
    by_model: int = 0
    study: Study | None = None


@dataclass(frozen=True, slots=True)
class Turn:
    """All that an annotator is told. There is no `item` when they have nothing to do.

    The item's id is the ticket to answer with, and `undo` the ticket of the answer before it.
    `goal` is about how many they will have `answered` by the end. `undone` is the answer to this
    item that they took back. `complete` says that no more will come. A study's participant who is
    done gets its `code` and `return_url`.
    """

    annotator: str
    design: Design
    stopped: bool
    answered: int
    goal: int = 0
    item: Item | None = None
    undo: str = ""
    undone: Answer = ()
    undone_reason: str = ""
    complete: bool = False
    code: str = ""
    return_url: str = ""


class OwnerAction(StrEnum):
    """What the owner can do to a worker. SETTLE is for an item, and RECALL for platforms' work."""

    REVOKE = "revoke"
    STOP = "stop"
    REINSTATE = "reinstate"
    SETTLE = "settle"
    RECALL = "recall"


class Platform(StrEnum):
    """A site that a task's items can be sent to as files."""

    LABEL_STUDIO = "label-studio"
    MTURK = "mturk"


@dataclass(frozen=True, slots=True)
class ImportReport:
    """How many judgments of a results file were new, and how many were left out, by reason.

    `withdrawn` ones had been collected before, and have since been rejected.
    """

    added: int
    skipped: dict[str, int] = field(default_factory=dict)
    withdrawn: int = 0
