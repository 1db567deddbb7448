"""What a whole command costs."""

import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

TLINK = Path(sys.executable).with_name("tlink")


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float
    output: bytes

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s of CPU), {self.megabytes:.0f} MB"


def run(*command: object, keep_output: bool = False) -> Run:
    words, start = list(map(str, command)), time.perf_counter()
    stdout = subprocess.PIPE if keep_output else subprocess.DEVNULL
    with (
        TemporaryFile() as errors,
        subprocess.Popen(words, stdout=stdout, stderr=errors) as process,
    ):
        output = process.stdout.read() if keep_output else b""
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            errors.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{errors.read().decode(errors='replace')}")
    seconds = time.perf_counter() - start
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)
