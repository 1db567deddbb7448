"""`tlink simulate`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.api import STRATEGIES
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import show
from tlink.cli.terminal import Terminal
from tlink.protocols.classifier import PRESETS
from tlink.protocols.corrections import DATES, PARTS


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option(
    "--task",
    type=click.Choice([part for part in PARTS if part != DATES], case_sensitive=False),
    default="links",
    show_default=True,
    help="What the labels are of.",
)
@click.option("--test", metavar="CORPUS", help="Score on this, rather than by cross-validation.")
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=5,
    show_default=True,
    help="Folds by document, without --test.",
)
@click.option(
    "--seeds", type=click.IntRange(1), default=5, show_default=True, help="Runs to average."
)
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(list(STRATEGIES), case_sensitive=False),
    multiple=True,
    default=list(STRATEGIES),
    help="Repeatable.  [default: all]",
)
@click.option(
    "--preset",
    type=click.Choice(PRESETS, case_sensitive=False),
    default="default",
    show_default=True,
    help="The classifier to train.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the curves in a .png, .svg or .pdf file.",
)
@engine_option
@server_option
@format_option()
def command(
    corpora: tuple[str, ...], plot: Path | None, output_format: str, **options: Any
) -> None:
    """Draw each strategy's learning curve, to see the saving before paying.

    Hides a corpus's labels, and buys them back in rounds: links from a random 5%, and events or
    times from the bundled model. With --server, the server parses for links.
    """
    curves = api.simulate(corpora, reporter=Terminal(), **options)
    show(curves, output_format)
    if plot:
        curves.save(plot)
