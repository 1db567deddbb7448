"""A server's jobs, models and tokens, as lines and tables."""

import datetime
import json
from collections.abc import Iterable, Iterator
from textwrap import shorten

from tlink.jobs import Job
from tlink.protocols.classifier import ModelInfo
from tlink.reports.layout import Part, Table
from tlink.runtime.access import NamedToken


def describe_progress(job: Job) -> str:
    """The stage of a long job, or else how many of its items are done."""
    if job.stage and not job.has_ended:
        return f"{job.stage} {job.fraction:.0%}"
    return f"{job.done:,}/{job.total:,}"


def job_lines(job: Job) -> Iterator[str]:
    """A line for each thing that is known of the job."""
    facts = {
        "job": job.id,
        "kind": job.kind,
        "state": job.state,
        "error": job.error,
        "progress": describe_progress(job),
        "failed items": job.failed,
        "submitted": _local(job.created),
        "expires": job.expires and _local(job.expires),
        "arguments": job.arguments and json.dumps(job.arguments),
        "summary": job.summary and json.dumps(job.summary),
    }
    for name, value in facts.items():
        if value:
            yield f"{name:<13} {shorten(str(value), 400)}"


def jobs_table(jobs: Iterable[Job]) -> list[Part]:
    """A row for each job."""
    rows = [
        (j.id, j.kind, j.state, describe_progress(j), j.failed, _local(j.created)) for j in jobs
    ]
    header = ("job", "kind", "state", "progress", "failed", "submitted")
    return [Table(header, rows) if rows else "There are no jobs."]


def model_parts(info: ModelInfo) -> Iterator[Part]:
    """How a model was trained, and on which labels."""
    yield f"{info.id}{' (active)' * info.active}: the {info.preset} preset"
    yield f"Trained {info.created} on {len(info.documents):,} documents, with {info.parser}"
    if info.labels:
        yield Table(("label", "examples"), info.labels.items())
    yield from ("", Table(("part", "examples"), info.parts.items()))


def models_table(models: Iterable[ModelInfo]) -> list[Part]:
    """A row for each model. A star marks the active one."""
    rows = []
    for m in models:
        examples, parts = sum(m.parts.values()), ", ".join(m.parts)
        rows.append(("*" * m.active, m.name, m.id, m.preset, examples, m.created, parts))
    return [Table(("", "name", "id", "preset", "examples", "trained", "parts"), rows)]


def tokens_table(tokens: Iterable[NamedToken]) -> list[Part]:
    """A row for each token."""
    rows = [(token.name, ", ".join(token.grants), _local(token.created)) for token in tokens]
    return [Table(("name", "granted", "made"), rows) if rows else "There are no named tokens."]


def _local(moment: datetime.datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"
