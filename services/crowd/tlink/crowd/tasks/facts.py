"""What can happen to a task. A task is stored as the list of its facts, in order.

These classes are the stored format: a later version may add facts, and fields with defaults.
"""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tlink.protocols.items import Answer, Item
from tlink.protocols.studies import Study
from tlink.protocols.tasks import Design, OwnerAction, WorkerRole


@dataclass(frozen=True, slots=True)
class Created:
    """The first fact of every task.

    The secret `salt` keeps outsiders from working out which items are gold.
    """

    design: Design
    salt: str
    format: Literal[1] = 1
    type: Literal["created"] = "created"


@dataclass(frozen=True, slots=True)
class Added:
    """A new item or gold question."""

    item: Item
    type: Literal["added"] = "added"


@dataclass(frozen=True, slots=True)
class Marked:
    """New values for these two fields of an item."""

    item: str
    held_out: bool
    guess: Answer
    type: Literal["marked"] = "marked"


@dataclass(frozen=True, slots=True)
class Granted:
    """The most judgments that may be paid for, or None for no limit."""

    quota: Annotated[int, Field(ge=0, lt=2**63)] | None
    type: Literal["granted"] = "granted"


@dataclass(frozen=True, slots=True)
class Sealed:
    """The answers so far can no longer be undone. If `final`, no more items will be added."""

    final: bool
    type: Literal["sealed"] = "sealed"


@dataclass(frozen=True, slots=True)
class Invited:
    """A new link, in place of any earlier one; the owner's if there is no `worker`.

    A `decisive` model closes an item by giving tlink's guess, and otherwise has no vote.
    """

    worker: str | None
    token_hash: str
    role: WorkerRole = WorkerRole.PERSON
    decisive: bool = False
    type: Literal["invited"] = "invited"


@dataclass(frozen=True, slots=True)
class Advertised:
    """A study's terms and its link. Without a link it is closed to newcomers."""

    study: Study
    token_hash: str | None
    type: Literal["advertised"] = "advertised"


@dataclass(frozen=True, slots=True)
class Unlinked:
    """Every link was withdrawn: the workers', the owner's and the study's."""

    type: Literal["unlinked"] = "unlinked"


@dataclass(frozen=True, slots=True)
class Ruled:
    """The owner's word on a worker.

    Reinstating forgives their misses on gold and, unless it `keeps_credit`, forgets their hits.
    """

    worker: str
    ruling: OwnerAction
    keeps_credit: bool = False
    type: Literal["ruled"] = "ruled"


@dataclass(frozen=True, slots=True)
class Settled:
    """The owner's answer to an item. No answer reopens it or, if it is gold, retires it."""

    item: str
    answer: Answer
    type: Literal["settled"] = "settled"


@dataclass(frozen=True, slots=True)
class Leased:
    """An item is held for a worker, who is shown this `date` and this `goal` for their progress."""

    worker: str
    item: str
    ticket: str
    expires: float
    date: datetime.date | None
    goal: Annotated[int, Field(ge=0, lt=2**31)]
    type: Literal["leased"] = "leased"


@dataclass(frozen=True, slots=True)
class Lapsed:
    """The worker's item went back to the queue."""

    worker: str
    type: Literal["lapsed"] = "lapsed"


@dataclass(frozen=True, slots=True)
class Judged:
    """A worker answered an item.

    From a platform, it answers the `Sent` that has the same `sending`.
    """

    worker: str
    item: str
    answer: Answer
    reason: str = ""
    sending: int = 0
    type: Literal["judged"] = "judged"


@dataclass(frozen=True, slots=True)
class Undone:
    """The worker took back their answer to the item."""

    worker: str
    item: str
    type: Literal["undone"] = "undone"


@dataclass(frozen=True, slots=True)
class Skipped:
    """A model had no usable answer to the item, and is not asked it again."""

    worker: str
    item: str
    type: Literal["skipped"] = "skipped"


@dataclass(frozen=True, slots=True)
class Rejected:
    """The owner refused to pay a platform for a judgment that had been collected."""

    worker: str
    item: str
    sending: int = 0
    type: Literal["rejected"] = "rejected"


@dataclass(frozen=True, slots=True)
class Sent:
    """The item went to a platform. Its judgments are awaited, and their price is set aside.

    A platform may put it to a worker who has answered it in an earlier batch, and charge again.
    So `sending` counts how often the item went out before.
    """

    item: str
    judgments: Annotated[int, Field(gt=0)]
    sending: int = 0
    type: Literal["sent"] = "sent"


@dataclass(frozen=True, slots=True)
class Recalled:
    """Nothing more will come from the platforms."""

    type: Literal["recalled"] = "recalled"


_OfTask = Created | Added | Marked | Granted | Sealed | Settled
_OfPeople = Invited | Advertised | Unlinked | Ruled
_OfWork = Leased | Lapsed | Judged | Undone | Skipped
Fact = _OfTask | _OfPeople | _OfWork | Sent | Recalled | Rejected

FACTS: TypeAdapter[list[Fact]] = TypeAdapter(list[Annotated[Fact, Field(discriminator="type")]])
