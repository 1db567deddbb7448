"""The annotator's side of a task. An annotator is known by the token in their link."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from prometheus_client import Counter

from tlink.crowd.tasks import dispatch
from tlink.crowd.tasks.facts import Fact, Lapsed, Leased
from tlink.crowd.tasks.ledger import Book, Ledger
from tlink.crowd.tasks.owner import token_hash
from tlink.crowd.tasks.state import TaskState, Worker
from tlink.protocols.tasks import Turn
from tlink.runtime.errors import NotFoundError

JUDGMENTS = Counter(
    "tlink_judgments", "Judgments stored, by where they came from: page or platform.", ["source"]
)
_FROM_PAGE = JUDGMENTS.labels("page")


class Desk:
    def __init__(self, ledger: Ledger, clock: Callable[[], float] = time.time) -> None:
        self._ledger = ledger
        self._clock = clock

    def turn(self, task: str, token: str) -> Turn:
        """The item that the annotator holds, or else the next one."""
        with self._ledger.open(task) as book:
            return self._turn(book, token)

    def answer(
        self, task: str, token: str, ticket: str, labels: Sequence[str], reason: str = ""
    ) -> Turn:
        def judge(state: TaskState) -> list[Fact]:
            worker = _worker(state, token)
            return dispatch.judge(state, worker, ticket, labels, reason, self._clock())

        with self._ledger.open(task) as book:
            if stored := book.record(judge):
                _FROM_PAGE.inc()
            has_next = any(isinstance(fact, Leased) for fact in stored)
            return _view(book.state, token) if has_next else self._turn(book, token)

    def undo(self, task: str, token: str, ticket: str) -> Turn:
        with self._ledger.open(task) as book:
            book.record(lambda s: dispatch.undo(s, _worker(s, token), ticket, self._clock()))
            return self._turn(book, token)

    def _turn(self, book: Book, token: str) -> Turn:
        def lease(state: TaskState) -> list[Fact]:
            return dispatch.lease(state, _worker(state, token), self._clock())

        while any(isinstance(fact, Lapsed) for fact in book.record(lease)):
            pass
        return _view(book.state, token)


def _view(state: TaskState, token: str) -> Turn:
    """The item goes without its id and its gold answer."""
    worker = _worker(state, token)
    undo = worker.undoable.ticket if worker.undoable and not worker.stopped else ""
    turn = Turn(worker.name, state.design, worker.stopped, len(worker.entries), undo=undo)
    if (lease := state.held.get(worker.name)) is None:
        return turn
    item = replace(state.entries[lease.item].item, id=lease.ticket, date=lease.date, gold=())
    return replace(turn, goal=lease.goal, item=item)


def _worker(state: TaskState, token: str) -> Worker:
    if (worker := state.by_token.get(token_hash(token))) is None:
        raise NotFoundError("this invitation is not valid, or has been withdrawn")
    return worker
