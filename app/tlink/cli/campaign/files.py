"""A campaign's files: work for platforms, their results, labels, and the whole campaign."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from tlink.cli.campaign.connect import Remote, remote_command
from tlink.cli.campaign.show import show, show_status
from tlink.cli.output import print_json, print_table, warn
from tlink.cli.paths import FILE, FOLDER, OutputFile
from tlink.runtime.errors import AlreadyExistsError, InputError

if TYPE_CHECKING:
    from tlink.protocols.tasks import ItemResult, Judgment

Value = TypeVar("Value")


@remote_command
@click.argument("name")
@click.option(
    "--to",
    "platform",
    type=click.Choice(["label-studio", "mturk"], case_sensitive=False),
    required=True,
    help="The platform.",
)
@click.option("--out", type=FOLDER, required=True, help="A new or empty folder.")
def send(remote: Remote, name: str, platform: str, out: Path) -> None:
    """Write the open items, with gold among them, as a platform's files.

    Their price is set aside, and nobody else is asked, until you `collect` or `recall` them.
    """
    from tlink.protocols.tasks import Platform

    if out.exists() and any(out.iterdir()):  # an old batch left in it would be paid for twice
        raise AlreadyExistsError(f"{out}: the folder is not empty")
    out.mkdir(parents=True, exist_ok=True)
    files = remote.tasks.export_items(name, Platform(platform))
    for file, content in files.items():
        (out / Path(file).name).write_bytes(content)
    advice = "Ask for N workers an item in a file named items-xN."
    show(
        remote, f"Wrote {', '.join(files)} to {out}. {advice}", files=[str(out / f) for f in files]
    )


@remote_command
@click.argument("name")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
def collect(remote: Remote, name: str, files: tuple[Path, ...]) -> None:
    """Import a platform's results. Importing them again changes nothing."""
    for file in files:
        report = remote.tasks.import_results(name, str(file), file.read_bytes())
        skipped = "".join(f"; {why}: {count:,}" for why, count in report.skipped.items())
        text = f"{file}: new judgments: {report.added:,}{skipped}"
        show(remote, text, file=str(file), added=report.added, skipped=report.skipped)
        if "over the budget" in report.skipped:
            warn(f"To take the rest, raise `tlink campaign budget {name}` and collect again.")


@remote_command
@click.argument("name")
def recall(remote: Remote, name: str) -> None:
    """Stop waiting for a platform, so that its items can go out again.

    First close the batch on the platform, and collect what it has.
    """
    from tlink.protocols.tasks import Action

    remote.tasks.review(name, Action.RECALL, "")
    show(remote, "Nothing is awaited from a platform now.", recalled=name)


@remote_command
@click.argument("name")
@click.option("--tied", is_flag=True, help="Only the ties, for `tlink campaign settle`.")
@click.option("--out", type=OutputFile(), help="Write them to a CSV or xlsx file.")
def results(remote: Remote, name: str, tied: bool, out: Path | None) -> None:
    """List each item's aggregated answer."""
    found = (each for each in remote.tasks.results(name) if not tied or each.outcome == "tied")
    header = ["id", "outcome", "judgments", "answer", "scores", "sentence"]
    _write(remote, out, found, header, lambda each: [_result_row(each)])


@remote_command
@click.argument("name")
@click.option("--discarded", is_flag=True, help="List stopped workers' judgments instead.")
@click.option("--out", type=OutputFile(), help="Write a CSV or xlsx file for `tlink crowd score`.")
def judgments(remote: Remote, name: str, discarded: bool, out: Path | None) -> None:
    """List every single judgment, without the gold."""
    inputs = {each.item.id: each.item.columns for each in remote.tasks.results(name)} if out else {}
    header = ["unit", "worker", "answer", "reason", *next(iter(inputs.values()), ())]

    def rows_of(each: "Judgment") -> list[list[object]]:
        given = inputs.get(each.item, {}).values()
        return [[each.item, each.worker, label, each.reason, *given] for label in each.answer]

    found = (each for each in remote.tasks.judgments(name) if each.discarded == discarded)
    _write(remote, out, found, header, rows_of)


@remote_command
@click.argument("name")
@click.option("--out", type=OutputFile(), help="The file to write.  [default: NAME.zip]")
def export(remote: Remote, name: str, out: Path | None) -> None:
    """Save a whole campaign: its plan, pool, judgments, workers and models."""
    content, out = remote.campaigns.export(name), out or Path(f"{name}.zip")
    out.write_bytes(content)
    show(remote, f"Wrote {out}.", file=str(out))


@remote_command
@click.argument("file", type=FILE)
@click.option("--name", default="", help="Call it this, and not by its exported name.")
def import_(remote: Remote, file: Path, name: str) -> None:
    """Restore a campaign from `tlink campaign export`."""
    try:
        status = remote.campaigns.restore(file.read_bytes(), name)
    except InputError as error:
        raise InputError(f"{file}: {error}") from error
    show_status(remote, status)


@remote_command
@click.argument("name")
@click.confirmation_option(prompt="Delete the campaign and all its judgments?")
def delete(remote: Remote, name: str) -> None:
    """Delete a campaign and its judgments. Its models stay."""
    remote.campaigns.delete(name)
    show(remote, f"Deleted {name}.", deleted=name)


def _result_row(result: "ItemResult") -> list[object]:
    ranked = sorted(result.scores.items(), key=lambda each: (-each[1], each[0]))
    scores = " ".join(f"{label}={score:.2f}" for label, score in ranked)
    answer = " ".join(result.answer)
    return [result.item.id, result.outcome, result.judgments, answer, scores, result.item.marked]


def _write(
    remote: Remote,
    out: Path | None,
    values: Iterable[Value],
    header: list[str],
    rows_of: Callable[[Value], list[list[object]]],
) -> None:
    if remote.as_json and not out:
        for value in values:
            print_json(value)
        return
    rows = [row for value in values for row in rows_of(value)]
    if out:
        from tlink.formats.tables.table import write_table

        write_table(out, header, rows)
        show(remote, f"Wrote {len(rows):,} rows to {out}.", file=str(out), rows=len(rows))
    else:
        print_table(header, rows)
