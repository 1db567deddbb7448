"""Stored jobs. A service describes a `kinds.JobKind`; storing, queueing and retrying are done here.

Only what clients need is imported here, so that they start quickly.
"""

from tlink.jobs.model import Job, Json, Page, State

__all__ = ["Job", "Json", "Page", "State"]
