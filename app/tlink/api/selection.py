"""Picks the pairs of a pool that are worth paying labels for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from tlink.active import selection
from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE, Budget
from tlink.active.candidates import keeping_labels
from tlink.active.strategies import strategy_named
from tlink.active.taken import labelled_keys, taken_keys
from tlink.api.inputs import FilePath, Inputs, flattened, read_documents
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import ModelSource, Services, model_name
from tlink.batching.batches import each_document
from tlink.document import Document, Failure
from tlink.document.links import LinkKind, kind_named
from tlink.formats.tables.sheet import check_new_sheet, write_sheet
from tlink.pipeline import predict_links
from tlink.reports.layout import Part, Table

if TYPE_CHECKING:
    from tlink.client.connection import Connection

Taken: TypeAlias = "Inputs | Selected | Iterable[Inputs | Selected]"
"""Sheets, saved or earlier selections, and labelled corpora or documents."""

_NO_PAIRS = {
    LinkKind.TIME: "no sentence of the pool has both an event and a time",
    LinkKind.DATE: "no document of the pool has both a date and an event",
    LinkKind.EVENT: "no two events of the pool are neighbours",
}


@dataclass(frozen=True, slots=True, repr=False)
class Selected(Result, selection.Selection):
    """The picked pairs, the best first, with what they cost and save."""

    def save(self, sheet: FilePath) -> None:
        """Writes a new .csv or .xlsx sheet to label, which `train` reads back."""
        check_new_sheet(Path(sheet))
        write_sheet(Path(sheet), (pick.question for pick in self.items))

    def record(self) -> dict[str, Any]:
        return selection.Selection.to_json(self)

    def parts(self, most: int | None = 20) -> Iterator[Part]:
        """The first `most` pairs, and then the figures of the pool."""
        shown, pool, summary = self.items[:most], self.pool, self.summary()
        for number, pick in enumerate(shown, 1):
            yield f"{number}. {pick.question.marked}"
            yield f"   {pick.question.document}: {pick.reason}"
        if len(shown) < len(self.items):
            yield f"... and {len(self.items) - len(shown):,} more"
        yield ""
        yield (
            f"Documents: {pool.documents:,}. Pairs: {pool.pairs:,}, of which "
            f"{pool.repeated:,} repeated and {pool.labelled:,} labelled or handed out."
        )
        picked = summary["picked_by_level"]
        rows = [[name, n, n / (pool.open or 1), picked[name]] for name, n in pool.by_level.items()]
        yield from ("", Table(["Level", "Open pairs", "Share", "Picked"], rows), "")
        yield (
            f"Picked: {len(self.items):,}. Cost: {summary['cost']:,.2f}, at "
            f"{summary['judgments']} × {summary['price']:g} a pair. "
            f"Saved against labelling them all: {summary['saved']:,.2f}."
        )


def select(
    *pool: Inputs,
    budget: int | str,
    price: float | str = str(DEFAULT_PRICE),
    judgments: int = DEFAULT_JUDGMENTS,
    strategy: str = "default",
    seed: int = 0,
    kind: str = LinkKind.TIME,
    exclude: Taken = (),
    relabel: bool = False,
    out: FilePath | None = None,
    model: "ModelSource | None" = None,
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
    **reading: Any,
) -> Selected:
    """Picks pairs within a budget: a number of pairs, or money such as "300usd".

    `exclude` are pairs that are taken. With `relabel`, pairs that the pool itself labels may be
    picked. `out` is a new sheet to write them to. `kind` is "links", "date_links" or
    "event_links".
    """
    failures = Failures(reporter := reporter or Reporter())
    limit = Budget.parse(str(budget), str(price), judgments)
    strategy_named(strategy)
    wanted = kind_named(kind)
    if out:
        check_new_sheet(Path(out))
    documents = reporter.counting(read_documents(pool, reading, reporter), "documents")
    if relabel:
        unlabelled: dict[str, Any] = {wanted: []}
        documents = (replace(d, **unlabelled) if isinstance(d, Document) else d for d in documents)
    with Services(server, engine) as services:
        options: dict[str, Any] = {"strategy": strategy, "seed": seed, "kind": wanted}
        options["exclude"] = sorted(_taken(exclude, services))
        if services.connection:
            options |= {"budget": str(budget), "price": str(price), "judgments": judgments}
            options["model"] = model_name(model)
            found = _select_there(documents, options, services.connection, failures, reporter)
            chosen = selection.Selection.from_json(found, limit)
        else:
            link = partial(predict_links, services.parser, services.classifier(model), kind=wanted)
            annotated = keeping_labels(partial(each_document, link), documents)
            chosen = selection.select(failures.skip(annotated), limit, **options)
    failures.finish()
    result = Selected(**fields_of(chosen))
    if out and result.items:
        result.save(out)
    if result.pool.documents and len(result.items) < limit.limit:
        reporter.warn(_shortfall(result, wanted))
    return result


def _taken(exclude: Taken, services: Services) -> set[str]:
    """The keys of the pairs that are taken."""
    given: list[Any] = list(exclude) if isinstance(exclude, list | tuple) else [exclude]
    keys = {
        pick.question.key for each in given if isinstance(each, Selected) for pick in each.items
    }
    others = list(flattened(each for each in given if not isinstance(each, Selected)))
    if documents := [each for each in others if isinstance(each, Document)]:
        keys.update(labelled_keys(documents, services.parser, "`exclude`"))
    paths = (Path(each) for each in others if isinstance(each, str))
    return keys | taken_keys(paths, lambda: services.parser)


def _select_there(
    pool: Iterable[Document | Failure],
    arguments: dict[str, Any],
    connection: "Connection",
    failures: Failures,
    reporter: Reporter,
) -> dict[str, Any]:
    from tlink.api.jobs import follow
    from tlink.client.active import ActiveClient

    client = ActiveClient(connection)
    job = client.start_selection(failures.skip(pool), **arguments)
    follow(client.jobs, job.id, reporter)
    list(failures.skip(client.jobs.failures(job.id)))
    return client.selection(job.id)


def _shortfall(result: Selected, kind: LinkKind) -> str:
    limit, found = result.budget.limit, len(result.items)
    message = f"the budget buys {limit:,} pairs, but only {found:,} could be picked"
    if not result.pool.pairs:
        return f"{message}: {_NO_PAIRS[kind]}"
    if strategy_named(result.strategy).skips_level_0 and result.pool.by_level["0"]:
        return f"{message}; `strategy` uncertainty also picks from Level 0"
    return message
