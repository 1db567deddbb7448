"""Waiting for a job at the terminal."""

import sys
from typing import TYPE_CHECKING

from tlink.cli.output import printable
from tlink.runtime.errors import TlinkError

if TYPE_CHECKING:
    from tlink.client.jobs import JobClient
    from tlink.runtime.jobs import Job


def follow(client: "JobClient", job_id: str) -> "Job":
    """Shows progress until the job ends, and raises unless it succeeded."""
    from tqdm import tqdm

    from tlink.runtime.jobs import State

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
        raise TlinkError(
            f"interrupted. Job {job_id} goes on: see `tlink jobs watch {job_id}` "
            f"and `tlink jobs cancel {job_id}`"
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
