"""`tlink health`."""

import click

from tlink.cli.options import format_option
from tlink.cli.output import print_json
from tlink.cli.serving import required_server_option


@click.command()
@required_server_option
@format_option()
def command(server: str, output_format: str) -> None:
    """Ask whether a server is serving, and exit with status 1 if not."""
    from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
    from grpc_health.v1.health_pb2_grpc import HealthStub

    from tlink.client.connection import Connection

    with Connection(server, timeout=5) as connection:
        status = connection.stub(HealthStub).Check(HealthCheckRequest()).status
    name = HealthCheckResponse.ServingStatus.Name(status)
    if output_format == "json":
        print_json({"status": name})
    else:
        click.echo(name)
    if status != HealthCheckResponse.SERVING:
        raise click.exceptions.Exit(1)
