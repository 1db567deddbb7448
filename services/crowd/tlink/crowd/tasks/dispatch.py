"""Handing items to annotators and taking their answers. Each step returns the facts to record."""

import random
import secrets
from collections.abc import Sequence
from dataclasses import replace

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.answers import checked_answer, checked_reason, highlighted
from tlink.crowd.tasks.members import CrowdWorker, ItemEntry
from tlink.crowd.tasks.rules import GAP_WHEN_TRUSTED, gold_gap
from tlink.crowd.tasks.state import TaskState
from tlink.crowd.tasks.wording import in_words
from tlink.protocols.items import Answer
from tlink.protocols.tasks import WorkerRole
from tlink.runtime.errors import InputError, PreconditionError

GOAL_STEP = 10
_ANSWERS_AN_ITEM = 1.15  # with the gold that comes between items


def lease(state: TaskState, worker: CrowdWorker, now: float) -> list[facts.Fact]:
    """The next step towards the worker's holding an item; nothing once there is no more to do."""
    if lapsed := lapses(state, now):
        return lapsed
    return [] if worker.stopped or worker.name in state.held else _next(state, worker, now)


def judge(
    state: TaskState,
    worker: CrowdWorker,
    ticket: str,
    labels: Sequence[str],
    missed: Sequence[str],
    reason: str,
    now: float,
) -> list[facts.Fact]:
    """Takes a worker's answer to the item that they hold.

    A ticket is good for one answer, so sending the same again changes nothing.

    `missed` are single highlighted words. The next lease usually comes along, which saves a wait
    for the disk.
    """
    if worker.stopped:
        return []
    if (last := worker.undoable) and last.ticket == ticket:
        _check_same(state, worker, state.entries[last.item], labels, missed)
        return []
    entry = _leased(state, worker, ticket)
    answer = _answer(state, entry, labels, missed)
    late = worker.name not in state.held
    if late and not (entry.is_gold or _has_room(entry, worker)):
        raise PreconditionError("that item went to someone else while you were away")
    if not (worker.is_model or _can_pay(state, late)):
        raise PreconditionError("the budget has been spent, so this answer was not recorded")
    judged = facts.Judged(
        worker.name, entry.item.id, answer, checked_reason(state.design, answer, reason)
    )
    return [judged] if late or lapses(state, now) else [judged, *_next(state, worker, now, entry)]


def skip(state: TaskState, worker: CrowdWorker, ticket: str) -> list[facts.Fact]:
    """Lets a model pass over the item that it holds."""
    if not worker.is_model:
        raise InputError("only a model may skip an item")
    return [facts.Skipped(worker.name, _leased(state, worker, ticket).item.id)]


def undo(state: TaskState, worker: CrowdWorker, ticket: str, now: float) -> list[facts.Fact]:
    """Takes back the worker's last answer, and hands them that item again."""
    if worker.stopped or (worker.undone and worker.undone_by == ticket):
        return []
    last = undoable(state, worker)
    if last is None:
        raise PreconditionError("nothing was undone: that answer can no longer be taken back")
    if last.ticket != ticket:
        raise PreconditionError(
            "nothing was undone, because you have given another answer since. Undo takes back "
            "that one"
        )
    again = replace(last, ticket=_ticket(), expires=now + state.design.lease_seconds)
    return [facts.Undone(worker.name, last.item), again]


def undoable(state: TaskState, worker: CrowdWorker) -> facts.Leased | None:
    """The lease of the worker's last answer, unless taking it back would reopen finished work."""
    return None if worker.stopped or (state.final and state.is_finished) else worker.undoable


def lapses(state: TaskState, now: float) -> list[facts.Fact]:
    """Returns to the queue every item that has been held too long."""
    return [facts.Lapsed(name) for name, held in state.held.items() if held.expires < now]


def _ticket() -> str:
    return secrets.token_urlsafe(9)


def _leased(state: TaskState, worker: CrowdWorker, ticket: str) -> ItemEntry:
    if worker.lease is None or worker.lease.ticket != ticket:
        raise PreconditionError("that item is no longer open, so this answer was not recorded")
    return state.entries[worker.lease.item]


