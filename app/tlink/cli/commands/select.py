"""`tlink select`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.api import DEFAULT_JUDGMENTS, DEFAULT_PRICE, STRATEGIES
from tlink.cli.inputs import input_options
from tlink.cli.models import kind_option, model_option
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import print_json, print_parts
from tlink.cli.terminal import Terminal
from tlink.protocols.corrections import EVENTS, TIMES

_SHOWN_WITH_SHEET = 3


@click.command()
@input_options
@click.option(
    "--budget",
    required=True,
    metavar="N",
    help="A number of pairs or sentences (2000), or an amount of money (300usd, '$300').",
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
@click.option(
    "--task",
    type=click.Choice([EVENTS, TIMES], case_sensitive=False),
    help="Pick sentences in which to mark these, and not pairs.",
)
@kind_option
@model_option
@engine_option
@server_option
@format_option()
def command(files: tuple[str, ...], out: Path | None, output_format: str, **options: Any) -> None:
    """Pick the pairs, or the sentences, of a pool that are worth paying labels for.

    The pool is any files or folders that `tlink annotate` reads.

    \b
    tlink select news/ --budget 300usd --out round1.csv
    tlink select reports/ --task events --budget 150 --out round1.xlsx
    """
    terminal = Terminal()
    if task := options.pop("task"):
        del options["kind"]
        picked = api.select_sentences(files, task=task, out=out, reporter=terminal, **options)
        if not picked.documents:
            terminal.finish()  # rather than print what looks like an empty pool
        advice = (
            f"In {out}, put {{braces}} round the {picked.task} and nothing else, and an x "
            f"under `checked` in each row that is done. Then:\n"
            f"  tlink train {out} --out my-model\n"
            f"or, if this sheet is to test a model:\n  tlink evaluate {out} --model my-model"
        )
        _show(picked, out, output_format, advice)
    else:
        selected = api.select(files, out=out, reporter=terminal, **options)
        if not selected.pool.documents:
            terminal.finish()
        advice = (
            f"Fill in the label column of {out} with BEFORE, AFTER, OVERLAP, VAGUE, "
            f"NOT-RELATED or BAD, then:\n  tlink train {out} --base bundled --out my-model"
        )
        _show(selected, out, output_format, advice)
    terminal.finish()


def _show(
    picked: "api.Selected | api.SelectedSentences",
    out: Path | None,
    output_format: str,
    advice: str,
) -> None:
    """Prints the picks and, if they went into a sheet, the `advice` on filling it in."""
    if output_format == "json":
        print_json(picked.record())
    else:
        print_parts(picked.parts(_SHOWN_WITH_SHEET if out else None))
        if out and picked.items:
            click.echo(advice)
