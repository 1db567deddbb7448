"""What a task's owner can change. Each step returns the facts to record."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from tlink.crowd.tasks import facts
from tlink.crowd.tasks.answers import checked_answer
from tlink.crowd.tasks.state import TaskState
from tlink.formats.tables.items import GOLD_COLUMNS, read_gold
from tlink.formats.tables.table import open_table
from tlink.protocols.tasks import MAX_ITEMS, Action, Design, Item
from tlink.runtime.errors import InputError, LimitError, NotFoundError

MAX_GOLD = 2000
MAX_ANNOTATORS = 1000

_GOLD = Path(__file__).with_name("gold")


def create(design: Design, salt: str) -> list[facts.Fact]:
    return [facts.Created(design, salt), *map(facts.Added, builtin_gold(design))]


def builtin_gold(design: Design) -> list[Item]:
    with open_table(_GOLD / f"{design.kind}.csv", GOLD_COLUMNS) as table:
        return read_gold(table, design.kind) if design.builtin_gold else []


def add(state: TaskState, items: Iterable[Item]) -> list[facts.Fact]:
    """Adds the new items. A gold question that comes again with another answer is corrected."""
    new: dict[str, facts.Added] = {}
    corrections: list[facts.Fact] = []
    for item in items:
        item.check_fits(state.design.kind)
        item = replace(item, candidates=tuple(sorted(set(item.candidates))))
        if item.gold:
            item = replace(item, gold=checked_answer(state.design, item, item.gold))
        known = state.entries.get(item.id) or new.setdefault(item.id, facts.Added(item))
        if known.item.text != item.text:
            raise InputError(f"two different items have the id {item.id[:80]!r}")
        if item.gold and item.id in state.entries and known.item.gold != item.gold:
            corrections.append(facts.Settled(item.id, item.gold))
    gold = len(state.gold) + sum(bool(added.item.gold) for added in new.values())
    if len(state.entries) + len(new) - gold > MAX_ITEMS or gold > MAX_GOLD:
        raise LimitError(f"a task holds up to {MAX_ITEMS:,} items and {MAX_GOLD:,} gold questions")
    return [*new.values(), *corrections]


def invite(state: TaskState, tokens: dict[str, str]) -> list[facts.Fact]:
    for name in tokens:
        if not (0 < len(name) <= 80 and name.isprintable()):
            raise InputError(f"an annotator's name has 1 to 80 characters, unlike {name[:100]!r}")
    invited = {name for name, worker in state.workers.items() if worker.invited}
    if len(invited | tokens.keys()) > MAX_ANNOTATORS:
        raise LimitError(f"a task takes up to {MAX_ANNOTATORS:,} annotators")
    return [facts.Invited(name, token_hash(token)) for name, token in tokens.items()]


def token_hash(token: str) -> str:
    """Only this is stored, so that neither a backup nor an export lets anyone in."""
    return sha256(token.encode(errors="replace")).hexdigest()


def review(
    state: TaskState, action: Action, subject: str, labels: Sequence[str]
) -> list[facts.Fact]:
    """`subject` is a worker's name or, to settle, an item's id. A recall has none."""
    if action is Action.RECALL:
        return [facts.Recalled()]
    if action is not Action.SETTLE:
        if subject not in state.workers:
            raise NotFoundError(f"there is no worker named {subject[:80]!r}")
        return [facts.Ruled(subject, action)]
    if subject not in state.entries:
        raise NotFoundError(f"there is no item or gold question with the id {subject[:80]!r}")
    item = state.entries[subject].item
    return [facts.Settled(subject, checked_answer(state.design, item, labels) if labels else ())]