def _answer(
    state: TaskState, entry: ItemEntry, labels: Sequence[str], missed: Sequence[str]
) -> Answer:
    spans = highlighted(state.design.kind, entry.item.text, missed)
    return checked_answer(state.design, entry.item, [*labels, *spans])


def _check_same(
    state: TaskState,
    worker: CrowdWorker,
    entry: ItemEntry,
    labels: Sequence[str],
    missed: Sequence[str],
) -> None:
    first = entry.judged[worker.name].answer
    try:
        if _answer(state, entry, labels, missed) == first:
            return
    except InputError:
        pass  # it is not the same, and that matters more than what is wrong with it
    raise PreconditionError(
        f"you had already answered that item with “{in_words(entry.item, first)}”, so your second "
        "answer was not recorded. To change the first, use Undo"
    )


def _can_pay(state: TaskState, late: bool) -> bool:
    """A held item's price was set aside, but the quota may have been lowered since."""
    if late:
        return state.affords(1)
    return state.quota is None or state.paid + state.awaited < state.quota


def _next(
    state: TaskState, worker: CrowdWorker, now: float, *answering: ItemEntry
) -> list[facts.Fact]:
    """A lease on the worker's next item, counting the one that they are `answering` as done."""
    answered = len(worker.entries) + len(answering)
    if answered >= _cap(state, worker) or not (worker.is_model or state.affords(1)):
        return []
    real = next((e for e in state.queue if _has_room(e, worker) and e not in answering), None)
    if real is None:
        return []
    recent = [*worker.entries[-GAP_WHEN_TRUSTED[1] :], *answering]
    item = (_gold_due(state, worker, recent) or real).item
    # Gold borrows a real item's date, since a date that stood out would give it away.
    date = item.date or real.item.date
    expires = now + state.design.lease_seconds
    goal = _goal(state, worker, answered)
    return [facts.Leased(worker.name, item.id, _ticket(), expires, date, goal)]


def _cap(state: TaskState, worker: CrowdWorker) -> int:
    """The most answers that the worker may give."""
    return state.study.items if state.study and worker.role is WorkerRole.PARTICIPANT else 2**30


def _has_room(entry: ItemEntry, worker: CrowdWorker) -> bool:
    if not _is_new(entry, worker) or (worker.is_model and entry.item.held_out):
        return False
    return bool(entry.wanted and entry.item.guess) if worker.decisive else entry.room > 0


def _is_new(entry: ItemEntry, worker: CrowdWorker) -> bool:
    return worker.name not in entry.judged and entry.item.id not in worker.skipped


def _gold_due(state: TaskState, worker: CrowdWorker, recent: list[ItemEntry]) -> ItemEntry | None:
    """Gold comes at uneven gaps, in another order for each worker, and never twice."""
    chance = random.Random(state.disguise(worker.name, str(len(worker.gold))))
    gap = chance.randint(*gold_gap(worker.gold_answered, worker.gold_missed))
    if len(recent) < gap or any(entry.is_gold for entry in recent[-gap:]):
        return None
    unseen = [entry for entry in state.gold if entry.item.gold and _is_new(entry, worker)]
    return chance.choice(unseen) if unseen else None


def _goal(state: TaskState, worker: CrowdWorker, answered: int) -> int:
    """About how many answers the worker will have given when nothing is left for them.

    It is revised only every GOAL_STEP answers, since a count that skipped gold would betray it.
    """
    if answered % GOAL_STEP and (last := worker.lease or worker.undoable):
        return last.goal
    team = max(1, sum(not (each.stopped or each.is_model) for each in state.by_token.values()))
    unseen = len(state.queue) - sum(entry.wanted > 0 for entry in worker.entries)
    items = unseen if team <= state.design.judgments else min(unseen, state.wanted / team)
    # The money is shared as the work that is left is.
    affordable = max(state.spare + len(state.held), 0) * items / state.wanted if items > 0 else 0
    return min(answered + round(min(items * _ANSWERS_AN_ITEM, affordable)), _cap(state, worker))
