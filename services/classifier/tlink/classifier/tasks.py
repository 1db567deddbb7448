"""Training as a stored job."""

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from tlink.document.failures import raising_failures
from tlink.jobs import Json
from tlink.jobs.documents import read_documents
from tlink.jobs.kinds import Arguments, JobKind, Run
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.access import Permission

if TYPE_CHECKING:
    from tlink.classifier.registry import Registry

TRAIN = "train"


class TrainArguments(Arguments):
    """The new model's name, and its `TrainingOptions`."""

    name: str
    preset: str = "default"
    base: str | None = None
    tree_kernel: str | None = None
    cost: float | None = None
    parts: list[str] = []  # noqa: RUF012 - pydantic copies it
    time_words: str = ""

    @property
    def options(self) -> TrainingOptions:
        settings = self.preset, self.base, self.tree_kernel, self.cost
        return TrainingOptions(*settings, tuple(self.parts), self.time_words)


def training_job(registry: Callable[[], "Registry"]) -> JobKind[TrainArguments]:
    """The job that trains a model and stores it."""

    def prepare(arguments: TrainArguments) -> TrainArguments:
        pinned = registry().pinned(arguments.name, arguments.options)
        return arguments.model_copy(update={"base": pinned.base})

    def finish(arguments: TrainArguments, run: Run) -> dict[str, Json]:
        started = time.monotonic()
        # A model that silently lacked some labels would look like any other.
        documents = raising_failures(read_documents(run.items()))
        info, skipped = registry().train_and_count(
            arguments.name, documents, arguments.options, run.progress
        )
        seconds = round(time.monotonic() - started, 3)
        return {"model": info.id, "examples": info.examples, "seconds": seconds, "skipped": skipped}

    return JobKind(
        TRAIN, TrainArguments, prepare=prepare, finish=finish, long=True, needs=Permission.TRAIN
    )
