"""Following a campaign, advancing it and putting its model into service."""

import time

import click

from tlink.cli.campaign.connect import Remote, remote_command
from tlink.cli.campaign.show import describe_gain, show, show_status
from tlink.cli.output import print_json, print_table, warn
from tlink.runtime.errors import PreconditionError

_POLL_SECONDS = 2


@remote_command
def list_(remote: Remote) -> None:
    """List the campaigns."""
    statuses = [remote.campaigns.status(name) for name in remote.campaigns.names()]
    if remote.as_json:
        print_json({"campaigns": statuses})
        return
    print_table(
        ["name", "task", "stage", "items", "open", "spent"],
        [
            [s.name, s.task.design.kind, s.stage, s.task.items, s.task.open, f"{s.spent:,.2f}"]
            for s in statuses
        ],
    )


@remote_command
@click.argument("name")
def status(remote: Remote, name: str) -> None:
    """Show spending, progress, agreement, workers, and accuracy by round."""
    show_status(remote, remote.campaigns.status(name))


@remote_command
@click.argument("name")
@click.option("--partial", is_flag=True, help="Train now, though some items are still open.")
def advance(remote: Remote, name: str, partial: bool) -> None:
    """Retrain on the judgments, report the gain, and send out the next round."""
    show_status(remote, remote.campaigns.advance(name, partial=partial))


@remote_command
@click.argument("name")
def run(remote: Remote, name: str) -> None:
    """Advance each round as its judgments come in, until the budget is spent.

    It can be interrupted and started again at any time.
    """
    told: set[str] = set()
    announced = 0
    while True:
        task = remote.tasks.status(name, brief=True)
        for warning in set(task.warnings) - told:
            warn(warning)
        told = set(task.warnings)
        if not task.finished:
            if task.items != announced:
                click.echo(f"Waiting for {task.wanted:,} judgments.", err=True)
                announced = task.items
            time.sleep(_POLL_SECONDS)
        elif (now := remote.campaigns.status(name)).stage == "finished":
            return show_status(remote, now)
        elif now.stage == "ready":
            trained = [each for each in remote.campaigns.advance(name).rounds if each.model][-1]
            click.echo(f"Round {trained.number}: {describe_gain(trained.gain)}", err=True)


@remote_command
@click.argument("name")
@click.argument("amount")
def budget(remote: Remote, name: str, amount: str) -> None:
    """Change the whole budget, with what is already spent, to AMOUNT."""
    if not amount.strip():
        raise click.BadParameter("it is empty. For money write 300usd", param_hint="AMOUNT")
    show_status(remote, remote.campaigns.set_budget(name, amount))


@remote_command
@click.argument("name")
@click.option("--round", "number", type=int, help="0 is the starting model.  [default: the latest]")
def activate(remote: Remote, name: str, number: int | None) -> None:
    """Put a round's model into service."""
    from tlink.client.classifier import ClassifierClient

    rounds = [each for each in remote.campaigns.status(name).rounds if each.model]
    chosen = [r for r in rounds if r.number == number or (number is None and r.number)]
    if not chosen:
        which = "yet" if number is None else f"for round {number}"
        raise PreconditionError(f"{name} has no model {which}: see `tlink campaign status {name}`")
    best = chosen[-1]
    model = ClassifierClient(remote.connection).activate(best.model).id
    gain = f" Its gain: {describe_gain(best.gain)}." if best.number else ""
    show(remote, f"{model} is in service.{gain}", model=model, round=best.number, gain=best.gain)
