"""Runs a job on a server's workers, in a way that can be interrupted and resumed."""

import hashlib
import secrets
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import orjson

from tlink.api.inputs import Collection, FilePath, Inputs, flattened, paths_of, reading_options
from tlink.api.jobs import fetch_results, follow
from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import ModelSource, connect, model_name
from tlink.api.timelines import take_timeline_options, write_annotated
from tlink.archive.batch import SubmittedSources
from tlink.client.jobs import JobClient
from tlink.document import Failure
from tlink.formats.outputs import check_replaceable
from tlink.formats.own_files import is_own_json_lines
from tlink.jobs import Job
from tlink.jobs.chunks import dump_item
from tlink.jobs.documents import document_item
from tlink.runtime.destinations import check_not_read, check_ordinary_file
from tlink.runtime.errors import InputError, LimitError, NotFoundError, OptionError, TlinkError
from tlink.runtime.files import write_file, writing
from tlink.views.exports import EXPORTS
from tlink.views.outputs import Output, choose_outputs, format_of


@dataclass(frozen=True, repr=False)
class Batch(Result):
    """A job, and the number of its `results` that were written: None if it was not waited for."""

    job: Job
    results: int | None
    failures: list[Failure]
    outputs: list[Output]

    def record(self) -> dict[str, Any]:
        return {"job": fields_of(self.job), "results": self.results, "failures": self.failures}

    def parts(self) -> list[str]:
        if self.results is None:
            return [f"Job {self.job.id} is submitted."]
        if self.job.kind == "train":
            return ["Trained {model} on {examples:,} examples.".format_map(self.job.summary)]
        written = ", ".join(str(output.path or "standard output") for output in self.outputs)
        return [f"Wrote {self.results:,} results to {written}."]


def run_batch(
    *inputs: Inputs,
    out: FilePath | Sequence[FilePath] = "results.jsonl",
    kind: str = "annotate",
    model: "ModelSource | None" = None,
    arguments: Mapping[str, Any] | None = None,
    wait: bool = True,
    keep: bool = False,
    format: str | None = None,
    mentions: bool = False,
    server: str | None = None,
    reporter: Reporter | None = None,
    **options: Any,
) -> Batch:
    """Has a server's workers run a job on the inputs, and writes its results to `out`.

    The job goes on if the call is interrupted or does not `wait`, and the same call then resumes
    it. `arguments` are the job's own, such as `budget`. The `options` say how to read the inputs
    and shape a timeline, as for `build_timeline`. Results that have been written are deleted
    from the server, unless it is to `keep` them.
    """
    failures = Failures(reporter := reporter or Reporter())
    outs, given, sources = paths_of(out), list(flattened(inputs)), SubmittedSources()
    files = [each for each in given if isinstance(each, str)]
    outputs = _outputs(kind, format, outs, files, mentions)
    shape = take_timeline_options(options)
    arguments = dict(arguments or {}) | ({"model": model_name(model)} if model else {})
    if any(output.format == "timeml" for output in outputs):
        arguments["sentences"] = True  # TimeML's attributes are read from the trees
    items: Iterable[Any]
    if kind == "score":
        from tlink.api.crowd_input import score_items

        items = score_items(files, arguments, reporter)
    else:  # an earlier run's results may lie in a folder that is being read
        collection = Collection(given, reading_options(options | {"ignored": frozenset(outs)}))
        read = failures.skip(reporter.counting(collection.sources(reporter), "read"))
        items = map(document_item, map(sources.add, read))
    ticket, count = outs[0].with_name(f".{outs[0].name}.resume"), None
    with connect(server) as connection:
        client = JobClient(connection)
        job = _submit(client, kind, arguments, items, ticket)
        reporter.note(f"Job {job.id}: {job.done:,} of {job.total:,} done.")
        if wait:
            job = follow(client, job.id, reporter)
            lines = failures.skip(fetch_results(client, job.id))
            if kind == "annotate":
                failures.unread = collection.unread()
                write_annotated(sources.with_results(lines), outputs, shape, failures, reporter)
                count = job.total - job.failed
            else:  # training has no results to put in the place of another job's
                count = 0 if kind == "train" else _write_lines(lines, outs[0])
            ticket.unlink(missing_ok=True)
            if not keep:
                with suppress(TlinkError):  # then they expire, and the batch is still done
                    client.delete(job.id, results_only=True)
    failures.finish()
    return Batch(job, count, failures.found, outputs)


def _write_lines(lines: Iterable[bytes], path: Path) -> int:
    """Writes JSON Lines, and gives their number."""
    count = 0
    with writing(path) as stream:
        for line in lines:
            stream.write(line + b"\n")
            count += 1
    return count


def _outputs(
    kind: str, asked: str | None, outs: list[Path], files: list[str], mentions: bool
) -> list[Output]:
    """As for a timeline, except that a name which says no format gets JSON Lines."""
    if not outs:
        raise OptionError("a batch needs a file as `out`")
    for out in outs:
        out.parent.mkdir(parents=True, exist_ok=True)
        if not (asked == "timeml" and out.is_dir()):
            check_ordinary_file(out)
        check_not_read(out, files)
    if kind != "annotate":
        if asked or outs[1:] or format_of(outs[0]) in ("html", *EXPORTS):
            raise OptionError(f"the results of {kind} are JSON Lines: give one `out`, a .jsonl")
        if kind != "train":  # which writes nothing
            check_replaceable(outs[0], is_own_json_lines)
        return [Output("json", outs[0])]
    if asked:
        return choose_outputs(asked, outs, files, mentions=mentions)
    for out in outs:
        check_replaceable(out, is_own_json_lines)
    return [Output(format_of(out) or "json", out, mentions) for out in outs]


def _submit(
    client: JobClient, kind: str, arguments: dict[str, Any], items: Iterable[Any], ticket: Path
) -> Job:
    """While the ticket is there, the same input has the same request key, and so the same job."""
    if is_new := not ticket.exists():
        write_file(ticket, secrets.token_hex(16).encode())
    try:
        with tempfile.TemporaryFile() as spool:
            key = _spool(items, spool, seed=ticket.read_bytes() + orjson.dumps(arguments))
            return client.submit(kind, arguments, map(orjson.loads, spool), key)
    except (InputError, NotFoundError, LimitError):  # there is no job to come back to
        if is_new:
            ticket.unlink()
        raise


def _spool(items: Iterable[Any], spool: IO[bytes], seed: bytes) -> str:
    """Reads the input once, since it may be a pipe or slow to read, and gives its hash."""
    digest = hashlib.sha256(seed)
    for item in items:
        digest.update(line := dump_item(item) + b"\n")
        spool.write(line)
    if not spool.tell():
        raise InputError("there is nothing to submit")
    spool.seek(0)
    return digest.hexdigest()
