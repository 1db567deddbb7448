"""Handing items to annotators and taking their answers. Each step returns the facts to record."""

import math
import random
import secrets
from collections.abc import Iterable
from dataclasses import replace

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.answers import checked_answer, checked_reason
from tlink.crowd.tasks.rules import GAP_WHEN_TRUSTED, gold_gap
from tlink.crowd.tasks.state import Entry, TaskState, Worker
from tlink.runtime.errors import PreconditionError

GOAL_STEP = 10


def lease(state: TaskState, worker: Worker, now: float) -> list[facts.Fact]:
    """The next step towards the worker's holding an item; nothing once there is no more to do."""
    if lapsed := lapses(state, now):
        return lapsed
    return [] if worker.stopped or worker.name in state.held else _next(state, worker, now)


def judge(
    state: TaskState, worker: Worker, ticket: str, labels: Iterable[str], reason: str, now: float
) -> list[facts.Fact]:
    """A ticket is good for one answer, so sending the same again changes nothing.

    The next lease usually comes along, which saves a wait for the disk.
    """
    if worker.stopped or (worker.undoable and worker.undoable.ticket == ticket):
        return []
    if worker.lease is None or worker.lease.ticket != ticket:
        raise PreconditionError("that item is no longer open, so this answer was not recorded")
    entry = state.entries[worker.lease.item]
    answer = checked_answer(state.design, entry.item, labels)
    late = worker.name not in state.held
    if late and not (state.affords(1) and (entry.is_gold or _has_room(entry, worker))):
        raise PreconditionError("that item went to someone else while you were away")
    judged = facts.Judged(
        worker.name, entry.item.id, answer, checked_reason(state.design, answer, reason)
    )
    return [judged] if late or lapses(state, now) else [judged, *_next(state, worker, now, entry)]


def undo(state: TaskState, worker: Worker, ticket: str, now: float) -> list[facts.Fact]:
    """Takes back the worker's last answer, and hands them that item again."""
    last = worker.undoable
    if worker.stopped or last is None or last.ticket != ticket:
        return []
    again = replace(last, ticket=_ticket(), expires=now + state.design.lease_seconds)
    return [facts.Undone(worker.name, last.item), again]


def lapses(state: TaskState, now: float) -> list[facts.Fact]:
    return [facts.Lapsed(name) for name, held in state.held.items() if held.expires < now]


def _ticket() -> str:
    return secrets.token_urlsafe(9)


def _next(state: TaskState, worker: Worker, now: float, *answering: Entry) -> list[facts.Fact]:
    """A lease on the worker's next item, counting the one that they are `answering` as done."""
    real = next((e for e in state.queue if _has_room(e, worker) and e not in answering), None)
    if real is None or not state.affords(1):
        return []
    recent = [*worker.entries[-GAP_WHEN_TRUSTED[1] :], *answering]
    item = (_gold_due(state, worker, recent) or real).item
    # Gold borrows a real item's date, since a date that stood out would give it away.
    date = item.date or real.item.date
    expires = now + state.design.lease_seconds
    goal = _goal(state, worker, len(worker.entries) + len(answering))
    return [facts.Leased(worker.name, item.id, _ticket(), expires, date, goal)]


def _has_room(entry: Entry, worker: Worker) -> bool:
    return worker.name not in entry.judged and entry.room > 0


def _gold_due(state: TaskState, worker: Worker, recent: list[Entry]) -> Entry | None:
    """Gold comes at uneven gaps, in another order for each worker, and never twice."""
    chance = random.Random(state.disguise(worker.name, str(len(worker.gold))))
    gap = chance.randint(*gold_gap(worker.gold_answered, worker.gold_missed))
    if len(recent) < gap or any(entry.is_gold for entry in recent[-gap:]):
        return None
    unseen = [entry for entry in state.gold if entry.item.gold and worker.name not in entry.judged]
    return chance.choice(unseen) if unseen else None


def _goal(state: TaskState, worker: Worker, answered: int) -> int:
    """About how many answers the worker will have given when the queue is empty.

    It is revised only every GOAL_STEP answers, since a count that skipped gold would betray it.
    """
    if answered % GOAL_STEP and (last := worker.lease or worker.undoable):
        return last.goal
    team = sum(not member.stopped for member in state.by_token.values())
    wanted = state.wanted if state.quota is None else min(state.wanted, state.quota - state.paid)
    share = min(len(state.queue), wanted / team)
    return GOAL_STEP * math.ceil((answered + share) / GOAL_STEP)
