"""The options of the commands that run a server, or need one."""

import click

host_option = click.option(
    "--host",
    metavar="ADDRESS",
    help="Where to listen. Beyond loopback this needs TLINK_ADMIN_TOKEN.  [default: 127.0.0.1]",
)

metrics_port_option = click.option(
    "--metrics-port", type=click.IntRange(0, 65535), help="For Prometheus.  [default: 9464]"
)

data_dir_option = click.option(
    "--data-dir",
    type=click.Path(file_okay=False),
    help="Where a server without TLINK_REDIS_URL keeps its data.  [default: tlink-data]",
)

required_server_option = click.option(
    "--server",
    metavar="HOST:PORT",
    envvar="TLINK_SERVER",
    default="localhost:50051",
    help="The tlink server.  [env: TLINK_SERVER; default: localhost:50051]",
)
