"""One more process of a server, on the same port. It serves gRPC and nothing else.

One interpreter keeps about one core busy with small calls. The kernel shares connections out among
the processes, which hold no state, and their metrics meet in one folder.
"""

import logging
import subprocess
import sys
from collections.abc import Collection

from tlink.runtime.cores import lanes
from tlink.runtime.errors import PreconditionError, TlinkError
from tlink.runtime.logs import start_logging
from tlink.runtime.processes import Child, stop_signal
from tlink.runtime.settings import Settings, environment_of, load_settings
from tlink.serving.environment import tune_interpreter
from tlink.serving.services import open_host, serving_host

log = logging.getLogger("tlink.serving.replica")


def count_processes(settings: Settings, services: Collection[str]) -> int:
    """By default one a core for those who annotate. Only Linux shares a port's connections out."""
    if sys.platform != "linux":
        return 1
    # Stanza takes gigabytes in each process.
    annotates = {"parser", "classifier"} & {*services} and settings.engine == "bundled"
    return settings.server_processes or (lanes() if annotates else 1)


def replica(settings: Settings, services: Collection[str]) -> Child:
    command = [sys.executable, "-P", "-m", __name__, *services]
    options = {"env": environment_of(settings), "stdout": subprocess.PIPE}
    return Child("replica", command, settings.drain_seconds + 5, **options)


def await_ready(child: Child) -> None:
    assert child.process.stdout is not None
    if not child.process.stdout.readline():
        raise PreconditionError(
            "one of the server's processes did not start: if memory is short, lower `processes`"
        )


def _serve(services: list[str]) -> None:
    settings, stop = load_settings(), stop_signal()
    tune_interpreter()
    start_logging(settings.log_level)
    host = open_host(settings, services, is_replica=True)
    try:
        with host.exits, serving_host(host, shared=True):
            print("ready", flush=True)
            stop.wait()
    except TlinkError as error:
        log.error("a process did not start", extra={"cause": str(error)})
        sys.exit(1)


if __name__ == "__main__":
    _serve(sys.argv[1:])
