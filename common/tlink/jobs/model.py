"""What users see of a job."""

import datetime
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from tlink.document import Failure

Json = Any


def item_id(item: Json) -> str:
    return str(item.get("id", "")) if isinstance(item, dict) else ""


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUCCEEDED = "succeeded"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Job:
    """`total`, `done` and `failed` count items. `stage` and `fraction` describe the last step."""

    id: str
    kind: str
    state: State
    total: int
    done: int
    failed: int
    stage: str
    fraction: float
    error: str
    arguments: dict[str, Json]
    summary: dict[str, Json]
    created: datetime.datetime
    expires: datetime.datetime | None

    @property
    def has_ended(self) -> bool:
        return self.state not in (State.QUEUED, State.RUNNING)


class Page(NamedTuple):
    """Some of a job's results, each as JSON text. The last page has an empty `next_token`."""

    results: list[bytes]
    failures: list[Failure]
    next_token: str
