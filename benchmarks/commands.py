"""What a whole command costs, and a server for it to call."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from tests.processes import Server

TLINK = Path(sys.executable).with_name("tlink")

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
seconds, cpu_seconds = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
print(f"\\n{seconds} {cpu_seconds} {usage.ru_maxrss / 1024}", file=sys.stderr)
sys.exit(bool(status))
"""


class Run(NamedTuple):
    """`megabytes` is the peak of the command's largest process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def run(*command: object, keep_output: bool = False) -> Run:
    words = list(map(str, command))
    with TemporaryFile() as output:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *words]
        ended = subprocess.run(launch, stdout=output, stderr=subprocess.PIPE, errors="replace")
        if ended.returncode:
            sys.exit(f"{' '.join(words)} failed:\n{ended.stderr}")
        output.seek(0)
        figures = map(float, ended.stderr.splitlines()[-1].split())
        return Run(*figures, output.read() if keep_output else b"")


@contextmanager
def temporary_server(*arguments: str, env: dict | None = None) -> Iterator[Server]:
    with TemporaryDirectory() as folder:
        server = Server(folder, *arguments, env=env)
        try:
            yield server
        finally:
            server.stop()
