"""A task's open items as the files that Label Studio and Mechanical Turk take."""

import io
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, groupby, islice

import orjson

from tlink.crowd.tasks.facts import Sent
from tlink.crowd.tasks.members import ItemEntry
from tlink.crowd.tasks.report import describe_awaited
from tlink.crowd.tasks.state import TaskState
from tlink.crowd.tasks.wording import ANOTHER, choices, macro, render
from tlink.formats.tables.writing import write_csv
from tlink.protocols.items import NONE, Item
from tlink.protocols.tasks import TEMPLATES, Design, Platform
from tlink.runtime.errors import PreconditionError

_GOLD_SHARE = 0.15
_FEWEST_GOLD = 6

Batches = dict[int, list[Item]]
"""Items by how many workers each should go to, since platforms set that for a whole file."""


def platform_key(state: TaskState, item: Item, sending: int = 0) -> str:
    """What a platform knows an item by. The letter keeps spreadsheets from seeing a number."""
    return "i" + state.disguise(item.id, item.text + (f"\0{sending}" if sending else ""))


def send(state: TaskState) -> list[Sent]:
    """As many open items as the quota pays for, and gold to go with them."""
    unused_first = sorted(
        state.gold, key=lambda e: (len(e.judged) + e.awaited, platform_key(state, e.item))
    )
    gold = [entry for entry in unused_first if entry.item.gold]

    def gold_among(items: int) -> int:
        return min(len(gold), items, max(_FEWEST_GOLD, math.ceil(_GOLD_SHARE * items)))

    free = deque(entry for entry in state.queue if entry.room > 0)
    groups: dict[int, list[ItemEntry]] = {}
    spare = state.spare
    while free:
        workers = free[0].room
        size = len(groups.get(workers, ()))
        if (cost := workers * (1 + gold_among(size + 1) - gold_among(size))) > spare:
            break
        spare -= cost
        groups.setdefault(workers, []).append(free.popleft())
    gold_counts = {workers: gold_among(len(entries)) for workers, entries in groups.items()}
    # The last of the money buys items without more gold, and then part of one. Were it left,
    # the task could neither go on nor finish.
    while free and spare > 0 and (free[0].room <= spare or not groups):
        workers = int(min(free[0].room, spare))
        spare -= workers
        groups.setdefault(workers, []).append(free.popleft())
    if not groups:
        cause = "the budget is spent" if free else "no item is free"
        awaited = f". {describe_awaited(state)}" if state.awaited else ""
        raise PreconditionError(f"there is nothing to send: {cause}{awaited}")

    sent: list[Sent] = []
    # Each pass through the gold is another sending of it.
    next_gold = ((entry, entry.sendings + passes) for passes in count() for entry in gold)
    for workers, entries in sorted(groups.items(), reverse=True):
        sent += [Sent(entry.item.id, workers, entry.sendings) for entry in entries]
        for entry, sending in islice(next_gold, gold_counts.get(workers, 0)):
            sent.append(Sent(entry.item.id, workers, sending))
    return sent


def shuffled_batches(state: TaskState, sent: Sequence[Sent]) -> Batches:
    """The items, shuffled with their gold, which is made to look like them."""
    found = {}
    for workers, group in groupby(sent, lambda fact: fact.judgments):
        sendings = {fact.item: fact.sending for fact in group}
        chosen = [state.entries[item_id].item for item_id in sendings]
        items, gold = [i for i in chosen if not i.gold], [i for i in chosen if i.gold]
        dates = [item.date for item in items[:: len(items) // max(len(gold), 1)]]
        items += [replace(g, date=g.date or d) for g, d in zip(gold, dates, strict=False)]
        hidden = (replace(i, id=platform_key(state, i, sendings[i.id]), gold=()) for i in items)
        found[workers] = sorted(hidden, key=lambda item: item.id)
    return found


def platform_files(platform: Platform, design: Design, groups: Batches) -> dict[str, bytes]:
    """The platform's files by name. `items-x3` is for three workers an item."""
    if platform is Platform.LABEL_STUDIO:
        files = {"config.xml": render("label-studio.xml", design=design).encode()}
        return files | {f"items-x{n}.json": _label_studio(items) for n, items in groups.items()}
    files = {"template.html": render("mturk.html", design=design).encode()}
    return files | {f"items-x{n}.csv": _mturk(design, items) for n, items in groups.items()}


def _label_studio(items: list[Item]) -> bytes:
    tasks = []
    for item in items:
        data = {"item": item.id, **item.columns, "shown": macro("sentence", item)}
        if not item.event:
            data["choices"] = [
                *({"value": s.label, "html": macro("candidate", item, s)} for s in item.candidates),
                {"value": NONE, "html": "None of these"},
            ]
        elif not item.second:
            data["choices"] = [
                {"value": each.label, "html": each.sentence} for each in [*choices(item), ANOTHER]
            ]
        tasks.append({"data": data})
    return orjson.dumps(tasks, option=orjson.OPT_INDENT_2)


def _mturk(design: Design, items: list[Item]) -> bytes:
    """Mechanical Turk pastes cells into the template as they are, and refuses emoji.

    So what is shown is HTML, in ASCII. The plain `text` has a stand-in for each emoji.
    """
    rows: list[dict[str, object]] = []
    for item in items:
        shown = {"shown": _ascii(macro("sentence", item) + macro("plain_choices", item))}
        if not item.event and TEMPLATES[design.template].highlight:
            shown["words"] = _ascii(macro("missed", design, item))
        text = "".join(letter if letter <= "\uffff" else "\ufffd" for letter in item.text)
        rows.append({"item": item.id, **item.columns, "text": text, **shown})
    file = io.StringIO()
    write_csv(file, list(rows[0]), (list(row.values()) for row in rows))
    return file.getvalue().encode()


def _ascii(html: str) -> str:
    """On one line, and with no `${`, which would be taken for another variable."""
    return (
        " ".join(html.split()).replace("$", "&#36;").encode("ascii", "xmlcharrefreplace").decode()
    )
