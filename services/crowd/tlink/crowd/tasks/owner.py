"""What a task's owner can change. Each step returns the facts to record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.answers import checked_answer
from tlink.crowd.tasks.state import TaskState
from tlink.formats.dates import parse_period
from tlink.formats.tables.items import GOLD_COLUMNS, read_gold
from tlink.formats.tables.table import open_table
from tlink.protocols.items import Item
from tlink.protocols.tasks import MAX_ITEMS, Design, OwnerAction, Standing, WorkerRole
from tlink.runtime.errors import InputError, LimitError, NotFoundError, PreconditionError

MAX_GOLD = 2000
MAX_ANNOTATORS = 1000

_GOLD = Path(__file__).with_name("gold")


def create(design: Design, salt: str) -> list[facts.Fact]:
    """The facts that a new task starts with."""
    return [facts.Created(design, salt), *map(facts.Added, builtin_gold(design))]


def builtin_gold(design: Design) -> list[Item]:
    """The gold questions that ship with tlink for this kind of task, if the design wants them."""
    with open_table(_GOLD / f"{design.kind}.csv", GOLD_COLUMNS) as table:
        return read_gold(table, design.kind) if design.builtin_gold else []


def add(state: TaskState, items: Iterable[Item]) -> list[facts.Fact]:
    """Adds the new items. A gold question that comes again with another answer is corrected."""
    new: dict[str, facts.Added] = {}
    corrections: list[facts.Fact] = []
    for item in items:
        item.check_fits(state.design.kind)
        options = tuple(sorted(set(map(parse_period, item.options))))
        item = replace(item, candidates=tuple(sorted(set(item.candidates))), options=options)
        if item.gold:
            item = replace(item, gold=checked_answer(state.design, item, item.gold))
        known = state.entries.get(item.id) or new.setdefault(item.id, facts.Added(item))
        if known.item.text != item.text:
            raise InputError(f"two different items have the id {item.id[:80]!r}")
        if item.gold and known.item.gold != item.gold:
            if item.id in new:
                raise InputError(f"the gold question {item.id[:80]!r} is given two answers")
            corrections.append(facts.Settled(item.id, item.gold))
        if (known.item.held_out, known.item.guess) != (item.held_out, item.guess):
            corrections.append(facts.Marked(item.id, item.held_out, item.guess))
    gold = len(state.gold) + sum(bool(added.item.gold) for added in new.values())
    if len(state.entries) + len(new) - gold > MAX_ITEMS or gold > MAX_GOLD:
        raise LimitError(f"a task holds up to {MAX_ITEMS:,} items and {MAX_GOLD:,} gold questions")
    return [*new.values(), *corrections]


def invite(
    state: TaskState,
    tokens: dict[str, str],
    role: WorkerRole = WorkerRole.PERSON,
    *,
    decisive: bool = False,
) -> list[facts.Fact]:
    """Gives each named worker their token, in place of any earlier one."""
    for name in tokens:
        if not (0 < len(name) <= 80 and name.isprintable()):
            raise InputError(f"an annotator's name has 1 to 80 characters, unlike {name[:100]!r}")
        if name in state.workers and state.workers[name].role is not role:
            raise InputError(f"{name!r} is the name of a {state.workers[name].role}")
    invited = {name for name, each in state.workers.items() if each.invited and each.role is role}
    if len(invited | tokens.keys()) > MAX_ANNOTATORS:
        raise LimitError(f"a task takes up to {MAX_ANNOTATORS:,} annotators")
    return [facts.Invited(n, token_hash(token), role, decisive) for n, token in tokens.items()]


def model_worker(model: str) -> str:
    """A language model's name as a worker. Of a long path, the end says most."""
    return "model:" + model.strip()[-70:]


def token_hash(token: str) -> str:
    """Hashes a link's token. Only this is stored, so no backup or export lets anyone in."""
    return sha256(token.encode(errors="replace")).hexdigest()


def review(
    state: TaskState, action: OwnerAction, subject: str, labels: Sequence[str]
) -> list[facts.Fact]:
    """Carries out an owner's action.

    `subject` is a worker's name or, to settle, an item's id. A recall has none.
    """
    if action is OwnerAction.RECALL:
        return [facts.Recalled()]
    if action is not OwnerAction.SETTLE:
        if subject not in state.workers:
            raise NotFoundError(f"there is no worker named {subject[:80]!r}")
        standing = state.workers[subject].standing
        if action is OwnerAction.REINSTATE and standing is Standing.REVOKED:
            raise PreconditionError(
                f"{subject} is not stopped, but has no link: invite them to give them a new one"
            )
        return [facts.Ruled(subject, action, keeps_credit=True)]
    if subject not in state.entries:
        raise NotFoundError(f"there is no item or gold question with the id {subject[:80]!r}")
    item = state.entries[subject].item
    return [facts.Settled(subject, checked_answer(state.design, item, labels) if labels else ())]
