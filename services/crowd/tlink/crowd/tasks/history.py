"""Reads a dumped task, which may have been damaged or edited on its way."""

from collections.abc import Iterable

from pydantic import ValidationError

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.answers import checked_answer
from tlink.crowd.tasks.state import TaskState
from tlink.formats.dates import parse_period
from tlink.protocols.mirror import describe_invalid
from tlink.runtime.errors import InputError
from tlink.runtime.stopping import checkpoint


def read_history(parts: Iterable[bytes]) -> tuple[list[facts.Fact], TaskState]:
    """The facts, once they have all been replayed, and the state that they lead to."""
    history: list[facts.Fact] = []
    state = None
    for number, line in enumerate(b"".join(parts).splitlines(), 1):
        checkpoint()
        place = f"the task's history, line {number}"
        try:
            for fact in facts.FACTS.validate_json(line):
                state = _replay(state, fact)
                history.append(fact)
        except ValidationError as error:
            raise InputError(f"{place}: {describe_invalid(error)}") from error
        except (KeyError, ValueError) as error:
            raise InputError(f"{place}: it names an unknown worker, item or answer") from error
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    if state is None:
        raise InputError("the task's history is empty")
    return history, state


def _replay(state: TaskState | None, fact: facts.Fact) -> TaskState:
    if state is None and isinstance(fact, facts.Created):
        return TaskState(fact)
    if state is None or isinstance(fact, facts.Created):
        raise InputError("a history starts with its task's creation, and has only one")
    if not _is_possible(state, fact):
        raise InputError("it repeats an item or a judgment, or holds an impossible answer")
    state.apply([fact])
    return state


def _is_possible(state: TaskState, fact: facts.Fact) -> bool:
    match fact:
        case facts.Added(item):
            item.check_fits(state.design.kind)
            answer, repeated = item.gold, item.id in state.entries
            if any(parse_period(option) != option for option in item.options):
                return False
        case facts.Judged(worker, item_id, answer, _, sending):
            entry = state.entries[item_id]
            item = entry.item
            repeated = bool(state.judgment(entry, worker, sending))
            if not answer or sending not in entry.possible_sendings:
                return False
        case facts.Rejected(worker, item_id, sending):
            return bool(state.judgment(state.entries[item_id], worker, sending))
        case facts.Settled(item_id, answer):
            item, repeated = state.entries[item_id].item, False
        case _:
            return True
    return not repeated and (not answer or answer == checked_answer(state.design, item, answer))
