"""Opens a crowd's exports, to be scored in a call or in a job."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from tlink.api.reporting import Reporter
from tlink.formats.folders import entries
from tlink.protocols.scores import CrowdInput, Reading, Source
from tlink.runtime.errors import InputError

_TABLE_TYPES = {".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson", ".zip"}


def open_sources(paths: Iterable[Path], stack: ExitStack, reporter: Reporter) -> list[Source]:
    """A folder stands for the tables in it."""
    sources = []
    for path in paths:
        if str(path) == "-":
            sources.append(Source("standard input", sys.stdin.buffer))
            continue
        files = _tables_in(path, reporter) if path.is_dir() else [path]
        sources += [Source(str(file), stack.enter_context(file.open("rb"))) for file in files]
    return sources


def _tables_in(folder: Path, reporter: Reporter) -> list[Path]:
    paths = entries(folder)
    if not (tables := [path for path in paths if path.suffix.lower() in _TABLE_TYPES]):
        raise InputError(f"{folder}: no table in this folder")
    if others := sorted(path.name for path in set(paths).difference(tables)):
        count = f"{len(others):,}, such as {others[0]}"
        reporter.warn(f"{folder}: files or folders that were not read: {count}")
    return tables


def score_items(
    files: Iterable[str], arguments: dict[str, Any], reporter: Reporter
) -> Iterator[dict[str, Any]]:
    """The items of a `score` job. Takes the column names, which are used here, out of `arguments`.

    Workers who failed a platform's test questions are screened out here, as those are not sent.
    """
    from tlink.crowd.loading import load_judgments
    from tlink.crowd.score_job import SCORE_JOB
    from tlink.crowd.scoring import skipped_rows
    from tlink.crowd.screening import answers_on, screen
    from tlink.reports.crowd_summary import describe_skipped

    names = ("unit", "worker", "answer", "separator")
    columns: dict[str, Any] = {name: str(arguments.pop(name, "")) for name in names}
    if isinstance(labels := arguments.get("labels"), str):
        arguments["labels"] = labels.split(",")
    given = SCORE_JOB.read_arguments(arguments)
    with ExitStack() as stack:
        exports = open_sources(map(Path, files), stack, reporter)
        judgments = load_judgments(
            CrowdInput(exports, reading=Reading(labels=given.labels, **columns))
        )
    votes = screen(judgments, given.options).votes
    skipped = describe_skipped(skipped_rows(judgments, votes))
    for warning in filter(None, [skipped, *judgments.notes.warnings]):
        reporter.warn(warning)
    answers = answers_on(votes, set(votes.units))
    return ({"unit": u, "worker": w, "answer": answer} for (u, w), answer in answers.items())
