"""`tlink jobs`."""

import datetime
import json
import sys
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING

import click

from tlink.cli.inputs import Failures
from tlink.cli.options import format_option
from tlink.cli.output import print_json, print_table, printable
from tlink.cli.serving import required_server_option
from tlink.cli.waiting import describe_progress, follow, job_client, write_results

if TYPE_CHECKING:
    from tlink.jobs import Job

job_argument = click.argument("job_id", metavar="JOB")


@click.group()
def command() -> None:
    """List, watch, cancel and fetch a server's jobs, of every kind."""


@command.command("list")
@click.option("--limit", type=click.IntRange(1), default=50, show_default=True, help="At most.")
@required_server_option
@format_option()
def list_jobs(limit: int, server: str, output_format: str) -> None:
    """List jobs, newest first."""
    jobs = list(islice(job_client(server).list(), limit + 1))
    if output_format == "json":
        print_json({"jobs": jobs[:limit], "more": len(jobs) > limit})
    elif not jobs:
        click.echo("There are no jobs.")
    else:
        print_table(
            ("job", "kind", "state", "progress", "failed", "submitted"),
            (
                (j.id, j.kind, j.state, describe_progress(j), j.failed, _local(j.created))
                for j in jobs[:limit]
            ),
        )
        if len(jobs) > limit:
            click.echo("There are older jobs: raise --limit to see them.", err=True)


@command.command()
@job_argument
@required_server_option
@format_option()
def show(job_id: str, server: str, output_format: str) -> None:
    """Show where a job stands."""
    _print(job_client(server).get(job_id), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def watch(job_id: str, server: str, output_format: str) -> None:
    """Show a job's progress until it ends. Fails if the job does."""
    _print(follow(job_client(server), job_id), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def cancel(job_id: str, server: str, output_format: str) -> None:
    """Stop a job. One that has ended stays as it is."""
    _print(job_client(server).cancel(job_id), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def results(job_id: str, server: str, output_format: str) -> None:
    """Print a job's results as JSON Lines, and its failed items on standard error."""
    failures = Failures()
    write_results(job_client(server), job_id, sys.stdout.buffer, failures)
    failures.finish()


@command.command()
@job_argument
@required_server_option
@format_option()
def delete(job_id: str, server: str, output_format: str) -> None:
    """Delete a job and its results. On a server with tokens, this takes the administrator's."""
    job_client(server).delete(job_id)
    if output_format == "json":
        print_json({"deleted": job_id})
    else:
        click.echo(f"Deleted job {job_id}.")


def _print(job: "Job", output_format: str) -> None:
    if output_format == "json":
        print_json(job)
        return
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
            click.echo(f"{name:<13} {printable(shorten(str(value), 400))}")


def _local(moment: datetime.datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M:%S}"
