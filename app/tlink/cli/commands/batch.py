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
from tlink.cli.inputs import Failures, input_options, read_sources
from tlink.cli.options import format_option
from tlink.cli.output import print_json, progress
from tlink.cli.replacing import check_not_read, check_replaceable, replacing
from tlink.cli.serving import required_server_option
from tlink.cli.timeline_options import timeline_options
from tlink.cli.waiting import follow, job_client, result_lines, write_results
from tlink.protocols.chronology import TimelineOptions
from tlink.runtime.errors import InputError, LimitError, NotFoundError

if TYPE_CHECKING:
    from tlink.archive.batch import SubmittedSources
    from tlink.archive.source import Reading
    from tlink.cli.timeline_outputs import Output
    from tlink.client.jobs import JobClient
    from tlink.jobs import Job

DEFAULT_OUT = Path("results.jsonl")


@click.command()
@input_options
@click.option(
    "-o",
    "--out",
    "outs",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Where to write the results, as JSON Lines. For annotation it may be repeated, and takes"
    f" any name that `tlink annotate` does.  [default: {DEFAULT_OUT}]",
)
@timeline_options
@click.option(
    "--kind",
    default="annotate",
    show_default=True,
    help="The job: annotate, timeline, select, train or score.",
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
@format_option("html", "timeml", "csv", "xlsx")
def command(
    files: tuple[str, ...],
    reading: "Reading",
    outs: tuple[Path, ...],
    timeline_options: TimelineOptions,
    mentions: bool,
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
    tlink batch articles/ --out timeline.html --out timeline.xlsx
    tlink batch articles/ --kind select --set budget=200 --out picks.jsonl
    tlink batch export.csv --kind score --set answer=Q1 --out scores.jsonl
    """
    from tlink.archive.batch import SubmittedSources
    from tlink.chronology.converting import check_options
    from tlink.cli.timeline_outputs import write_outputs

    arguments = dict(map(_argument, settings)) | ({"model": model} if model else {})
    outs = outs or (DEFAULT_OUT,)
    outputs = _outputs(kind, output_format, outs, files, mentions)
    check_options(timeline_options)
    if any(output.format == "timeml" for output in outputs):
        arguments["sentences"] = True  # TimeML's attributes are read from the trees
    client, failures, sources = job_client(server), Failures(), SubmittedSources()
    if kind == "score":
        items = score_items(files, arguments)
    else:  # an earlier run's results may lie in a folder that is being read
        items = _items(files, replace(reading, ignored=frozenset(outs)), failures, sources)
    ticket = outs[0].with_name(f".{outs[0].name}.resume")
    job = _submit(client, kind, arguments, items, ticket)
    click.echo(f"Job {job.id}: {job.done:,} of {job.total:,} done.", err=True)

    count, outcome = None, "Run the same command without --no-wait to collect the results."
    if wait:
        job = follow(client, job.id, "Run the same command again to resume")
        if kind == "annotate":
            annotated = sources.with_results(result_lines(client, job.id, failures))
            write_outputs(annotated, outputs, timeline_options, failures)
            count = job.total - job.failed
        elif kind != "train":
            with replacing(outs[0]) as stream:
                count = write_results(client, job.id, stream, failures)
        if kind == "train":  # it has no results to put in the place of another job's
            count, outcome = 0, "Trained {model} on {examples:,} examples.".format_map(job.summary)
        else:
            written = ", ".join(str(output.path or "standard output") for output in outputs)
            outcome = f"Wrote {count:,} results to {written}."
        ticket.unlink(missing_ok=True)
    if output_format == "json":
        print_json({"job": job, "results": count, "failures": failures.found})
    else:
        click.echo(outcome, err=output_format != "text")
    failures.finish()


def _outputs(
    kind: str, output_format: str, outs: tuple[Path, ...], files: tuple[str, ...], mentions: bool
) -> "list[Output]":
    """As for `tlink annotate`, except that a name which says no format gets JSON Lines.

    Here `--format text` and `--format json` choose how the job is reported, and no output.
    """
    from tlink.cli.timeline_outputs import FORMAT_BY_SUFFIX, Output, choose_outputs

    asked = None if output_format in ("text", "json") else output_format
    for out in outs:
        out.parent.mkdir(parents=True, exist_ok=True)
        if not (asked == "timeml" and out.is_dir()):
            check_replaceable(out)
        check_not_read(out, files)
    if kind != "annotate":
        if asked or outs[1:] or outs[0].suffix.lower() in (".html", ".csv", ".xlsx"):
            raise click.UsageError(
                f"the results of {kind} are JSON Lines: give one --out, a .jsonl"
            )
        return [Output("json", outs[0])]
    if asked:
        return choose_outputs(asked, outs, files, mentions=mentions)
    return [Output(FORMAT_BY_SUFFIX.get(out.suffix.lower(), "json"), out, mentions) for out in outs]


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


def _items(
    files: Iterable[str], reading: "Reading", failures: Failures, sources: "SubmittedSources"
) -> Iterator[Any]:
    from tlink.jobs.documents import document_item

    read = failures.skip(progress(read_sources(files, reading), "read"))
    return map(document_item, map(sources.add, read))


def _spool(items: Iterable[Any], spool: IO[bytes], seed: bytes) -> str:
    """Reads the input once, since it may be a pipe or slow to read, and gives its hash."""
    from tlink.jobs.chunks import dump_item

    digest = hashlib.sha256(seed)
    for item in items:
        digest.update(line := dump_item(item) + b"\n")
        spool.write(line)
    if not spool.tell():
        raise InputError("there is nothing to submit")
    spool.seek(0)
    return digest.hexdigest()
