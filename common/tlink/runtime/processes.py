"""Child processes, and the signals that stop a server."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, Self

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_PR_SET_PDEATHSIG = 1

log = logging.getLogger(__name__)


def end_with_parent(how: int) -> None:
    """Has Linux signal this process when its parent dies, even of `kill -9`."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, how)


def spawn(
    command: Sequence[object], *, orphaned: int = signal.SIGTERM, **options: Any
) -> subprocess.Popen[bytes]:
    """Starts a command that Ctrl-C does not reach. It is sent `orphaned` if this process dies."""
    # By way of this file, since `preexec_fn` is unsafe once there are threads.
    words = [sys.executable, "-IS", __file__, str(int(orphaned)), *map(str, command)]
    return subprocess.Popen(words, start_new_session=True, **options)


class Child:
    """Runs a command for the length of a `with` block. It then has `patience` seconds to end."""

    def __init__(
        self, name: str, command: Sequence[object], patience: float, **options: Any
    ) -> None:
        self._name, self._command, self._patience, self._options = name, command, patience, options

    def __enter__(self) -> Self:
        self.started = time.monotonic()
        # If we are killed, nobody is left to end one that hangs. Each is made to survive a kill.
        self.process = spawn(self._command, orphaned=signal.SIGKILL, **self._options)
        return self

    def keep_alive(self) -> None:
        if (status := self.process.poll()) is not None:
            log.warning("restarting", extra={"child": self._name, "status": status})
            self.__enter__()

    def __exit__(self, *_: object) -> None:
        self.stop()

    def stop(self) -> None:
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


@contextmanager
def tidying_up_on_signals() -> Iterator[None]:
    """Makes SIGTERM and SIGHUP leave the block as Ctrl-C does, through its `finally` clauses."""

    def leave(number: int, _: object) -> None:
        sys.exit(128 + number)

    # One that is ignored, as under nohup, stays so.
    numbers = [n for n in (signal.SIGTERM, signal.SIGHUP) if signal.getsignal(n) == signal.SIG_DFL]
    is_main = threading.current_thread() is threading.main_thread()
    with ExitStack() as stack:
        for number in numbers if is_main else ():
            stack.callback(signal.signal, number, signal.signal(number, leave))
        yield


if __name__ == "__main__":
    end_with_parent(int(sys.argv[1]))
    os.execvp(sys.argv[2], sys.argv[2:])
