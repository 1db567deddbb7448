"""What every campaign subcommand shares: the server, and the format of the result."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from tlink.cli.options import format_option
from tlink.cli.serving import required_server_option

if TYPE_CHECKING:
    from tlink.client.campaigns import CampaignClient
    from tlink.client.connection import Connection
    from tlink.client.tasks import TaskClient


@dataclass(frozen=True)
class Remote:
    connection: "Connection"
    campaigns: "CampaignClient"
    tasks: "TaskClient"
    as_json: bool


def remote_command(function: Callable[..., None]) -> click.Command:
    """A command with `--server` and `--format`, whose function takes a `Remote` first."""

    @wraps(function)
    def connected(server: str, output_format: str, **options: Any) -> None:
        from tlink.client.campaigns import CampaignClient
        from tlink.client.connection import Connection
        from tlink.client.tasks import TaskClient

        with Connection(server) as connection:
            clients = CampaignClient(connection), TaskClient(connection)
            function(Remote(connection, *clients, output_format == "json"), **options)

    command = click.command(function.__name__.rstrip("_"))(connected)
    return format_option()(required_server_option(command))
