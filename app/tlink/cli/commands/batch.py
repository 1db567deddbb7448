"""`tlink batch`."""

import hashlib
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click
import orjson

from tlink.cli.crowd_input import score_items
from tlink.cli.inputs import Failures, input_options, read_inputs
from tlink.cli.options import format_option
from tlink.cli.output import print_json, progress
from tlink.cli.replacing import check_not_read, check_replaceable, replacing
from tlink.cli.serving import required_server_option
from tlink.cli.waiting import follow, job_client, write_results
from tlink.runtime.errors import InputError, LimitError, NotFoundError

if TYPE_CHECKING:
    from tlink.archive.source import Reading
    from tlink.client.jobs import JobClient
    from tlink.runtime.jobs import Job


@click.command()
@input_options
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    default="results.jsonl",
    show_default=True,
    help="Where to write the results, as JSON Lines.",
)
@click.option(
    "--kind",
    default="annotate",
    show_default=True,
    help="The job: annotate, select, train or score.",
)
@click.option("--model", metavar="NAME", help="One of the server's models.  [default: the active]")
@click.option(
    "--set",
    "settings",
    metavar="NAME=VALUE",
    multiple=True,
    help="An argument of the job, such as budget=200.",
)
@click.option("--wait/--no-wait", default=True, help="With --no-wait, only submit the job.")
@required_server_option
@format_option()
def command(
    files: tuple[str, ...],
    reading: "Reading",
    out: Path,
    kind: str,
    model: str | None,
    settings: tuple[str, ...],
    wait: bool,
    server: str,
    output_format: str,
) -> None:
    """Have a server's workers annotate files and folders, or run another job on them.

    The job is stored, and goes on if this command is interrupted. Run the same command again to
    resume. A bad document is reported and left out, and the command then exits with status 1.

    \b
    tlink batch articles/ --out links.jsonl
    tlink batch articles/ --kind select --set budget=200 --out picks.jsonl
    tlink batch export.csv --kind score --set answer=Q1 --out scores.jsonl
    """
    arguments = dict(map(_argument, settings)) | ({"model": model} if model else {})
    _check_out(out, files)
    client, failures = job_client(server), Failures()
    if kind == "score":
        items = score_items(files, arguments)
    else:  # an earlier run's results may lie in a folder that is being read
        items = _items(files, replace(reading, ignored=frozenset([out])), failures)
    ticket = out.with_name(f".{out.name}.resume")
    job = _submit(client, kind, arguments, items, ticket)
    click.echo(f"Job {job.id}: {job.done:,} of {job.total:,} done.", err=True)

    count, outcome = None, "Run the same command without --no-wait to collect the results."
    if wait:
        job = follow(client, job.id, "Run the same command again to resume")
        if kind == "train":  # it has no results to put in the place of another job's
            count, outcome = 0, "Trained {model} on {examples:,} examples.".format_map(job.summary)
        else:
            with replacing(out) as stream:
                count = write_results(client, job.id, stream, failures)
            outcome = f"Wrote {count:,} results to {out}."
        ticket.unlink(missing_ok=True)
    if output_format == "json":
        print_json({"job": job, "results": count, "failures": failures.found})
    else:
        click.echo(outcome)
    failures.finish()


def _check_out(out: Path, files: Iterable[str]) -> None:
    check_replaceable(out)
    if out.suffix.lower() in (".html", ".csv", ".xlsx"):
        raise click.UsageError(f"--out {out}: a job's results are JSON Lines, so name it .jsonl")
    check_not_read(out, files)


def _submit(
    client: "JobClient", kind: str, arguments: dict[str, Any], items: Iterable[Any], ticket: Path
) -> "Job":
    """While the ticket is there, the same input has the same request key, and so the same job."""
    if is_new := not ticket.exists():
        ticket.parent.mkdir(parents=True, exist_ok=True)
        ticket.write_text(secrets.token_hex(16))
    try:
        with tempfile.TemporaryFile() as spool:
            key = _spool(items, spool, seed=ticket.read_bytes() + orjson.dumps(arguments))
            return client.submit(kind, arguments, map(orjson.loads, spool), key)
    except (InputError, NotFoundError, LimitError):  # there is no job to come back to
        if is_new:
            ticket.unlink()
        raise


def _argument(setting: str) -> tuple[str, Any]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise click.BadParameter(f"{setting!r} is not NAME=VALUE", param_hint="--set")
    try:
        read = orjson.loads(value)
    except orjson.JSONDecodeError:
        return name, value
    # A name may look like a number. The job reads a number from text wherever it wants one.
    return name, value if isinstance(read, int | float) else read


def _items(files: Iterable[str], reading: "Reading", failures: Failures) -> Iterator[Any]:
    from tlink.runtime.jobs.documents import document_item

    return map(document_item, failures.skip(progress(read_inputs(files, reading), "read")))


def _spool(items: Iterable[Any], spool: IO[bytes], seed: bytes) -> str:
    """Reads the input once, since it may be a pipe or slow to read, and gives its hash."""
    from tlink.runtime.jobs.chunks import dump_item

    digest = hashlib.sha256(seed)
    for item in items:
        digest.update(line := dump_item(item) + b"\n")
        spool.write(line)
    if not spool.tell():
        raise InputError("there is nothing to submit")
    spool.seek(0)
    return digest.hexdigest()
