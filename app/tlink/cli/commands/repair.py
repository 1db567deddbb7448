"""`tlink repair`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import say, show
from tlink.cli.paths import EXISTING, FILE, FOLDER, corpus_argument
from tlink.cli.terminal import Terminal
from tlink.protocols.audit import CHANGES_FILE, DEFAULT_THRESHOLD, ITEMS_FILE

_out = click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=FOLDER,
    help="A new or empty folder to write to.",
)
_task = click.option(
    "--task",
    type=click.Choice(["events", "times"], case_sensitive=False),
    default="events",
    show_default=True,
    help="What the crowd judges.",
)


@click.group()
def command() -> None:
    """Have a crowd correct and complete a corpus's events or times."""


@command.command()
@corpus_argument
@_out
@_task
@click.option(
    "--system",
    "systems",
    metavar="CORPUS",
    multiple=True,
    type=EXISTING,
    help="Another tool's output for the same texts, such as TimeML. May be repeated.",
)
@click.option(
    "--limit", type=click.IntRange(1), help="Only this many of the most doubtful sentences."
)
@click.option(
    "--platform",
    type=click.Choice(["label-studio", "mturk"], case_sensitive=False),
    help="Also write this platform's files, with gold questions mixed in.",
)
@click.option(
    "--judgments",
    type=click.IntRange(1),
    default=15,
    show_default=True,
    help="Workers a sentence, on the platform.",
)
@format_option()
@engine_option
@tagger_option
@server_option
def candidates(paths: tuple[Path, ...], out: Path, output_format: str, **options: Any) -> None:
    """List each sentence's candidates: the experts', tools', and those that may be missing.

    \b
    tlink repair candidates timebank/ --limit 500 --out round1
    """
    found = api.repair_candidates(paths, out=out, reporter=Terminal(), **options)
    record, sent = found.record(), out / ITEMS_FILE
    names = ", ".join(file.name for file in found.files)
    counts = "{candidates:,} candidates in {sentences:,} sentences".format_map(record)
    say(output_format, f"Wrote {counts} to {out}: {names}", **record)
    if output_format == "json":
        return
    if options["platform"]:
        click.echo(f"Afterwards: tlink repair apply CORPUS --items {sent} --results FILE --out DIR")
    else:
        task = options["task"]
        click.echo(f"Next: tlink campaign create NAME --items {sent} --task {task} --budget all")


@command.command()
@corpus_argument
@_out
@click.option("--campaign", "campaigns", metavar="NAME", multiple=True, help="A campaign's scores.")
@click.option("--items", type=FILE, help=f"The {ITEMS_FILE} that went to a platform.")
@click.option("--results", multiple=True, type=FILE, help="The platform's results for --items.")
@click.option(
    "--scores",
    multiple=True,
    type=FILE,
    help="A table of scores for --task, or the JSON of `tlink campaign results`.",
)
@_task
@click.option(
    "--threshold",
    type=click.FloatRange(0, 1, min_open=True),
    default=DEFAULT_THRESHOLD,
    show_default=True,
    help="The least score of a mention that is to stand.",
)
@format_option()
@engine_option
@server_option
def apply(paths: tuple[Path, ...], out: Path, output_format: str, **options: Any) -> None:
    """Write the corpus as TimeML with the crowd's mentions, and list the changes.

    \b
    tlink repair apply timebank/ --campaign round1 --threshold 0.6 --out repaired
    """
    repaired = api.repair(paths, out=out, reporter=Terminal(), **options)
    listed = f" The changes are listed in {out / CHANGES_FILE}." if repaired.changes else ""
    show(repaired, output_format, f"Wrote {out}.{listed}")
