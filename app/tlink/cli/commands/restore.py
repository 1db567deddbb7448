"""`tlink restore`."""

from typing import IO

import click

from tlink.cli.options import format_option
from tlink.cli.output import print_json
from tlink.cli.serving import data_dir_option, open_store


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
    from tlink.runtime.backup import restore

    with open_store(data_dir, may_be_new=True) as store:
        keys = restore(store, file, getattr(file, "name", "the input"), replace=replace)
    if output_format == "json":
        print_json({"keys": keys})
    else:
        click.echo(f"Restored {keys:,} keys.")
