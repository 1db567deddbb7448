"""`tlink backup`."""

import sys
from pathlib import Path

import click

from tlink.cli.options import format_option
from tlink.cli.output import print_json
from tlink.cli.serving import data_dir_option, open_store


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
@data_dir_option
@format_option()
def command(file: str, data_dir: str | None, output_format: str) -> None:
    """Save a server's models, campaigns, judgments and jobs to FILE (- for standard output).

    It reads TLINK_REDIS_URL, or else the data folder. The server may go on running.
    """
    from tlink.runtime.backup import back_up

    with open_store(data_dir, may_be_new=False) as store:
        if file == "-":
            back_up(store, sys.stdout.buffer)
            return
        # An older backup of this name stays until the new one is whole. Only its owner may read it.
        partial = Path(f"{file}.part")
        partial.touch(0o600)
        try:
            with partial.open("wb") as stream:
                keys = back_up(store, stream)
            partial.replace(file)
        finally:
            partial.unlink(missing_ok=True)
    if output_format == "json":
        print_json({"keys": keys})
    else:
        click.echo(f"Saved {keys:,} keys to {file}.")
