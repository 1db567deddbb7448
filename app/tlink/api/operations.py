"""Runs a server or a worker, asks after its health, and backs up what it stores."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from tlink.formats.outputs import check_replaceable
from tlink.formats.own_files import is_own_backup
from tlink.runtime.errors import NotFoundError, OptionError, TlinkError
from tlink.runtime.files import writing
from tlink.serving import SERVICES

if TYPE_CHECKING:
    from redis import Redis

    from tlink.api.inputs import FilePath


def serve(
    *services: str, worker: bool | None = None, processes: int | None = None, **settings: Any
) -> None:
    """Serves the named services, or all, until SIGTERM or Ctrl-C.

    It takes over the process's logging, signals and metrics, so call it from the main thread of a
    program that does nothing else. The `settings` are the options of `tlink serve`.
    """
    if unknown := set(services) - set(SERVICES):
        raise OptionError(
            f"there is no service {min(unknown)!r}: choose from {', '.join(SERVICES)}"
        )
    from tlink.serving.environment import serving_environment

    with serving_environment():
        from tlink.runtime.settings import load_settings
        from tlink.serving.run import run_server

        chosen = load_settings(**settings, server_processes=processes)
        run_server(chosen, list(dict.fromkeys(services or SERVICES)), worker)


def run_worker(
    *, processes: int | None = None, long_processes: int = 1, metrics: bool = True, **settings: Any
) -> None:
    """Carries out queued jobs until SIGTERM or Ctrl-C. Like `serve`, it takes over the process.

    `processes` run short steps, by default one a core. `long_processes` train models.
    """
    from tlink.serving.environment import serving_environment

    with serving_environment(share_metrics=not metrics):
        from tlink.jobs.kinds import LONG_QUEUE, SHORT_QUEUE
        from tlink.runtime.cores import cores
        from tlink.runtime.settings import load_settings
        from tlink.serving import run

        short = cores() if processes is None else processes
        counts = {SHORT_QUEUE: short, LONG_QUEUE: long_processes}
        run.run_worker(load_settings(**settings), counts, metrics)


def health(*, server: str | None = None, wait: bool = False) -> str:
    """A server's gRPC health, which is "SERVING" if all is well. `wait` gives it a minute to start.

    Raises `UnavailableError` if it cannot be reached.
    """
    import grpc
    from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
    from grpc_health.v1.health_pb2_grpc import HealthStub

    from tlink.api.services import connect

    with connect(server, timeout=5) as connection:
        if wait:
            with suppress(grpc.FutureTimeoutError):  # the check then says what is wrong
                grpc.channel_ready_future(connection.channel).result(60)
        status = connection.stub(HealthStub).Check(HealthCheckRequest()).status
    return str(HealthCheckResponse.ServingStatus.Name(status))


def back_up(file: "FilePath | IO[bytes]", *, data_dir: "FilePath | None" = None) -> int:
    """Saves a server's models, campaigns, judgments and jobs, and gives the number of keys.

    It reads `data_dir`, or else TLINK_REDIS_URL, or else the default folder.
    """
    from tlink.runtime import backup

    with _open_store(data_dir, may_be_new=False) as store:
        if not isinstance(file, str | os.PathLike):
            return backup.back_up(store, file)
        check_replaceable(Path(file), is_own_backup)
        with writing(Path(file), private=True) as stream:  # it holds users' text
            return backup.back_up(store, stream)


def restore(
    file: "FilePath | IO[bytes]", *, replace: bool = False, data_dir: "FilePath | None" = None
) -> int:
    """Puts back what `back_up` saved, whole or not at all, and gives the number of keys.

    The store must be empty, unless what it holds is to be `replace`d. Files that Redis cannot read
    are then kept in the data folder, under a name that begins "damaged-".
    """
    from tlink.runtime import backup

    with ExitStack() as stack:
        if isinstance(file, str | os.PathLike):
            file = stack.enter_context(Path(file).open("rb"))
        store = stack.enter_context(_open_store(data_dir, may_be_new=True, replace=replace))
        return backup.restore(store, file, getattr(file, "name", "the input"), replace=replace)


@contextmanager
def _open_store(
    data_dir: "FilePath | None", *, may_be_new: bool, replace: bool = False
) -> Iterator["Redis"]:
    """The configured Redis, or else the data folder's, which is started if it is not running."""
    from redis import RedisError

    from tlink.runtime.private_redis import DATA, running_url
    from tlink.runtime.processes import tidying_up_on_signals
    from tlink.runtime.settings import load_settings
    from tlink.runtime.stores import open_durable, store_error

    settings = load_settings(data_dir=data_dir)
    folder = settings.data_dir
    with tidying_up_on_signals(), ExitStack() as stack:
        # A folder that is named here counts for more than the environment's Redis.
        url = (None if data_dir else settings.redis_url) or running_url(folder)
        if not (url or may_be_new or (folder / DATA).is_dir()):
            raise NotFoundError(f"{folder} holds no data: use `data_dir`, or set TLINK_REDIS_URL")
        try:
            yield open_durable(url or _start_store(folder, stack, replace=replace))
        except RedisError as error:
            raise store_error(error) or TlinkError(f"Redis refused: {error}") from None


def _start_store(folder: Path, stack: ExitStack, *, replace: bool) -> str:
    from tlink.runtime.private_redis import DamagedStoreError, damage_set_aside, durable_redis

    try:
        return stack.enter_context(durable_redis(folder)).url
    except DamagedStoreError:
        if not replace:
            raise
    stack.enter_context(damage_set_aside(folder))
    return stack.enter_context(durable_redis(folder)).url
