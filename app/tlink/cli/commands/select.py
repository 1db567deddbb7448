"""`tlink select`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tlink.active.budget import DEFAULT_JUDGMENTS, DEFAULT_PRICE, Budget
from tlink.active.strategies import STRATEGIES
from tlink.cli.inputs import Failures, input_options, read_inputs
from tlink.cli.models import model_option
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import print_json, print_table, printable, progress, warn
from tlink.document import Document, Failure

if TYPE_CHECKING:
    from tlink.archive.source import Reading

_SHOWN_WITH_SHEET = 3


@click.command()
@input_options
@click.option(
    "--budget",
    required=True,
    metavar="N",
    help="A number of pairs (2000), or an amount of money (300usd, '$300').",
)
@click.option(
    "--price",
    default=str(DEFAULT_PRICE),
    show_default=True,
    metavar="MONEY",
    help="The price of a judgment.",
)
@click.option(
    "--judgments",
    type=click.IntRange(1),
    default=DEFAULT_JUDGMENTS,
    show_default=True,
    help="Judgments a pair.",
)
@click.option(
    "--strategy",
    type=click.Choice(list(STRATEGIES), case_sensitive=False),
    default="default",
    help=" ".join(f"{name}: {each.description}." for name, each in STRATEGIES.items()),
)
@click.option("--seed", default=0, show_default=True, help="The same seed gives the same pick.")
@click.option(
    "--exclude",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="Pairs that are taken: a sheet, a folder of sheets, an earlier JSON result or a labelled "
    "corpus. Repeatable.",
)
@click.option("--relabel", is_flag=True, help="Also pick pairs that the pool itself labels.")
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a new .csv or .xlsx sheet to label, which `tlink train` reads back.",
)
@model_option
@engine_option
@server_option
@format_option()
def command(
    files: tuple[str, ...],
    reading: "Reading",
    exclude: tuple[Path, ...],
    relabel: bool,
    out: Path | None,
    engine: str | None,
    server: str | None,
    output_format: str,
    **arguments: Any,
) -> None:
    """Pick the pairs of a pool that are worth paying labels for.

    The pool is any files or folders that `tlink annotate` reads.

    \b
    tlink select news/ --budget 300usd --out round1.csv
    """
    from tlink.api import open_parser
    from tlink.api.services import refuse_parser_options
    from tlink.cli.taken import taken_keys
    from tlink.formats.tables.sheet import check_new_sheet, write_sheet
    from tlink.protocols.questions import Question

    budget = Budget.parse(arguments["budget"], arguments["price"], arguments["judgments"])
    if out:
        check_new_sheet(out)
    arguments["exclude"] = sorted(taken_keys(exclude, lambda: open_parser(engine, server)))
    pool = progress(read_inputs(files, reading), "documents")
    if relabel:
        pool = _without_labels(pool)
    failures = Failures()
    if server:
        refuse_parser_options(engine, None)
        result = _on_server(pool, arguments, server, failures)
    else:
        result = _in_process(pool, budget, arguments, engine, failures)

    if not result["pool"]["documents"]:
        failures.finish()  # rather than print what looks like an empty pool
    if out and result["items"]:
        write_sheet(out, (Question.from_json(item["question"]) for item in result["items"]))
    if output_format == "json":
        print_json(result)
    else:
        _print(result, out)
    if len(result["items"]) < result["limit"]:
        warn(_shortfall(result))
    failures.finish()


def _without_labels(pool: Iterable[Document | Failure]) -> Iterator[Document | Failure]:
    return (replace(each, links=[]) if isinstance(each, Document) else each for each in pool)


def _in_process(
    pool: Iterable[Document | Failure],
    budget: Budget,
    arguments: dict[str, Any],
    engine: str | None,
    failures: Failures,
) -> dict[str, Any]:
    from tlink.active.candidates import keeping_labels
    from tlink.active.selection import select
    from tlink.api import open_parser
    from tlink.batching.batches import each_document
    from tlink.classifier.classifier import Classifier
    from tlink.pipeline import predict_links

    parser = open_parser(engine)
    link = partial(predict_links, parser, Classifier.load(arguments["model"] or None, parser))
    annotated = keeping_labels(partial(each_document, link), pool)
    options = {name: arguments[name] for name in ("strategy", "seed", "exclude")}
    return select(failures.skip(annotated), budget, **options).to_json()


def _on_server(
    pool: Iterable[Document | Failure], arguments: dict[str, Any], server: str, failures: Failures
) -> dict[str, Any]:
    from tlink.cli.waiting import follow
    from tlink.client.active import ActiveClient
    from tlink.client.connection import Connection

    with Connection(server) as connection:
        client = ActiveClient(connection)
        job = client.start_selection(failures.skip(pool), **arguments)
        follow(client.jobs, job.id)
        list(failures.skip(client.jobs.failures(job.id)))
        return client.selection(job.id)


def _print(result: dict[str, Any], sheet: Path | None) -> None:
    items, pool, picked = result["items"], result["pool"], result["picked_by_level"]
    shown = items[:_SHOWN_WITH_SHEET] if sheet else items
    for number, item in enumerate(shown, 1):
        click.echo(printable(f"{number}. {item['text']}"))
        click.echo(printable(f"   {item['document']}: {item['reason']}"))
    if len(shown) < len(items):
        click.echo(f"... and {len(items) - len(shown):,} more")
    click.echo(
        f"\nDocuments: {pool['documents']:,}. Pairs: {pool['pairs']:,}, of which "
        f"{pool['repeated']:,} repeated and {pool['labelled']:,} labelled or handed out.\n"
    )
    total = sum(pool["by_level"].values())
    print_table(
        ["Level", "Open pairs", "Share", "Picked"],
        [[name, n, n / (total or 1), picked[name]] for name, n in pool["by_level"].items()],
    )
    click.echo(
        f"\nPicked: {len(items):,}. Cost: {result['cost']:,.2f}, at {result['judgments']} × "
        f"{result['price']:g} a pair. Saved against labelling them all: {result['saved']:,.2f}."
    )
    if sheet and items:
        click.echo(
            f"Fill in the label column of {sheet} with BEFORE, AFTER, OVERLAP, VAGUE, NOT-RELATED "
            f"or BAD, then:\n  tlink train {sheet} --base bundled --out my-model"
        )


def _shortfall(result: dict[str, Any]) -> str:
    pool, found = result["pool"], len(result["items"])
    message = f"the budget buys {result['limit']:,} pairs, but only {found:,} could be picked"
    if not pool["pairs"]:
        return f"{message}: no sentence of the pool has both an event and a time"
    if STRATEGIES[result["strategy"]].skips_level_0 and pool["by_level"]["0"]:
        return f"{message}; --strategy uncertainty also picks from Level 0"
    return message
