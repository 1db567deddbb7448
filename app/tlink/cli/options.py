"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Function = TypeVar("Function", bound=Callable[..., Any])


def stacked(*options: Callable[[Any], Any]) -> Callable[[Function], Function]:
    """Several options as one decorator. The help lists them in this order."""

    def apply(function: Function) -> Function:
        for option in reversed(options):
            function = option(function)
        return function

    return apply


def format_option(*others: str) -> Callable[[Function], Function]:
    """`--format`, passed as `output_format`: text, json, or one of `others`."""
    return click.option(
        "--format",
        "output_format",
        type=click.Choice(["text", "json", *others], case_sensitive=False),
        default="text",
        show_default=True,
        help="How to print the result.",
    )


server_option = click.option(
    "--server",
    metavar="HOST:PORT",
    envvar="TLINK_SERVER",
    help="Do the work on a tlink server.  [env: TLINK_SERVER]",
)

engine_option = click.option(
    "--engine",
    type=click.Choice(["bundled", "stanza"], case_sensitive=False),
    help="The parser to use.  [default: bundled]",
)

tagger_option = click.option(
    "--tagger",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    metavar="DIR",
    help="Find events and times with this trained tagger instead of the bundled one.",
)
