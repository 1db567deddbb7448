"""The annotator's side of a task. An annotator is known by the token in their link."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from prometheus_client import Counter

from tlink.crowd.tasks import dispatch
from tlink.crowd.tasks.facts import Fact, Lapsed, Leased
from tlink.crowd.tasks.ledger import Book, Ledger
from tlink.crowd.tasks.members import CrowdWorker
from tlink.crowd.tasks.owner import token_hash
from tlink.crowd.tasks.state import TaskState
from tlink.protocols.tasks import Turn, WorkerRole
from tlink.runtime.errors import NotFoundError

JUDGMENTS = Counter(
    "tlink_judgments", "Judgments stored, by their source: page, platform or model.", ["source"]
)
_FROM_PAGE, _FROM_MODEL = JUDGMENTS.labels("page"), JUDGMENTS.labels("model")


class Desk:
    """Hands items to annotators, and takes their answers."""

    def __init__(self, ledger: Ledger, clock: Callable[[], float] = time.time) -> None:
        self._ledger = ledger
        self._clock = clock

    def turn(self, task: str, token: str) -> Turn:
        """The item that the annotator holds, or else the next one."""
        with self._ledger.open(task) as book:
            return self._turn(book, token)

    def answer(
        self,
        task: str,
        token: str,
        ticket: str,
        labels: Sequence[str],
        reason: str = "",
        missed: Sequence[str] = (),
    ) -> Turn:
        """Stores an answer. `missed` are highlighted words, of which neighbours may be one span."""

        def judge(state: TaskState) -> list[Fact]:
            worker = _worker(state, token)
            return dispatch.judge(state, worker, ticket, labels, missed, reason, self._clock())

        with self._ledger.open(task) as book:
            if stored := book.record(judge):
                (_FROM_MODEL if _worker(book.state, token).is_model else _FROM_PAGE).inc()
            has_next = any(isinstance(fact, Leased) for fact in stored)
            return _view(book.state, token) if has_next else self._turn(book, token)

    def skip(self, task: str, token: str, ticket: str) -> Turn:
        """Leaves a model's item to others."""
        with self._ledger.open(task) as book:
            book.record(lambda state: dispatch.skip(state, _worker(state, token), ticket))
            return self._turn(book, token)

    def undo(self, task: str, token: str, ticket: str) -> Turn:
        """Takes back the answer that has this ticket."""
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
    """The item goes without its id, its gold answer and all else that would set it apart."""
    worker = _worker(state, token)
    undo = last.ticket if (last := dispatch.undoable(state, worker)) else ""
    turn = Turn(worker.name, state.design, worker.stopped, len(worker.entries), undo=undo)
    if (lease := state.held.get(worker.name)) is None:
        if state.study and worker.role is WorkerRole.PARTICIPANT:
            turn = replace(turn, code=state.study.code, return_url=state.study.return_url)
        return replace(turn, complete=state.final and state.is_finished)
    item = state.entries[lease.item].item
    if worker.undone and worker.undone.item == item.id:
        turn = replace(turn, undone=worker.undone.answer, undone_reason=worker.undone.reason)
    shown = replace(item, id=lease.ticket, date=lease.date, gold=(), held_out=False, guess=())
    return replace(turn, goal=lease.goal, item=shown)


def _worker(state: TaskState, token: str) -> CrowdWorker:
    if (worker := state.by_token.get(token_hash(token))) is None:
        raise NotFoundError("this invitation is not valid, or has been withdrawn")
    return worker
