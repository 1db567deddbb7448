"""Jobs at the terminal: waiting for one, and writing out its results."""

import sys
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING

import click

from tlink.cli.inputs import Failures
from tlink.cli.output import printable
from tlink.document import Failure
from tlink.runtime.errors import TlinkError

if TYPE_CHECKING:
    from tlink.client.jobs import JobClient
    from tlink.jobs import Job


def job_client(server: str) -> "JobClient":
    """A client that lasts as long as the command."""
    from tlink.client.connection import Connection
    from tlink.client.jobs import JobClient

    return JobClient(click.get_current_context().with_resource(Connection(server)))


def follow(client: "JobClient", job_id: str, hint: str = "") -> "Job":
    """Shows progress until the job ends, and raises unless it succeeded."""
    from tqdm import tqdm

    from tlink.jobs import State

    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
    try:
        with tqdm(
            total=1, delay=1, leave=False, bar_format=shape, disable=not sys.stderr.isatty()
        ) as bar:
            for job in client.watch(job_id):
                share = job.fraction if job.stage else job.done / max(job.total, 1)
                bar.set_description_str(describe_progress(job), refresh=False)
                bar.update(share - bar.n)
    except KeyboardInterrupt:
        hint = hint or f"Follow it with `tlink jobs watch {job_id}`"
        raise TlinkError(
            f"the job goes on. {hint}, or stop it with `tlink jobs cancel {job_id}`"
        ) from None
    if job.state is State.CANCELLED:
        raise TlinkError(f"job {job_id} was cancelled")
    if job.state is State.FAILED:
        raise TlinkError(f"job {job_id} failed: {printable(job.error)}")
    return job


def describe_progress(job: "Job") -> str:
    if job.stage and not job.has_ended:
        return f"{printable(job.stage)} {job.fraction:.0%}"
    return f"{job.done:,}/{job.total:,}"


def write_results(client: "JobClient", job_id: str, stream: IO[bytes], failures: Failures) -> int:
    """Writes JSON Lines a page at a time, and gives their number."""
    count = 0
    for line in result_lines(client, job_id, failures):
        stream.write(line + b"\n")
        count += 1
    return count


def result_lines(client: "JobClient", job_id: str, failures: Failures) -> Iterator[bytes]:
    """The job's results, each as JSON, fetched a page at a time. Its failures are reported."""
    for page in client.pages(job_id):
        entries: list[bytes | Failure] = [*page.failures, *page.results]
        yield from failures.skip(entries)
