"""Runs documents in batches, in which a bad one fails alone and concurrent calls share the work."""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Generic, TypeVar

from tlink.document import Document, Failure
from tlink.runtime.errors import InputError, LimitError, TlinkError
from tlink.runtime.stopping import checkpoint, current_wish, while_wanted

Item = TypeVar("Item")
Result = TypeVar("Result")
Entry = TypeVar("Entry", bound=Document | Failure)
Options = TypeVar("Options", bound=Hashable)
Batch = list[Document | Failure]

BATCH_CHARACTERS = 40_000
BATCH_DOCUMENTS = 256
_LONG_CHARACTERS = 5 * BATCH_CHARACTERS
# What faulty logic raises on an input that nobody foresaw. Stores and sockets raise none of them.
_BUGS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)

log = logging.getLogger(__name__)


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def batches(documents: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Batches large enough to run at full speed, and small enough to share out evenly."""
    batch: list[Entry] = []
    size = 0
    for document in documents:
        batch.append(document)
        size += len(document.text) if isinstance(document, Document) else 0
        if size >= BATCH_CHARACTERS or len(batch) >= BATCH_DOCUMENTS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def bisecting(
    work: Callable[[list[Item]], Iterable[Result]],
    items: list[Item],
    on_error: Callable[[Item, Exception], Result],
) -> list[Result]:
    """`work(items)`, except that an item which makes it fail gives `on_error` instead."""
    try:
        return list(work(items)) if items else []
    except (InputError, LimitError, *_BUGS) as error:
        if len(items) == 1:
            return [on_error(items[0], error)]
    half = len(items) // 2
    return bisecting(work, items[:half], on_error) + bisecting(work, items[half:], on_error)


def failure(identifier: str, error: Exception) -> Failure:
    if isinstance(error, TlinkError):
        return Failure(identifier, str(error))
    log.error("a document met a bug", exc_info=error)
    return Failure(
        identifier, f"document {identifier!r} met a bug in tlink ({type(error).__name__})"
    )


def isolated(
    work: Callable[[list[Document]], Iterable[Result]], documents: Sequence[Document | Failure]
) -> list[Result | Failure]:
    """`work` gives one result a document. Failures keep their places, and bad ones join them."""
    sound = [document for document in documents if isinstance(document, Document)]
    results: list[Result | Failure] = bisecting(work, sound, lambda d, error: failure(d.id, error))
    return list(in_place_of_documents(documents, results))


def in_place_of_documents(
    documents: Iterable[Document | Failure], results: Iterable[Result]
) -> Iterator[Result | Failure]:
    remaining = iter(results)
    return (entry if isinstance(entry, Failure) else next(remaining) for entry in documents)


@dataclass(eq=False)
class _Call(Generic[Options]):
    options: Options
    documents: list[Document]
    size: int
    is_wanted: Callable[[], bool] = field(default_factory=current_wish)
    woken: threading.Event = field(default_factory=threading.Event)
    outcome: list[Document | Exception] | Exception | None = None


class Batcher(Generic[Options]):
    """Runs `work(options, documents)` on at most one batch a core.

    A call that finds a free core works at once, in its own thread. The others queue, and the first
    of them then takes along those with equal options. So batches form only under load, and nobody
    waits for one to fill.
    """

    def __init__(
        self, work: Callable[[Options, list[Document]], list[Document]], lanes: int | None = None
    ) -> None:
        self._work = work
        self._lanes = self._free = lanes or cores()
        self._waiting: deque[_Call[Options]] = deque()
        self._lock = threading.Lock()
        self._long_lanes = threading.Semaphore(self._lanes)

    def run_one(self, options: Options, document: Document) -> Document:
        """Raises what the document raised."""
        (outcome,) = self._submit(options, [document])
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def run(self, options: Options, documents: Iterable[Document | Failure]) -> Batch:
        results: Batch = []
        for batch in batches(documents):
            sound = [document for document in batch if isinstance(document, Document)]
            outcomes: Batch = [
                failure(document.id, outcome) if isinstance(outcome, Exception) else outcome
                for document, outcome in zip(sound, self._submit(options, sound), strict=True)
            ]
            results += in_place_of_documents(batch, outcomes)
        return results

    def stream(
        self, requests: Iterable[tuple[Options, Iterable[Document | Failure]]]
    ) -> Iterator[Batch]:
        """`run` on each request, several at a time, answering in order."""
        return map_ahead(lambda request: self.run(*request), requests, self._lanes + 1)

    def _submit(self, options: Options, documents: list[Document]) -> list[Document | Exception]:
        call = _Call(options, documents, sum(len(document.text) for document in documents))
        if call.size > _LONG_CHARACTERS:  # books have their own lanes, so as not to block sentences
            while not self._long_lanes.acquire(timeout=0.1):
                checkpoint()
            try:
                return self._attempt(options, documents)
            finally:
                self._long_lanes.release()

        with self._lock:
            if has_lane := self._free > 0:
                self._free -= 1
            else:
                self._waiting.append(call)
        if not has_lane:
            call.woken.wait()
        outcome = self._lead(call) if call.outcome is None else call.outcome
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def _lead(self, leader: _Call[Options]) -> list[Document | Exception] | Exception:
        """Works on the leader's documents and its followers', and hands the lane on."""
        group = self._gather(leader)
        try:
            with while_wanted(lambda: any(call.is_wanted() for call in group)):
                checkpoint()
                outcomes = iter(
                    self._attempt(leader.options, [d for c in group for d in c.documents])
                )
            for call in group:
                call.outcome = [next(outcomes) for _ in call.documents]
        except Exception as error:  # noqa: BLE001 - each caller raises it in its own thread
            for call in group:
                call.outcome = error
        with self._lock:
            if self._waiting:
                self._waiting.popleft().woken.set()
            else:
                self._free += 1
        for call in group[1:]:
            call.woken.set()
        assert leader.outcome is not None
        return leader.outcome

    def _gather(self, leader: _Call[Options]) -> list[_Call[Options]]:
        group, size = [leader], leader.size
        with self._lock:
            for call in list(self._waiting):
                if call.options == leader.options and size + call.size <= BATCH_CHARACTERS:
                    self._waiting.remove(call)
                    group.append(call)
                    size += call.size
        return group

    def _attempt(self, options: Options, documents: list[Document]) -> list[Document | Exception]:
        return bisecting(lambda some: self._work(options, some), documents, lambda _, error: error)


def map_ahead(
    work: Callable[[Item], Result], items: Iterable[Item], ahead: int
) -> Iterator[Result]:
    """`map` on threads. A result never waits for the next item, which may wait for that result."""
    pending: SimpleQueue[Future[Result] | Exception | None] = SimpleQueue()
    room = threading.Semaphore(ahead)
    pool = ThreadPoolExecutor(ahead)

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
