"""What every campaign subcommand shares: the server, and the format of the result."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.serving import required_server_option
from tlink.cli.terminal import Terminal


def server_command(function: Callable[..., None]) -> click.Command:
    """A command that has `--server` and `--format`."""
    command = click.command(function.__name__.rstrip("_"))(function)
    return format_option()(required_server_option(command))


def campaign_command(function: Callable[..., None]) -> click.Command:
    """A command whose first argument is NAME, and whose function takes that `Campaign`."""

    @click.argument("name")
    @wraps(function)
    def opened(name: str, server: str, **options: Any) -> None:
        with api.Campaign(name, server=server, reporter=Terminal()) as campaign:
            function(campaign, **options)

    return server_command(opened)
