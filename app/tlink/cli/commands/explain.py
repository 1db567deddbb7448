"""`tlink explain`."""

from typing import Any

import click

from tlink import api
from tlink.cli.inputs import input_options
from tlink.cli.models import kind_option, model_option
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import show
from tlink.cli.terminal import Terminal


@click.command()
@input_options
@model_option
@kind_option
@click.option(
    "--examples",
    type=click.IntRange(1, 100),
    default=3,
    show_default=True,
    help="How many to show for each pair.",
)
@engine_option
@server_option
@format_option()
def command(files: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Show the training examples that weighed most in each prediction.

    A document that has links has only those pairs explained.
    """
    terminal = Terminal()
    for explained in api.explain_each(files, reporter=terminal, **options):
        show(explained, output_format)
    terminal.finish()
