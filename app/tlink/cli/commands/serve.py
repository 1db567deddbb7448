"""`tlink serve`."""

from typing import Any

import click

from tlink import api
from tlink.api import SERVICES
from tlink.cli.options import engine_option, tagger_option
from tlink.cli.serving import (
    data_dir_option,
    host_option,
    metrics_port_option,
)


@click.command()
@click.argument("services", metavar="[SERVICE]...", nargs=-1, type=click.Choice(SERVICES))
@host_option
@click.option("--port", type=click.IntRange(0, 65535), help="For gRPC.  [default: 50051]")
@metrics_port_option
@click.option(
    "--http-port", type=click.IntRange(0, 65535), help="For the annotation page.  [default: 8080]"
)
@click.option(
    "--processes",
    type=click.IntRange(1),
    help="How many serve gRPC.  [env: TLINK_SERVER_PROCESSES; default: one a core, up to 8]",
)
@data_dir_option
@engine_option
@tagger_option
@click.option(
    "--worker/--no-worker",
    default=None,
    help="Also run a worker.  [default: yes, unless both services and a Redis are named]",
)
def command(services: tuple[str, ...], **options: Any) -> None:
    """Serve over gRPC, with metrics, the annotation page and a worker.

    SERVICE is parser, classifier, crowd or active; the default is all four. Unless
    TLINK_REDIS_URL is set, this starts a Redis of its own. Each option is also an environment
    variable, such as TLINK_PORT. SIGTERM or Ctrl-C lets calls in progress end.
    """
    api.serve(*services, **options)
