"""`tlink campaign create`."""

from typing import Any

import click

from tlink import api
from tlink.cli.campaign.connect import server_command
from tlink.cli.inputs import input_options
from tlink.cli.output import show
from tlink.cli.paths import FILE
from tlink.cli.terminal import Terminal

_COUNT = click.IntRange(1, 50)


def _choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


@server_command
@click.argument("name")
@input_options
@click.option("--budget", required=True, help="Items (500), money (300usd), or `all`.")
@click.option("--price", default="0.04", show_default=True, help="Of one judgment.")
@click.option(
    "--fee", type=click.FloatRange(0, 1), default=0.0, help="A platform's, on top: 0.2 is 20%."
)
@click.option("--invite", metavar="NAME,...", multiple=True, help="Annotators to make links for.")
@click.option(
    "--task",
    type=_choice("relations", "events", "times", "order", "dates"),
    default="relations",
    show_default=True,
    help="Relate events to times, tick events or times, order two events, or date one.",
)
@click.option(
    "--template",
    type=_choice(*(f"P{number}" for number in range(1, 9))),
    default="P8",
    show_default=True,
    help="Inel & Aroyo's template, for events and times.",
)
@click.option("--items", "as_items", is_flag=True, help="FILE... are JSON Lines of candidates.")
@click.option("--judgments", type=_COUNT, default=3, show_default=True, help="For each item.")
@click.option("--max-judgments", type=_COUNT, help="Ask up to this many where they disagree.")
@click.option("--gold", type=FILE, help="A table of your own gold questions.")
@click.option("--builtin-gold/--no-builtin-gold", default=True, help="Mix in tlink's own.")
@click.option(
    "--lease-seconds",
    type=click.IntRange(1, 10**6),
    default=600,
    show_default=True,
    help="When an unanswered item returns to the queue.",
)
@click.option(
    "--rounds",
    type=click.IntRange(0, 50),
    default=3,
    show_default=True,
    help="To spend the budget in. With 0, answers are only collected.",
)
@click.option("--test-share", default=0.2, show_default=True, help="Of the budget, for testing.")
@click.option(
    "--strategy",
    type=_choice("default", "no-level-0", "uncertainty", "random"),
    default="default",
    help="How items are picked, as in `tlink select`.",
)
@click.option("--model", default="", help="The stored model to start from.  [default: active]")
@click.option("--relabel", is_flag=True, help="Ask only about pairs that the pool already links.")
@click.option("--seed", type=click.IntRange(0, 2**62), default=0, help="For the random draws.")
def create(
    name: str, files: tuple[str, ...], as_items: bool, output_format: str, **options: Any
) -> None:
    """Start a campaign on a pool of text, and send out its test set and first round.

    \b
    tlink campaign create news articles/ --budget 300usd --invite ann,bo,cy
    """
    terminal = Terminal()
    pool, items = ((), files) if as_items else (files, ())
    show(api.create_campaign(name, pool, items=items, reporter=terminal, **options), output_format)
    terminal.finish()
