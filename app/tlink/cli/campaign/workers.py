"""Workers who are not invited by name: a study's participants, and language models."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.campaign.connect import campaign_command
from tlink.cli.output import say, say_written, show, show_listing
from tlink.cli.paths import OutputFile


@campaign_command
@click.option("--people", type=click.IntRange(1), help="The most participants.")
@click.option("--items", type=click.IntRange(1), help="The most answers of each, with the gold.")
@click.option("--code", default="", help="The completion code.  [default: made up]")
@click.option(
    "--parameter",
    default="PROLIFIC_PID",
    show_default=True,
    help="Of the link, which holds a participant's id.",
)
@click.option("--return-url", default="", help="Where they go at the end.  [default: Prolific]")
@click.option("--close", is_flag=True, help="End the link. Those who have begun can finish.")
def study(campaign: "api.Campaign", close: bool, output_format: str, **terms: Any) -> None:
    """Make one link for the participants of Prolific or its like, or change its terms."""
    if close and not (terms["people"] or terms["items"]):
        campaign.close_study()
        say(output_format, "The study takes nobody new.", closed=campaign.name)
    elif terms["people"] and terms["items"] and not close:
        show(campaign.open_study(**terms), output_format)
    else:
        raise click.UsageError("give either --people and --items, or --close")


@campaign_command
@click.option("--out", type=OutputFile(), help="Write them to a CSV or xlsx file.")
def payments(campaign: "api.Campaign", out: Path | None, output_format: str) -> None:
    """List who has answered, and what their answers are worth."""
    if out:
        say_written(campaign.save_payments(out), out, output_format)
    else:
        show_listing(campaign.payments(), output_format, "payments")


@campaign_command
@click.option("--url", required=True, help="An OpenAI-compatible API: http://localhost:8080/v1.")
@click.option("--model", required=True, help="The language model's name there.")
@click.option("--budget", required=True, help="For this run: items (200) or money (5usd).")
@click.option("--input-price", default="0", help="Of a million tokens that it reads.")
@click.option("--output-price", default="0", help="Of a million tokens that it writes.")
@click.option("--key-variable", metavar="NAME", help="The environment variable with the API key.")
@click.option(
    "--reply-tokens",
    type=click.IntRange(1, 10**5),
    default=300,
    show_default=True,
    help="The longest reply. A reasoning model needs thousands.",
)
@click.option("--decisive", is_flag=True, help="Ask people only where it and tlink disagree.")
@click.option("--follow", is_flag=True, help="Wait for later rounds, until the campaign's end.")
def work(campaign: "api.Campaign", output_format: str, **options: Any) -> None:
    """Have a language model answer items. Their text is sent to --url.

    It is screened by gold like any worker, and never sees the test set.
    """
    show(campaign.work(**options), output_format)
