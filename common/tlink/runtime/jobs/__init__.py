"""Stored jobs. A service describes a `JobKind`; storing, queueing and retrying are done here."""

from tlink.runtime.jobs.kinds import Arguments, JobKind, Run
from tlink.runtime.jobs.model import Job, Json, Page, State

__all__ = ["Arguments", "Job", "JobKind", "Json", "Page", "Run", "State"]
