"""The selection job: workers annotate the pool in chunks, and one of them merges the candidates."""

from collections.abc import Callable
from typing import Annotated

from prometheus_client import Counter
from pydantic import Field

from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE, Budget
from tlink.active.candidates import candidates_of, pack, unpack, with_labels
from tlink.active.selection import select_among
from tlink.active.strategies import strategy_named
from tlink.document import Document, Failure
from tlink.document.links import LinkKind, kind_named
from tlink.jobs import Json
from tlink.jobs.documents import read_documents
from tlink.jobs.kinds import Arguments, JobKind, Run

KIND = "select"

_POOL_PAIRS = Counter("tlink_selection_pool_pairs", "Pairs that selection jobs looked at.")
_PICKED_PAIRS = Counter(
    "tlink_selection_picked_pairs", "Pairs that selection jobs picked.", ["strategy", "level"]
)


class SelectArguments(Arguments):
    """As the options of `tlink select`. `exclude` holds the keys of pairs that are taken."""

    budget: int | str
    price: str | float = str(DEFAULT_PRICE)
    judgments: int = DEFAULT_JUDGMENTS
    strategy: str = "default"
    seed: int = 0
    exclude: list[Annotated[str, Field(pattern="^[0-9a-f]{16}$")]] = Field(default_factory=list)
    model: str | None = None
    kind: str = LinkKind.TIME.value

    def to_budget(self) -> Budget:
        return Budget.parse(str(self.budget), str(self.price), self.judgments)


def selection_job(
    model_id: Callable[[str | None], str],
    annotate: Callable[[str | None, list[Json], LinkKind], list[Document | Failure]],
) -> JobKind[SelectArguments]:
    """The job that selects pairs.

    `model_id` pins the named or the active model, with which `annotate` takes a chunk.
    """

    def prepare(arguments: SelectArguments) -> SelectArguments:
        arguments.to_budget()
        strategy_named(arguments.strategy)
        kind_named(arguments.kind)
        return arguments.model_copy(update={"model": model_id(arguments.model)})

    def process(arguments: SelectArguments, items: list[Json]) -> list[Json]:
        kind = kind_named(arguments.kind)
        results = map(with_labels, annotate(arguments.model, items, kind), read_documents(items))
        return [r if isinstance(r, Failure) else pack(candidates_of(r, kind)) for r in results]

    return JobKind(
        name=KIND,
        arguments=SelectArguments,
        items="documents",
        prepare=prepare,
        process=process,
        finish=_merge,
    )


def _merge(arguments: SelectArguments, run: Run) -> dict[str, Json]:
    selection = select_among(
        map(unpack, run.items()),
        arguments.to_budget(),
        strategy=arguments.strategy,
        seed=arguments.seed,
        exclude=arguments.exclude,
        again=lambda: map(unpack, run.items()),
    )
    run.emit(pick.to_json() for pick in selection.items)
    summary = selection.summary()
    _POOL_PAIRS.inc(selection.pool.pairs)
    for level, count in summary["picked_by_level"].items():
        _PICKED_PAIRS.labels(selection.strategy, level).inc(count)
    return summary
