"""The owner's say over workers, gold questions and ties."""

from pathlib import Path

import click

from tlink import api
from tlink.cli.campaign.connect import campaign_command
from tlink.cli.output import say, show, show_listing
from tlink.cli.paths import FILE


@campaign_command
@click.argument("annotators", metavar="[ANNOTATOR]...", nargs=-1)
@click.option("--owner", is_flag=True, help="Make a new link to the owner's page.")
def invite(
    campaign: "api.Campaign", annotators: tuple[str, ...], owner: bool, output_format: str
) -> None:
    """Make personal links. A new link replaces the person's old one."""
    show(campaign.invite(annotators, owner=owner), output_format)


@campaign_command
@click.argument("worker")
def revoke(campaign: "api.Campaign", worker: str, output_format: str) -> None:
    """Withdraw a worker's link, and keep their work."""
    campaign.revoke(worker)
    say(output_format, f"{worker} has no link now.", worker=worker, action="revoke")


@campaign_command
@click.argument("worker")
def stop(campaign: "api.Campaign", worker: str, output_format: str) -> None:
    """Stop a worker, and send their items out again."""
    campaign.stop(worker)
    say(output_format, f"{worker} is stopped.", worker=worker, action="stop")


@campaign_command
@click.argument("worker")
def reinstate(campaign: "api.Campaign", worker: str, output_format: str) -> None:
    """Take a stopped worker back, with their work."""
    campaign.reinstate(worker)
    say(output_format, f"{worker} is reinstated.", worker=worker, action="reinstate")


@campaign_command
@click.argument("item", metavar="ID")
@click.argument("answer", nargs=-1)
@click.option("--clear", is_flag=True, help="Reopen the item, or retire the gold question.")
def settle(
    campaign: "api.Campaign", item: str, answer: tuple[str, ...], clear: bool, output_format: str
) -> None:
    """Give an item's answer yourself, or correct a gold question's.

    `tlink campaign results NAME --tied` and `tlink campaign gold NAME` list the ids. An answer is
    a relation; spans such as 12:16, or NONE; or a date, or UNKNOWN.
    """
    if bool(answer) == clear:
        raise click.UsageError("give either an answer or --clear")
    campaign.settle(item, answer)
    say(output_format, f"{item} is {' '.join(answer) or 'cleared'}.", item=item, answer=answer)


@campaign_command
@click.option("--add", type=FILE, help="A table of questions to add or correct.")
def gold(campaign: "api.Campaign", add: Path | None, output_format: str) -> None:
    """List the gold questions, the most missed first, or add your own.

    The table has a `sentence`, an `answer`, and what the task asks about: `candidates`, or an
    `event` with a `time`, an `other` or `options`.
    """
    if add:
        added = campaign.add_gold(add)
        say(output_format, f"Gold questions added or corrected: {added:,}.", added=added)
    else:
        show_listing(campaign.gold(), output_format, "questions")
