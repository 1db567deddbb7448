"""`tlink repair`."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, fields
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import print_json, print_table
from tlink.cli.paths import EXISTING, FILE, FOLDER, corpus_argument
from tlink.protocols.audit import DEFAULT_THRESHOLD, Change, Repaired
from tlink.runtime.errors import AlreadyExistsError, InputError

if TYPE_CHECKING:
    from tlink.protocols.tasks import ItemResult

ITEMS_FILE, CHANGES_FILE = "items.jsonl", "changes.csv"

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
def candidates(
    paths: tuple[Path, ...],
    out: Path,
    task: str,
    systems: tuple[Path, ...],
    limit: int | None,
    platform: str | None,
    judgments: int,
    output_format: str,
    engine: str | None,
    tagger: Path | None,
    server: str | None,
) -> None:
    """List each sentence's candidates: the experts', tools', and those that may be missing.

    \b
    tlink repair candidates timebank/ --limit 500 --out round1
    """
    from tlink.cli.auditing import load_corpus, open_auditor
    from tlink.formats.tables.items import write_items
    from tlink.protocols.tasks import Design, Kind, Platform

    _check_empty(out)
    documents = load_corpus(paths).documents
    others = [document for system in systems for document in load_corpus([system]).documents]
    with open_auditor(server, engine, tagger) as auditor:
        items = auditor.candidates(documents, Kind(task), others)[:limit]
    if not items:
        raise InputError(f"no sentence of the corpus has candidate {task}")
    files = {ITEMS_FILE: write_items(items)}
    if platform:
        from tlink.crowd.tasks.offline import export_items

        files |= export_items(items, Design(Kind(task), judgments=judgments), Platform(platform))
    out.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (out / name).write_bytes(content)
    spans = sum(len(item.candidates) for item in items)
    if output_format == "json":
        print_json(
            {"sentences": len(items), "candidates": spans, "files": [str(out / n) for n in files]}
        )
        return
    click.echo(
        f"Wrote {spans:,} candidates in {len(items):,} sentences to {out}: {', '.join(files)}"
    )
    sent = out / ITEMS_FILE
    if platform:
        click.echo(f"Afterwards: tlink repair apply CORPUS --items {sent} --results FILE --out DIR")
    else:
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
def apply(
    paths: tuple[Path, ...],
    out: Path,
    campaigns: tuple[str, ...],
    items: Path | None,
    results: tuple[Path, ...],
    scores: tuple[Path, ...],
    task: str,
    threshold: float,
    output_format: str,
    engine: str | None,
    server: str | None,
) -> None:
    """Write the corpus as TimeML with the crowd's mentions, and list the changes.

    \b
    tlink repair apply timebank/ --campaign round1 --threshold 0.6 --out repaired
    """
    from tlink.cli.auditing import load_corpus, open_auditor, read_verdicts, warn_skipped
    from tlink.protocols.tasks import Kind
    from tlink.protocols.verdicts import verdicts_of_results

    if bool(items) != bool(results) or not (campaigns or results or scores):
        raise click.UsageError("give --campaign, --scores, or both --items and --results")
    _check_empty(out)
    corpus = load_corpus(paths)
    answered = [result for name in campaigns for result in _campaign_results(name, server)]
    answered += _platform_results(items, results) if items else []
    verdicts, skipped = verdicts_of_results(answered, corpus.documents)
    warn_skipped(skipped)
    verdicts += read_verdicts(scores, Kind(task), corpus.documents)
    sources = {name: path.read_bytes() for name, path in corpus.files.items()}
    with open_auditor(server, engine, None) as auditor:
        repaired = auditor.repair(corpus.documents, verdicts, threshold, sources)
    changes = _write(repaired, out)
    if output_format == "json":
        print_json({"documents": len(repaired), "sentences": len(verdicts), "changes": changes})
        return
    click.echo(f"Wrote {out}. Documents: {len(repaired):,}. Judged sentences: {len(verdicts):,}.")
    if not changes:
        click.echo("Nothing changed: the crowd agrees with the corpus.")
        return
    counts = Counter((str(change["kind"]), str(change["action"])) for change in changes)
    print_table(["Kind", "Change", "Count"], [(*key, n) for key, n in sorted(counts.items())])
    click.echo(f"The changes are listed in {out / CHANGES_FILE}.")


def _check_empty(folder: Path) -> None:
    if folder.is_dir() and any(folder.iterdir()):
        raise AlreadyExistsError(f"{folder}: this folder is not empty; name a new one")


def _campaign_results(name: str, server: str | None) -> "list[ItemResult]":
    from tlink.client.connection import DEFAULT_ADDRESS, Connection
    from tlink.client.tasks import TaskClient

    with Connection(server or DEFAULT_ADDRESS) as connection:
        return list(TaskClient(connection).results(name))


def _platform_results(items: Path, results: Sequence[Path]) -> "list[ItemResult]":
    from tlink.cli.auditing import warn_skipped
    from tlink.crowd.tasks.offline import score_results
    from tlink.formats.tables.items import read_items
    from tlink.protocols.tasks import Design
    from tlink.protocols.verdicts import origin_of

    sent = read_items(items.read_bytes(), str(items))
    files = ((str(path), path.read_bytes()) for path in results)
    scored, report = score_results(sent, Design(origin_of(sent[0].id)[0]), files)
    warn_skipped({f"judgments {reason}": n for reason, n in report.skipped.items()})
    return scored


def _write(repaired: Sequence[Repaired], out: Path) -> list[dict[str, object]]:
    """A file for each document, and one of the changes, which are returned too."""
    from tlink.formats.tables.table import write_table

    out.mkdir(parents=True, exist_ok=True)
    uses: Counter[str] = Counter()
    for each in repaired:
        stem = re.sub(r"[^\w.-]+", "_", each.document).lstrip(".-")[-60:] or "document"
        uses[stem.lower()] += 1
        name = stem if uses[stem.lower()] == 1 else f"{stem}~{uses[stem.lower()]}"
        (out / f"{name}.tml").write_bytes(each.timeml.encode())
    changes = [{"document": e.document, **asdict(change)} for e in repaired for change in e.changes]
    header = ["document", *(field.name for field in fields(Change))]
    write_table(out / CHANGES_FILE, header, [list(change.values()) for change in changes])
    return changes
