"""`tlink health`."""

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.output import note, say
from tlink.cli.serving import (
    required_server_option,
)


@click.command()
@click.option("--wait", is_flag=True, help="Give a server that is starting up to a minute.")
@required_server_option
@format_option()
def command(wait: bool, server: str, output_format: str) -> None:
    """Ask whether a server is serving, and exit with status 1 if not."""
    status = api.health(server=server, wait=wait)
    say(output_format, status, status=status)
    if status != "SERVING":
        note("It is stopping, or its Redis does not answer: its log says which, and why.")
        raise click.exceptions.Exit(1)
