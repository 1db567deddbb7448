"""The owner's say over workers, gold questions and ties."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.cli.campaign.connect import Remote, remote_command
from tlink.cli.campaign.show import show, show_links
from tlink.cli.output import print_json, print_table
from tlink.cli.paths import FILE

if TYPE_CHECKING:
    from tlink.protocols.tasks import Item, Kind


def read_questions(path: Path, kind: "Kind") -> "list[Item]":
    from tlink.formats.tables.items import GOLD_COLUMNS, read_gold
    from tlink.formats.tables.table import open_table

    with open_table(path, GOLD_COLUMNS) as table:
        return read_gold(table, kind)


def split_names(given: Iterable[str]) -> list[str]:
    return [name.strip() for names in given for name in names.split(",") if name.strip()]


@remote_command
@click.argument("name")
@click.argument("annotators", metavar="[ANNOTATOR]...", nargs=-1)
@click.option("--owner", is_flag=True, help="Make a new link to the owner's page.")
def invite(remote: Remote, name: str, annotators: tuple[str, ...], owner: bool) -> None:
    """Make personal links. A new link replaces the person's old one."""
    if not (split_names(annotators) or owner):
        raise click.UsageError("name at least one annotator, or give --owner")
    links = remote.tasks.invite(name, split_names(annotators))
    owner_link = remote.tasks.invite_owner(name) if owner else ""
    if remote.as_json:
        print_json({"links": links, "owner_link": owner_link or None})
    else:
        show_links(links, owner_link)


def _ruling(action: str, summary: str, outcome: str) -> click.Command:
    @click.argument("name")
    @click.argument("worker")
    def rule(remote: Remote, name: str, worker: str) -> None:
        from tlink.protocols.tasks import Action

        remote.tasks.review(name, Action(action), worker)
        show(remote, f"{worker} {outcome}.", worker=worker, action=action)

    rule.__name__, rule.__doc__ = action, summary
    return remote_command(rule)


revoke = _ruling("revoke", "Withdraw a worker's link, and keep their work.", "has no link now")
stop = _ruling("stop", "Stop a worker, and send their items out again.", "is stopped")
reinstate = _ruling("reinstate", "Take a stopped worker back, with their work.", "is reinstated")


@remote_command
@click.argument("name")
@click.argument("item", metavar="ID")
@click.argument("answer", nargs=-1)
@click.option("--clear", is_flag=True, help="Reopen the item, or retire the gold question.")
def settle(remote: Remote, name: str, item: str, answer: tuple[str, ...], clear: bool) -> None:
    """Give an item's answer yourself, or correct a gold question's.

    `tlink campaign results NAME --tied` and `tlink campaign gold NAME` list the ids. An answer is
    a relation; or spans such as 12:16, or NONE.
    """
    from tlink.protocols.tasks import Action

    if bool(answer) == clear:
        raise click.UsageError("give either an answer or --clear")
    remote.tasks.review(name, Action.SETTLE, item, answer)
    show(remote, f"{item} is {' '.join(answer) or 'cleared'}.", item=item, answer=answer)


@remote_command
@click.argument("name")
@click.option("--add", type=FILE, help="A table of questions to add or correct.")
def gold(remote: Remote, name: str, add: Path | None) -> None:
    """List the gold questions, the most missed first, or add your own.

    The table has a `sentence`, an `answer`, and either an `event` and a `time` or `candidates`.
    """
    if add:
        kind = remote.tasks.status(name, brief=True).design.kind
        added = remote.tasks.add(name, read_questions(add, kind))
        show(remote, f"Gold questions added or corrected: {added:,}.", added=added)
    elif remote.as_json:
        print_json({"questions": list(remote.tasks.gold(name))})
    else:
        print_table(
            ["id", "answered", "missed", "answer", "sentence"],
            [
                [q.item.id, q.answered, q.missed, " ".join(q.item.gold) or "retired", q.item.marked]
                for q in remote.tasks.gold(name)
            ],
        )
