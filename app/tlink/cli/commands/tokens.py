"""`tlink tokens`."""

import click

from tlink import api
from tlink.cli.options import format_option
from tlink.cli.output import say, show_listing
from tlink.cli.serving import required_server_option
from tlink.runtime.access import GRANTS


@click.group()
def command() -> None:
    """Make and withdraw tokens for a server's clients. This needs TLINK_ADMIN_TOKEN."""


@command.command()
@click.argument("name")
@click.option(
    "--grant",
    "grants",
    multiple=True,
    type=click.Choice([grant.value for grant in GRANTS]),
    help="What it may do beyond annotating and its own jobs. May be repeated.",
)
@required_server_option
@format_option()
def add(name: str, grants: tuple[str, ...], server: str, output_format: str) -> None:
    """Print a new token, for its client to set as TLINK_TOKEN. It is shown only once."""
    secret = api.add_token(name, grants, server=server)
    say(output_format, secret, name=name, token=secret)


@command.command("list")
@required_server_option
@format_option()
def list_tokens(server: str, output_format: str) -> None:
    """List the named tokens, and what each is granted."""
    show_listing(api.list_tokens(server=server), output_format, "tokens")


@command.command()
@click.argument("name")
@required_server_option
@format_option()
def withdraw(name: str, server: str, output_format: str) -> None:
    """End a token at once. A new one of the same name sees its jobs."""
    api.withdraw_token(name, server=server)
    say(output_format, f"Withdrew the token of {name}.", withdrawn=name)
