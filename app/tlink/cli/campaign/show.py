"""Prints a campaign's status, invitations and acknowledgements."""

from typing import TYPE_CHECKING

import click

from tlink.cli.campaign.connect import Remote
from tlink.cli.output import print_json, print_table, printable, warn

if TYPE_CHECKING:
    from tlink.protocols.campaigns import CampaignStatus, Gain

_VERDICTS = {"better": "better", "worse": "worse", "cannot-tell": "cannot tell yet"}


def show(remote: Remote, text: str, **fields: object) -> None:
    if remote.as_json:
        print_json(fields)
    else:
        click.echo(printable(text))


def show_links(links: dict[str, str], owner_link: str) -> None:
    if links:
        click.echo("Send each annotator their own link. Links are shown only once.")
    rows = [*links.items(), *([("(your page)", owner_link)] if owner_link else [])]
    print_table(["name", "link"], rows)


def show_status(remote: Remote, status: "CampaignStatus") -> None:
    if remote.as_json:
        print_json(status)
    else:
        _print_status(status)
    for warning in (*status.warnings, *status.task.warnings):
        warn(warning)


def describe_gain(gain: "Gain | None") -> str:
    if gain is None:
        return "cannot tell yet"
    interval = f"{gain.low:+.3f} to {gain.high:+.3f}"
    return f"{gain.difference:+.3f} ({interval}): {_VERDICTS[gain.verdict]}"


def _print_status(status: "CampaignStatus") -> None:
    task = status.task
    budget = f"{status.spent:,.2f}" + (f" of {status.limit:,.2f}" if status.limit else "")
    lines = {
        "Campaign": f"{status.name} ({task.design.kind}), {status.stage}",
        "Items": f"{task.items - task.open:,} of {task.items:,} done ({task.tied:,} tied, "
        f"{task.bad:,} bad); the pool has {status.pool:,}",
        "Spent": f"{budget} on {task.paid:,} judgments ({task.kept:,} kept, {task.gold:,} gold, "
        f"{task.discarded:,} discarded)",
    }
    if task.agreement is not None:
        alpha = "" if task.alpha is None else f", alpha {task.alpha:.3f}"
        lines["Agreement"] = f"{task.agreement:.3f}{alpha}"
    if status.rounds:
        lines["Test set"] = f"{status.test_labels:,} of {status.test_items:,} pairs labelled"
    for name, line in {**lines, "Next": _next_step(status)}.items():
        click.echo(f"{name:<10} {line}")
    if status.rounds:
        click.echo()
        print_table(
            ["round", "items", "labels", "model", "accuracy", "gain (95% interval)"],
            [
                [r.number, r.items, r.labels, r.model or None, r.accuracy, gain]
                for r in status.rounds
                for gain in [describe_gain(r.gain) if r.number and r.model else None]
            ],
        )
    if task.workers:
        click.echo()
        print_table(
            ["worker", "standing", "judgments", "gold right", "quality"],
            [
                [w.name, w.standing, w.judgments, f"{right} of {w.gold_answered}", w.quality]
                for w in task.workers
                for right in [w.gold_answered - w.gold_missed]
            ],
        )


def _next_step(status: "CampaignStatus") -> str:
    if status.stage == "collecting":
        return f"tlink campaign run {status.name}, which waits for {status.task.wanted:,} judgments"
    step = "advance" if status.stage == "ready" else "activate" if status.rounds else "results"
    return f"tlink campaign {step} {status.name}"
