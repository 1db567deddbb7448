"""Spreads a stream of work over the machine's cores, in order and in bounded memory.

It uses threads, since the encoder, NumPy and the kernels let go of the interpreter. For work that
is mostly Python, see `tlink.batching.processes`.
"""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from itertools import chain, islice
from queue import SimpleQueue
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def lanes() -> int:
    """How many cores its threads can keep busy, while they take turns at the interpreter."""
    return min(cores(), 8)


def on_all_cores(
    work: Callable[[Item], Result], items: Iterable[Item], spare_threads: int = 2
) -> Iterator[Result]:
    """`map`, with spare threads to keep the cores busy while others wait for the interpreter."""
    items = iter(items)
    start = list(islice(items, 2))
    if len(start) < 2 or lanes() == 1:
        return map(work, chain(start, items))
    return map_ahead(work, chain(start, items), lanes() + spare_threads)


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], threads: int
) -> Iterator[Result]:
    """`map` on threads. A result never waits for the next item, which may wait for that result."""
    pending: SimpleQueue[Future[Result] | Exception | None] = SimpleQueue()
    room = threading.Semaphore(2 * threads)  # so that one slow item leaves no thread idle
    pool = ThreadPoolExecutor(threads)

    def read() -> None:
        try:
            for item in items:
                room.acquire()
                pending.put(pool.submit(copy_context().run, work, item))
            pending.put(None)
        except Exception as error:  # noqa: BLE001 - raised below, after the results before it
            pending.put(error)

    threading.Thread(target=copy_context().run, args=[read], daemon=True).start()
    try:
        while (entry := pending.get()) is not None:
            if isinstance(entry, Exception):
                raise entry
            yield entry.result()
            room.release()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        room.release()  # the reader wakes, finds the pool closed and ends
