"""`tlink jobs`."""

import sys

import click

from tlink import api
from tlink.cli import output
from tlink.cli.options import format_option
from tlink.cli.output import note, print_json, print_parts, say
from tlink.cli.serving import (
    required_server_option,
)
from tlink.cli.terminal import Terminal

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
    jobs = api.list_jobs(limit + 1, server=server)
    has_more = len(jobs) > limit
    del jobs[limit:]
    if output_format == "json":
        print_json({"jobs": jobs, "more": has_more})
    else:
        print_parts(jobs.parts())
        if has_more:
            note("There are older jobs: raise --limit to see them.")


@command.command()
@job_argument
@required_server_option
@format_option()
def show(job_id: str, server: str, output_format: str) -> None:
    """Show where a job stands."""
    output.show(api.get_job(job_id, server=server), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def watch(job_id: str, server: str, output_format: str) -> None:
    """Show a job's progress until it ends. Fails if the job does."""
    output.show(api.wait_for_job(job_id, server=server, reporter=Terminal()), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def cancel(job_id: str, server: str, output_format: str) -> None:
    """Stop a job. One that has ended stays as it is."""
    output.show(api.cancel_job(job_id, server=server), output_format)


@command.command()
@job_argument
@required_server_option
@format_option()
def results(job_id: str, server: str, output_format: str) -> None:
    """Print a job's results as JSON Lines, and its failed items on standard error."""
    terminal = Terminal()
    for line in api.job_result_lines(job_id, server=server, reporter=terminal):
        sys.stdout.buffer.write(line + b"\n")
    terminal.finish()


@command.command()
@job_argument
@required_server_option
@format_option()
def delete(job_id: str, server: str, output_format: str) -> None:
    """Delete a job and its results."""
    api.delete_job(job_id, server=server)
    say(output_format, f"Deleted job {job_id}.", deleted=job_id)
