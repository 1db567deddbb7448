"""What can happen to a task. A task is stored as the list of its facts, in order.

These classes are the stored format: a later version may add facts, and fields with defaults.
"""

import datetime
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from tlink.protocols.tasks import Action, Answer, Design, Item


@dataclass(frozen=True, slots=True)
class Created:
    """The secret `salt` keeps outsiders from working out which items are gold."""

    design: Design
    salt: str
    format: Literal[1] = 1
    type: Literal["created"] = "created"


@dataclass(frozen=True, slots=True)
class Added:
    item: Item
    type: Literal["added"] = "added"


@dataclass(frozen=True, slots=True)
class Granted:
    quota: Annotated[int, Field(ge=0, lt=2**63)]
    type: Literal["granted"] = "granted"


@dataclass(frozen=True, slots=True)
class Invited:
    """A new link, in place of any earlier one; the owner's if there is no `worker`."""

    worker: str | None
    token_hash: str
    type: Literal["invited"] = "invited"


@dataclass(frozen=True, slots=True)
class Ruled:
    """The owner's word on a worker."""

    worker: str
    ruling: Action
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
    """From a platform, it answers the `Sent` that has the same `sending`."""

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


_FromOwner = Created | Added | Granted | Invited | Ruled | Settled | Sent | Recalled
Fact = _FromOwner | Leased | Lapsed | Judged | Undone

FACTS: TypeAdapter[list[Fact]] = TypeAdapter(list[Annotated[Fact, Field(discriminator="type")]])
