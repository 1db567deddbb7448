"""A server's stored jobs, of every kind."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import orjson

from tlink.api.reporting import Failures, Reporter
from tlink.api.results import Listing, Result, fields_of
from tlink.api.services import connect
from tlink.client.jobs import JobClient
from tlink.document import Failure
from tlink.jobs import Job, State
from tlink.reports.jobs import describe_progress, job_lines, jobs_table
from tlink.reports.layout import printable
from tlink.runtime.errors import TlinkError


@dataclass(frozen=True, slots=True, repr=False)
class JobStatus(Result, Job):
    """Where a job stood when it was asked about."""

    def parts(self) -> Iterator[str]:
        return job_lines(self)


def list_jobs(limit: int | None = 50, *, server: str | None = None) -> Listing[JobStatus]:
    """The newest jobs, up to `limit`."""
    with connect(server) as connection:
        return Listing(map(job_status, islice(JobClient(connection).list(), limit)), jobs_table)


def get_job(job_id: str, *, server: str | None = None) -> JobStatus:
    """Where a job stands."""
    with connect(server) as connection:
        return job_status(JobClient(connection).get(job_id))


def wait_for_job(
    job_id: str, *, server: str | None = None, reporter: Reporter | None = None
) -> JobStatus:
    """The job once it has ended. Raises `TlinkError` unless it succeeded."""
    with connect(server) as connection:
        return follow(JobClient(connection), job_id, reporter or Reporter())


def cancel_job(job_id: str, *, server: str | None = None) -> JobStatus:
    """Stops a job. One that has ended stays as it is."""
    with connect(server) as connection:
        return job_status(JobClient(connection).cancel(job_id))


def delete_job(job_id: str, *, server: str | None = None) -> None:
    """Deletes a job and its results."""
    with connect(server) as connection:
        JobClient(connection).delete(job_id)


def job_results(
    job_id: str, *, server: str | None = None, reporter: Reporter | None = None
) -> Iterator[Any]:
    """A job's results, read from their JSON. Its failed items are reported."""
    return map(orjson.loads, job_result_lines(job_id, server=server, reporter=reporter))


def job_result_lines(
    job_id: str, *, server: str | None = None, reporter: Reporter | None = None
) -> Iterator[bytes]:
    """As `job_results`, with each result still as JSON."""
    failures = Failures(reporter or Reporter())
    with connect(server) as connection:
        yield from failures.skip(fetch_results(JobClient(connection), job_id))
    failures.finish()


def follow(client: JobClient, job_id: str, reporter: Reporter) -> JobStatus:
    """Reports a job's progress until it ends, and raises unless it succeeded."""
    with reporter.following(job_id) as progress:
        for job in client.watch(job_id):
            share = job.fraction if job.stage else job.done / max(job.total, 1)
            progress(describe_progress(job), share)
    if job.state is State.CANCELLED:
        raise TlinkError(f"job {job_id} was cancelled")
    if job.state is State.FAILED:
        raise TlinkError(f"job {job_id} failed: {printable(job.error)}")
    return job_status(job)


def fetch_results(client: JobClient, job_id: str) -> Iterator[bytes | Failure]:
    """A job's failures and results, a page at a time."""
    for page in client.pages(job_id):
        yield from page.failures
        yield from page.results


def job_status(job: Job) -> JobStatus:
    """The job, as a result that shows itself."""
    return JobStatus(**fields_of(job))
