"""How a service describes its jobs."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from tlink.jobs.model import Json
from tlink.runtime.access import Permission
from tlink.runtime.errors import InputError

# Celery's default name, so that a plain client needs no routing.
SHORT_QUEUE = "celery"
LONG_QUEUE = "celery.long"


class Arguments(BaseModel):
    """The base of each kind's arguments."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


KindArguments = TypeVar("KindArguments", bound=Arguments)


class Run(Protocol):
    """A job as its last step sees it. A step may run twice: key side effects on `job_id`."""

    @property
    def job_id(self) -> str: ...

    def items(self) -> Iterator[Json]:
        """The outputs of `process` in input order, or the inputs if the kind has no `process`."""

    def emit(self, results: Iterable[Json]) -> None:
        """Adds to the job's results. A `Failure` among them is listed and counted as one."""

    def progress(self, stage: str, fraction: float) -> None:
        """Tells those who watch. Raises `StoppedError` if the job has been cancelled."""


@dataclass(frozen=True)
class JobKind(Generic[KindArguments]):
    """A job is arguments and a list of JSON items, which a plain Celery client calls `items`.

    `prepare` runs at submission, to check the arguments and pin what may change, such as a model.
    `process` runs on chunks of items in parallel. It gives any number of JSON values, and a
    `Failure` for a bad item. Those are the job's results, unless there is a `finish`, which then
    runs once, on the long queue if `long`, and returns the job's summary. A caller must have the
    permission that it `needs`.
    """

    name: str
    arguments: type[KindArguments]
    items: str = "documents"
    prepare: Callable[[KindArguments], KindArguments] | None = None
    process: Callable[[KindArguments, list[Json]], Iterable[Json]] | None = None
    finish: Callable[[KindArguments, Run], Mapping[str, Json] | None] | None = None
    long: bool = False
    needs: Permission = Permission.CLIENT

    def read_arguments(self, given: Json) -> KindArguments:
        try:
            return self.arguments.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
            place = ".".join(map(str, fault["loc"]))
            if fault["type"] == "extra_forbidden":
                known = ", ".join([self.items, *self.arguments.model_fields, "request_key"])
                raise InputError(
                    f"{self.name} has no argument {place!r}: it takes {known}"
                ) from None
            raise InputError(f"{self.name}: {place or 'arguments'}: {fault['msg']}") from None
