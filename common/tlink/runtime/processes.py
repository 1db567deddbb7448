"""Child processes, and the signals that stop a server."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from typing import Any, Self

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


def end_with_parent(how: signal.Signals = signal.SIGTERM) -> None:
    """Has Linux signal this process when its parent dies, even of `kill -9`."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, how)


def spawn(command: Sequence[object], **options: Any) -> subprocess.Popen[bytes]:
    """Starts a command that ends with this process, and that Ctrl-C does not reach first."""
    # By way of this file, since `preexec_fn` is unsafe once there are threads.
    words = [sys.executable, "-IS", __file__, *map(str, command)]
    return subprocess.Popen(words, start_new_session=True, **options)


class Child:
    """Runs a command for the length of a `with` block. It then has `patience` seconds to end."""

    def __init__(
        self, name: str, command: Sequence[object], patience: float, **options: Any
    ) -> None:
        self._name, self._command, self._patience, self._options = name, command, patience, options

    def __enter__(self) -> Self:
        self.process = spawn(self._command, **self._options)
        return self

    def keep_alive(self) -> None:
        if (status := self.process.poll()) is not None:
            log.warning("restarting", extra={"child": self._name, "status": status})
            self.__enter__()

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        try:
            self.process.wait(self._patience)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()


def stop_signal() -> threading.Event:
    """An event that SIGTERM or Ctrl-C sets. A second Ctrl-C ends the process at once."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        stop.set()

    for number in STOP_SIGNALS:
        signal.signal(number, handle)
    return stop


if __name__ == "__main__":
    end_with_parent()
    os.execvp(sys.argv[1], sys.argv[1:])
