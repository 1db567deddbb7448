"""`tlink restore`."""

from typing import IO

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.output import say
from tlink.cli.serving import (
    data_dir_option,
)


@click.command()
@click.argument("file", type=click.File("rb"))
@click.option("--replace", is_flag=True, help="Discard what the store holds now.")
@data_dir_option
@format_option()
def command(file: IO[bytes], replace: bool, data_dir: str | None, output_format: str) -> None:
    """Put back what `tlink backup` saved in FILE (- for standard input), whole or not at all.

    It writes to TLINK_REDIS_URL, or else the data folder. Unfinished jobs go on from where they
    stood.
    """
    keys = api.restore(file, replace=replace, data_dir=data_dir)
    say(output_format, f"Restored {keys:,} keys.", keys=keys)
