"""Following a campaign, advancing it and putting its model into service."""

import click

from tlink import api
from tlink.cli.campaign.connect import campaign_command, server_command
from tlink.cli.output import show, show_listing


@server_command
def list_(server: str, output_format: str) -> None:
    """List the campaigns."""
    show_listing(api.list_campaigns(server=server), output_format, "campaigns")


@campaign_command
def status(campaign: "api.Campaign", output_format: str) -> None:
    """Show spending, progress, agreement, workers, and accuracy by round."""
    show(campaign.status(), output_format)


@campaign_command
@click.option("--partial", is_flag=True, help="Train now, though some items are still open.")
def advance(campaign: "api.Campaign", partial: bool, output_format: str) -> None:
    """Retrain on the judgments, report the gain, and send out the next round."""
    show(campaign.advance(partial=partial), output_format)


@campaign_command
def run(campaign: "api.Campaign", output_format: str) -> None:
    """Advance each round as its judgments come in, until the budget is spent.

    It can be interrupted and started again at any time.
    """
    show(campaign.run(), output_format)


@campaign_command
@click.argument("amount")
def budget(campaign: "api.Campaign", amount: str, output_format: str) -> None:
    """Change the whole budget, with what is already spent, to AMOUNT or `all`."""
    show(campaign.set_budget(amount), output_format)


@campaign_command
@click.option("--round", "number", type=int, help="0 is the starting model.  [default: the latest]")
@click.option("--anyway", is_flag=True, help="Even if it is worse, or its labels have changed.")
def activate(
    campaign: "api.Campaign", number: int | None, anyway: bool, output_format: str
) -> None:
    """Put a round's model into service."""
    show(campaign.activate(number, anyway=anyway), output_format)
