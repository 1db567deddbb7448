"""Child processes, and the signals that stop a server."""

import ctypes
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None


def end_with_parent(how: signal.Signals = signal.SIGTERM) -> None:
    """Has Linux signal this process when its parent dies, even of `kill -9`."""
    if _LIBC:
        _LIBC.prctl(_PR_SET_PDEATHSIG, how)


@contextmanager
def child(
    command: Sequence[object], patience: float, **options: Any
) -> Iterator[subprocess.Popen[bytes]]:
    """Runs a command for the length of the block. It then has `patience` seconds to end."""
    # Its own session keeps Ctrl-C from it, so that the children stop in the right order.
    process = subprocess.Popen(
        list(map(str, command)), start_new_session=True, preexec_fn=end_with_parent, **options
    )
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(patience)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


def stop_signal() -> threading.Event:
    """An event that SIGTERM or Ctrl-C sets."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: stop.set())
    return stop
