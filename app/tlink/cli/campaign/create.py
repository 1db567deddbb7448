"""`tlink campaign create`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tlink.cli.campaign.connect import Remote, remote_command
from tlink.cli.campaign.people import read_questions, split_names
from tlink.cli.campaign.show import show_links, show_status
from tlink.cli.inputs import Failures, input_options, read_inputs
from tlink.cli.output import print_json, progress
from tlink.cli.paths import FILE

if TYPE_CHECKING:
    from tlink.archive.source import Reading
    from tlink.protocols.tasks import Item

_DESIGN = ("template", "judgments", "max_judgments", "lease_seconds", "builtin_gold")
_COUNT = click.IntRange(1, 50)


def _choice(*values: str) -> click.Choice[str]:
    return click.Choice(values, case_sensitive=False)


@remote_command
@click.argument("name")
@input_options
@click.option("--budget", required=True, help="Items (500), money (300usd), or `all`.")
@click.option("--price", default="0.04", show_default=True, help="Of one judgment.")
@click.option("--invite", metavar="NAME,...", multiple=True, help="Annotators to make links for.")
@click.option(
    "--task",
    type=_choice("relations", "events", "times"),
    default="relations",
    show_default=True,
    help="Relate events to times, or tick which candidates are events or times.",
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
@click.option("--rounds", type=_COUNT, default=3, show_default=True, help="To spend the budget in.")
@click.option("--test-share", default=0.2, show_default=True, help="Of the budget, for testing.")
@click.option(
    "--strategy",
    type=_choice("default", "no-level-0", "uncertainty", "random"),
    default="default",
    help="How pairs are picked, as in `tlink select`.",
)
@click.option("--model", default="", help="The stored model to start from.  [default: active]")
@click.option("--relabel", is_flag=True, help="Ask only about pairs that the pool already links.")
@click.option("--seed", type=click.IntRange(0, 2**62), default=0, help="For the random draws.")
def create(
    remote: Remote,
    name: str,
    files: tuple[str, ...],
    reading: "Reading",
    budget: str,
    invite: tuple[str, ...],
    task: str,
    as_items: bool,
    gold: Path | None,
    **options: Any,
) -> None:
    """Start a campaign on a pool of text, and send out its test set and first round.

    \b
    tlink campaign create news articles/ --budget 300usd --invite ann,bo,cy
    """
    from tlink.protocols.campaigns import Plan, Team
    from tlink.protocols.tasks import Design, Kind

    design = Design(Kind(task), **{key: options.pop(key) for key in _DESIGN})
    plan = Plan(design, "" if budget.strip().lower() == "all" else budget, **options)
    if not budget.strip():
        raise click.BadParameter("it is empty. For money write 300usd", param_hint="--budget")
    questions = read_questions(gold, design.kind) if gold else []
    failures = Failures()
    team = Team(tuple(split_names(invite)), tuple(questions), owner=True)
    if as_items:
        launched = remote.campaigns.launch(name, plan, team, items=_items(files))
    else:
        documents = progress(failures.skip(read_inputs(files, reading)), "documents")
        launched = remote.campaigns.launch(name, plan, team, documents)
    status, links, owner_link = launched.campaign, launched.links, launched.owner_link
    if remote.as_json:
        print_json({"campaign": status, "links": links, "owner_link": owner_link})
    else:
        show_status(remote, status)
        click.echo()
        show_links(links, owner_link)
    failures.finish()


def _items(files: Iterable[str]) -> "list[Item]":
    from tlink.formats.tables.items import read_items

    return [item for file in files for item in read_items(Path(file).read_bytes(), file)]
