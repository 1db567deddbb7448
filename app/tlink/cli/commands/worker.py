"""`tlink worker`."""

from typing import Any

import click

from tlink import api
from tlink.cli.options import engine_option, tagger_option
from tlink.cli.serving import (
    data_dir_option,
    host_option,
    metrics_port_option,
)


@click.command()
@click.option(
    "--processes",
    type=click.IntRange(0),
    envvar="TLINK_PROCESSES",
    help="How many short steps to run at once.  [default: one a core]",
)
@click.option(
    "--long-processes",
    type=click.IntRange(0),
    default=1,
    show_default=True,
    envvar="TLINK_LONG_PROCESSES",
    help="How many trainings to run at once, beside those.",
)
@host_option
@metrics_port_option
@click.option("--metrics/--no-metrics", default=True, help="Whether to serve metrics.")
@data_dir_option
@engine_option
@tagger_option
def command(**options: Any) -> None:
    """Carry out queued jobs with Celery.

    It takes them from TLINK_REDIS_URL, or else from the `tlink serve` that is running on the data
    folder. Any number of workers may share one queue. They need the server's --engine and --tagger.
    """
    api.run_worker(**options)
