"""Redis servers of one's own, for a machine that has none configured."""

import fcntl
import logging
import shutil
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
from tlink.runtime.temporary import keep_folder, temporary_folder

DURABLE = ("--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction")
EVICTING = ("--maxmemory", "512mb", "--maxmemory-policy", "allkeys-lru")
DATA = "appendonlydir"
"""Redis's own name for the folder of its files."""

_URL_FILE = "redis-url"
_OWN_FILES = {DATA, _URL_FILE, "redis.lock", "redis.log", "cache.lock", "cache.log"}
_START_SECONDS = 3
_LEAST_FREE_BYTES = 2**20

log = logging.getLogger(__name__)


class DamagedStoreError(PreconditionError):
    """Redis cannot read its files."""


class PrivateRedis(NamedTuple):
    socket: Path
    log_file: Path
    child: Child

    @property
    def url(self) -> str:
        return f"unix://{self.socket}"

    def keep_alive(self) -> None:
        """Starts it again if it has ended, or if its socket was cleaned away."""
        keep_folder(self.socket.parent)
        if self.child.process.poll() is not None:
            log.error("Redis has ended", extra={"cause": str(_diagnosis(self.log_file))})
        elif not self.socket.exists() and time.monotonic() > self.child.started + _START_SECONDS:
            self.child.stop()
        self.child.keep_alive()


@contextmanager
def private_redis(folder: Path, name: str, options: tuple[str, ...]) -> Iterator[PrivateRedis]:
    """Runs a server on a socket that only this user can reach."""
    program = shutil.which("redis-server") or shutil.which("valkey-server")
    if not program:
        raise PreconditionError(
            "neither redis-server nor valkey-server is on the PATH: install one "
            "(`apt install redis-server`, `brew install redis`), or set TLINK_REDIS_URL"
        )
    log_file = folder / f"{name}.log"
    # A socket's path has at most about a hundred bytes, so it cannot live in the data folder.
    with _locked(folder / f"{name}.lock") as lock, temporary_folder("tlink-") as sockets:
        socket = sockets / f"{name}.sock"
        command = [program, "--port", 0, "--unixsocket", socket, "--save", "", *options]
        command += ["--dir", folder.resolve(), "--logfile", log_file.resolve()]
        with Child(name, command, 60, pass_fds=[lock], umask=0o077) as child:
            _await(server := PrivateRedis(socket, log_file, child))
            yield server


@contextmanager
def durable_redis(folder: Path) -> Iterator[PrivateRedis]:
    """A server whose data lives in `folder`, where `running_url` finds it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    _make_private(folder)
    if full := _full_disk(folder):
        raise full
    with private_redis(folder, "redis", DURABLE) as server:
        write_file(folder / _URL_FILE, server.url.encode(), private=True)
        try:
            yield server
        finally:
            (folder / _URL_FILE).unlink(missing_ok=True)


@contextmanager
def damage_set_aside(folder: Path) -> Iterator[Path]:
    """Moves Redis's files out of its way, and gives their new place. An error puts them back."""
    aside = (folder / DATA).rename(folder / f"damaged-{time.strftime('%Y%m%d-%H%M%S')}")
    try:
        yield aside
    except BaseException:
        shutil.rmtree(folder / DATA, ignore_errors=True)
        aside.rename(folder / DATA)
        raise


def running_url(folder: Path) -> str | None:
    """The URL of the server that `tlink serve` runs on this data folder, if it does."""
    with suppress(FileNotFoundError, redis.ConnectionError):
        url = (folder / _URL_FILE).read_text()
        open_durable(url).ping()
        return url
    return None


def _make_private(folder: Path) -> None:
    """A folder that has other things in it, such as a home, keeps its own permissions."""
    entries = list(folder.iterdir())
    own = [entry for entry in entries if entry.name in _OWN_FILES]
    for path in [*own, folder] if len(own) == len(entries) else own:
        with suppress(PermissionError):  # a mounted folder may be another user's
            path.chmod(path.stat().st_mode & 0o700)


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


def _await(server: PrivateRedis) -> None:
    with open_durable(server.url) as client:
        while server.child.process.poll() is None:
            with suppress(redis.ConnectionError):  # which it also raises while it loads its data
                client.ping()
                return
            time.sleep(0.02)
    raise _diagnosis(server.log_file)


def _full_disk(folder: Path) -> PreconditionError | None:
    if shutil.disk_usage(folder).free >= _LEAST_FREE_BYTES:
        return None
    return PreconditionError(
        f"the disk that holds {folder} is full: free some space, or move the folder and name it "
        "with --data-dir. What was stored is safe"
    )


def _diagnosis(log_file: Path) -> PreconditionError:
    """Why Redis has ended, as far as its disk and the last lines of its log tell."""
    folder, ending = log_file.parent, ""
    if full := _full_disk(folder):
        return full
    with suppress(OSError), log_file.open("rb") as file:
        file.seek(max(log_file.stat().st_size - 4_000, 0))
        ending = file.read().decode(errors="replace").rpartition("Server initialized")[2]
    signs = ("redis-check-aof", "reading the append only file", "AOF manifest", "doesn't exist")
    if any(sign in ending for sign in (*signs, "reading the RDB", "loading DB")):
        return DamagedStoreError(
            f"the data in {folder / DATA} is damaged (see {log_file}): put a backup in its place "
            "with `tlink restore --replace`, or copy the folder and run `redis-check-aof --fix` "
            "on its manifest, which keeps what came before the damage"
        )
    return PreconditionError(f"Redis has ended: see {log_file}")
