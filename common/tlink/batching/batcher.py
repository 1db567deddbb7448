"""Lets a server's concurrent calls share batches."""

import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Generic, TypeVar

from tlink.batching.batches import (
    BATCH_CHARACTERS,
    Batch,
    batches,
    bisecting,
    effort,
    failure,
    in_place_of_documents,
)
from tlink.document import Document, Failure
from tlink.runtime.cores import lanes, map_ahead
from tlink.runtime.stopping import checkpoint, current_cancellation_check, while_wanted

Options = TypeVar("Options", bound=Hashable)

_SMALL, _HUGE = 1_000, 400_000  # in characters of plain prose: a sentence or two, and a book


@dataclass(eq=False)
class _Call(Generic[Options]):
    options: Options
    documents: list[Document]
    size: int
    is_wanted: Callable[[], bool] = field(default_factory=current_cancellation_check)
    woken: SimpleQueue[None] = field(default_factory=SimpleQueue)  # cheaper than an Event
    outcome: list[Document | Exception] | Exception | None = None


class Batcher(Generic[Options]):
    """Runs `work(options, documents)` in lanes: by default one a core for ordinary calls.

    Small calls have a lane of their own, and so have huge ones, so that none waits for a kind that
    takes far longer, and one process holds one huge document at a time.
    """

    def __init__(
        self, work: Callable[[Options, list[Document]], list[Document]], width: int | None = None
    ) -> None:
        self._width = width or lanes()
        self._small, self._ordinary, self._huge = (_Lanes(work, n) for n in (1, self._width, 1))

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
        return map_ahead(lambda request: self.run(*request), requests, self._width + 1)

    def _submit(self, options: Options, documents: list[Document]) -> list[Document | Exception]:
        size = sum(map(effort, documents))
        kind = self._small if size <= _SMALL else self._ordinary if size <= _HUGE else self._huge
        return kind.run(_Call(options, documents, size))


class _Lanes(Generic[Options]):
    """A call that finds a free lane works at once, in its own thread.

    The others queue, and the first of them then takes along those with equal options. So batches
    form only under load, and nobody waits for one to fill.
    """

    def __init__(
        self, work: Callable[[Options, list[Document]], list[Document]], width: int
    ) -> None:
        self._work, self._free = work, width
        self._waiting: deque[_Call[Options]] = deque()
        self._lock = threading.Lock()

    def run(self, call: _Call[Options]) -> list[Document | Exception]:
        with self._lock:
            if has_lane := self._free > 0:
                self._free -= 1
            else:
                self._waiting.append(call)
        if not has_lane:
            call.woken.get()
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
                self._waiting.popleft().woken.put(None)
            else:
                self._free += 1
        for call in group[1:]:
            call.woken.put(None)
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
