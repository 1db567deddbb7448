"""`tlink backup`."""

import sys
from pathlib import Path

import click

from tlink.cli.options import format_option
from tlink.cli.output import print_json
from tlink.cli.replacing import replacing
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
        with replacing(Path(file), 0o600) as stream:  # it holds users' text
            keys = back_up(store, stream)
    if output_format == "json":
        print_json({"keys": keys})
    else:
        click.echo(f"Saved {keys:,} keys to {file}.")
