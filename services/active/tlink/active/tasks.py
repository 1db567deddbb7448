"""The selection job: workers annotate the pool in chunks, and one of them merges the candidates."""

from collections.abc import Callable
from typing import Annotated

from prometheus_client import Counter
from pydantic import Field

from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE, Budget
from tlink.active.candidates import candidates_of, keeping_labels, pack, unpack
from tlink.active.selection import select_among
from tlink.active.strategies import strategy_named
from tlink.document import Document, Failure
from tlink.protocols.classifier import DocumentClassifier
from tlink.protocols.parser import DocumentParser
from tlink.runtime.batching import isolated
from tlink.runtime.jobs import Arguments, JobKind, Json, Run
from tlink.runtime.jobs.documents import document_item, read_documents

KIND = "select"

_REFUSED = "tlink_refused"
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

    def to_budget(self) -> Budget:
        return Budget.parse(str(self.budget), str(self.price), self.judgments)


def selection_job(
    parser: Callable[[], DocumentParser], classifier: Callable[[str | None], DocumentClassifier]
) -> JobKind[SelectArguments]:
    """The two are called in the worker that needs them, so that models load after the fork."""

    def prepare(arguments: SelectArguments) -> SelectArguments:
        arguments.to_budget()
        strategy_named(arguments.strategy)
        return arguments.model_copy(update={"model": classifier(arguments.model).info.id})

    def process(arguments: SelectArguments, items: list[Json]) -> list[Json]:
        model = classifier(arguments.model)

        def annotate(documents: list[Document]) -> list[Document]:
            parsed = parser().parse(documents, all_trees=False, vectors=model.needs_vectors)
            return model.classify(parsed)

        results = keeping_labels(lambda pool: isolated(annotate, list(pool)), map(_read, items))
        return [r if isinstance(r, Failure) else pack(candidates_of(r)) for r in results]

    return JobKind(
        name=KIND,
        arguments=SelectArguments,
        items="documents",
        prepare=prepare,
        process=process,
        finish=_merge,
    )


def pool_item(entry: Document | Failure) -> Json:
    """A document that was refused on arrival goes along, to be listed among the job's failures."""
    if isinstance(entry, Failure):
        return {"id": entry.id, _REFUSED: entry.reason}
    return document_item(entry)


def _read(item: Json) -> Document | Failure:
    if _REFUSED in item:
        return Failure(str(item["id"]), str(item[_REFUSED]))
    return read_documents([item])[0]


def _merge(arguments: SelectArguments, run: Run) -> dict[str, Json]:
    selection = select_among(
        map(unpack, run.items()),
        arguments.to_budget(),
        strategy=arguments.strategy,
        seed=arguments.seed,
        exclude=arguments.exclude,
    )
    run.emit(pick.to_json() for pick in selection.items)
    summary = selection.summary()
    _POOL_PAIRS.inc(selection.pool.pairs)
    for level, count in summary["picked_by_level"].items():
        _PICKED_PAIRS.labels(selection.strategy, level).inc(count)
    return summary
