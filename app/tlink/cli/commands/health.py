"""`tlink health`."""

from contextlib import suppress

import click

from tlink.cli.options import format_option
from tlink.cli.output import print_json
from tlink.cli.serving import required_server_option


@click.command()
@click.option("--wait", is_flag=True, help="Give a server that is starting up to a minute.")
@required_server_option
@format_option()
def command(wait: bool, server: str, output_format: str) -> None:
    """Ask whether a server is serving, and exit with status 1 if not."""
    import grpc
    from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
    from grpc_health.v1.health_pb2_grpc import HealthStub

    from tlink.client.connection import Connection

    with Connection(server, timeout=5) as connection:
        if wait:
            with suppress(grpc.FutureTimeoutError):  # the check then says what is wrong
                grpc.channel_ready_future(connection.channel).result(60)
        status = connection.stub(HealthStub).Check(HealthCheckRequest()).status
    name = HealthCheckResponse.ServingStatus.Name(status)
    if output_format == "json":
        print_json({"status": name})
    else:
        click.echo(name)
    if status != HealthCheckResponse.SERVING:
        raise click.exceptions.Exit(1)
