"""Redis servers of one's own, for a machine that has none configured."""

import fcntl
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import redis

from tlink.runtime.errors import PreconditionError
from tlink.runtime.files import write_file
from tlink.runtime.processes import Child
from tlink.runtime.stores import open_durable

DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction")
EVICTING = ("--maxmemory", "512mb", "--maxmemory-policy", "allkeys-lru")

_URL_FILE = "redis-url"


class PrivateRedis(NamedTuple):
    url: str
    child: Child


@contextmanager
def private_redis(folder: Path, name: str, options: tuple[str, ...]) -> Iterator[PrivateRedis]:
    """Runs a server on a socket that only this user can reach."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if not program:
        raise PreconditionError(
            "neither redis-server nor valkey-server is on the PATH: install one "
            "(`apt install redis-server`, `brew install redis`), or set TLINK_REDIS_URL"
        )
    log = folder / f"{name}.log"
    # A socket's path has at most about a hundred bytes, so it cannot live in the data folder.
    with (
        _locked(folder / f"{name}.lock") as lock,
        tempfile.TemporaryDirectory(prefix="tlink-") as sockets,
    ):
        socket = Path(sockets, f"{name}.sock")
        command = [program, "--port", 0, "--unixsocket", socket, "--save", "", *options]
        command += ["--dir", folder.resolve(), "--logfile", log.resolve()]
        with Child(name, command, 60, pass_fds=[lock]) as server:
            _await(server.process, f"unix://{socket}", log)
            yield PrivateRedis(f"unix://{socket}", server)


@contextmanager
def durable_redis(folder: Path) -> Iterator[PrivateRedis]:
    """A server whose data lives in `folder`, where `running_url` finds it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with private_redis(folder, "redis", DURABLE) as server:
        write_file(folder / _URL_FILE, server.url.encode(), private=True)
        try:
            yield server
        finally:
            (folder / _URL_FILE).unlink(missing_ok=True)


def running_url(folder: Path) -> str | None:
    """The URL of the server that `tlink serve` runs on this data folder, if it does."""
    with suppress(FileNotFoundError, redis.ConnectionError):
        url = (folder / _URL_FILE).read_text()
        open_durable(url).ping()
        return url
    return None


@contextmanager
def _locked(path: Path) -> Iterator[int]:
    """Two servers on one folder would ruin its data. One that is just ending gets a moment."""
    with path.open("w") as file:
        for _ in range(30):
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            time.sleep(0.1)
        else:
            raise PreconditionError(
                f"another tlink server is using {path.parent}: choose another with --data-dir"
            )
        yield file.fileno()


def _await(server: subprocess.Popen[bytes], url: str, log: Path) -> None:
    with open_durable(url) as client:
        while server.poll() is None:
            with suppress(redis.ConnectionError):  # which it also raises while it loads its data
                client.ping()
                return
            time.sleep(0.02)
    raise PreconditionError(f"Redis did not start: see {log}")
