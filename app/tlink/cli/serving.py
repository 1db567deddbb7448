"""What the commands that run a server, or need one, have in common."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

import click

from tlink.runtime.errors import NotFoundError, TlinkError

if TYPE_CHECKING:
    from redis import Redis

host_option = click.option(
    "--host",
    metavar="ADDRESS",
    help="Where to listen. Beyond loopback this needs TLINK_TOKEN and TLINK_ADMIN_TOKEN.  "
    "[default: 127.0.0.1]",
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


@contextmanager
def open_store(data_dir: str | None, *, may_be_new: bool) -> Iterator["Redis"]:
    """The configured Redis, or else the data folder's, which is started if it is not running."""
    from redis import RedisError

    from tlink.runtime.private_redis import durable_redis, running_url
    from tlink.runtime.settings import load_settings
    from tlink.runtime.stores import open_durable, store_error

    settings = load_settings(data_dir=data_dir)
    folder = settings.data_dir
    with ExitStack() as stack:
        # A folder that is named here counts for more than the environment's Redis.
        url = (None if data_dir else settings.redis_url) or running_url(folder)
        if not (url or may_be_new or (folder / "appendonlydir").is_dir()):
            raise NotFoundError(f"{folder} holds no data: use --data-dir, or set TLINK_REDIS_URL")
        try:
            yield open_durable(url or stack.enter_context(durable_redis(folder)).url)
        except RedisError as error:
            raise store_error(error) or TlinkError(f"Redis refused: {error}") from None
