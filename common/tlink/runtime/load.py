"""A server's calls in progress, and which to turn away when there are too many."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from itertools import takewhile

import grpc

from tlink.runtime.metrics import SHED
from tlink.runtime.statuses import BusyError

MAX_HELD_BYTES = 128 * 2**20
"""Of the requests being worked on. Each takes several times its size in memory."""
MAX_IDLE = 256
"""Calls that only wait, for their caller or for a job. Each has a thread, but takes no place."""

_IDLE_SECONDS = 0.1
_ABANDONED_SECONDS = 10.0

Call = grpc.ServicerContext

waiting: ContextVar[Callable[[], AbstractContextManager[None]]] = ContextVar(
    "waiting", default=nullcontext
)
"""`with waiting.get()():` gives up the current call's place, for a block that does no work."""


class Load:
    def __init__(self, max_calls: int) -> None:
        self._max_calls = max_calls
        self._held: dict[Call, int] = {}  # the size of the request that each is working on
        # Since when each has waited, and in how many threads. The longest wait comes first.
        self._waits: dict[Call, tuple[float, int]] = {}
        self._lock = threading.Lock()

    def admit(self, call: Call) -> None:
        with self._lock:
            if len(self._held) < self._max_calls or self._make_room():
                self._held[call] = 0
                return
        raise _shed()

    def hold(self, call: Call, size: int) -> None:
        with self._lock:
            if call in self._held:
                self._held[call] = size
            # Small requests go on beside large ones.
            if size < 2**20 or sum(self._held.values()) <= MAX_HELD_BYTES:
                return
        raise _shed()

    def release(self, call: Call) -> None:
        with self._lock:
            self._held.pop(call, None)
            self._waits.pop(call, None)

    @contextmanager
    def waiting(self, call: Call) -> Iterator[None]:
        self._count_wait(call, 1)
        try:
            yield
        finally:
            self._count_wait(call, -1)

    def _count_wait(self, call: Call, change: int) -> None:
        with self._lock:
            since, threads = self._waits.get(call, (time.monotonic(), 0))
            if threads + change > 0 and call in self._held:
                self._waits[call] = since, threads + change
            else:
                self._waits.pop(call, None)

    def _make_room(self) -> bool:
        """Idle calls do not count. When there are too many even so, the longest idle is ended."""
        now = time.monotonic()
        brief = takewhile(
            lambda wait: now - wait[0] < _IDLE_SECONDS, reversed(self._waits.values())
        )
        idle = len(self._waits) - sum(1 for _ in brief)
        if len(self._held) - idle >= self._max_calls:
            return False
        if len(self._held) < self._max_calls + MAX_IDLE:
            return True
        longest, (since, _) = next(iter(self._waits.items()))
        if now - since < _ABANDONED_SECONDS:
            return False
        del self._held[longest], self._waits[longest]
        longest.cancel()
        return True


def _shed() -> BusyError:
    SHED.inc()
    return BusyError("the server is at its limit of work in progress: try again shortly")
