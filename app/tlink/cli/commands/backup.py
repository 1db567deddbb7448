"""`tlink backup`."""

import sys

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.output import say
from tlink.cli.serving import (
    data_dir_option,
)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@data_dir_option
@format_option()
def command(file: str, data_dir: str | None, output_format: str) -> None:
    """Save a server's models, campaigns, judgments and jobs to FILE (- for standard output).

    It reads TLINK_REDIS_URL, or else the data folder. The server may go on running.
    """
    if file == "-":
        api.back_up(sys.stdout.buffer, data_dir=data_dir)
    else:
        keys = api.back_up(file, data_dir=data_dir)
        say(output_format, f"Saved the server's data ({keys:,} keys) to {file}.", keys=keys)
