"""Files of crowd items: candidates as JSON Lines, and gold questions as a table."""

import re
from collections.abc import Iterable
from hashlib import blake2b
from io import BytesIO
from typing import BinaryIO, TypeVar

from pydantic import TypeAdapter, ValidationError

from tlink.formats.dates import parse_period
from tlink.formats.json_values import read_values
from tlink.formats.relations import typed_label
from tlink.formats.tables.cells import unguarded
from tlink.formats.tables.date_cells import Day, with_dates
from tlink.formats.tables.table import InputTable
from tlink.formats.text import Lines
from tlink.protocols.items import (
    BAD_SENTENCE,
    NONE,
    RELATION_ANSWERS,
    UNKNOWN,
    Item,
    ItemSpan,
    Kind,
)
from tlink.protocols.mirror import describe_invalid
from tlink.runtime.errors import InputError

GOLD_COLUMNS = ("sentence", "event", "time", "other", "candidates", "options", "answer", "date")
_ASKED_ABOUT = {
    Kind.RELATIONS: ("event", "time"),
    Kind.ORDER: ("event", "other"),
    Kind.DATES: ("event", "options"),
}

ITEM = TypeAdapter(Item)

Value = TypeVar("Value")


def write_items(items: Iterable[Item]) -> bytes:
    """The items as JSON Lines."""
    return b"".join(ITEM.dump_json(item, exclude_defaults=True) + b"\n" for item in items)


def read_items(content: bytes, name: str) -> list[Item]:
    """The items of a file that `write_items` made. `name` is the file's, for errors."""
    if not (items := read_typed(ITEM, BytesIO(content), name)):
        raise InputError(f"{name}: the file has no items")
    return items


def read_typed(adapter: TypeAdapter[Value], file: BinaryIO, name: str) -> list[Value]:
    """The JSON values of a file, as the adapter's type."""
    values = []
    for _, place, value in read_values(Lines(file, name), name):
        try:
            values.append(adapter.validate_python(value))
        except ValidationError as error:
            raise InputError(f"{place}: {describe_invalid(error)}") from error
        except InputError as error:
            raise InputError(f"{place}: {error}") from error
    return values


def read_gold(table: InputTable, kind: Kind) -> list[Item]:
    """A row has a `sentence`, an `answer`, and the columns that this kind of question is about.

    Words are quoted from the sentence, `said#2` for the second `said`, and lists use semicolons.
    """
    needed = _ASKED_ABOUT.get(kind, ("candidates",))
    columns = {name: table.column(name) for name in ("answer", *needed)}
    columns["sentence"] = table.column("sentence", "text")
    items: dict[str, tuple[int, Item]] = {}
    for (number, cells), date in with_dates(table, table.find("date")):
        row = {name: unguarded(cells[index]).strip() for name, index in columns.items()}
        try:
            item = _gold_item(row, date)
            first, known = items.setdefault(item.id, (number, item))
            if known.gold != item.gold:
                raise InputError(f"row {first} gives the same question another answer")
        except InputError as error:
            raise InputError(f"{table.name}, row {number}: {error}") from error
    if not items:
        raise InputError(f"{table.name}: the file has no questions")
    return [item for _, item in items.values()]


def date_answer(typed: str) -> str:
    """An answer to "when did it happen?" in its one spelling."""
    label = typed_label(typed)
    return label if label in (UNKNOWN, BAD_SENTENCE) else parse_period(typed)


def find_span(text: str, quoted: str) -> ItemSpan:
    """Where the quoted words stand in the text."""
    numbered = re.fullmatch(r"(.+?)\s*#([1-9][0-9]{0,3})", quoted.strip(), re.DOTALL)
    words, which = (numbered[1], int(numbered[2])) if numbered else (quoted.strip(), None)
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)"
    found = list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))
    if not words or len(found) < (which or 1):
        raise InputError(f"{quoted[:60]!r} is not in the sentence")
    if which is None and len(found) > 1:
        raise InputError(f"{words!r} comes {len(found)} times: write {words}#1, {words}#2 or so")
    return ItemSpan(*found[(which or 1) - 1].span())


def _gold_item(row: dict[str, str], date: Day) -> Item:
    if isinstance(date, InputError):
        raise date
    text = row["sentence"]
    if "candidates" in row:
        right = [] if typed_label(row["answer"]) == NONE else _spans(text, row["answer"])
        candidates = tuple(sorted({*_spans(text, row["candidates"]), *right}))
        gold = tuple(span.label for span in right) or (NONE,)
        return Item(_gold_id(text), text, date, candidates=candidates, gold=gold)
    event = find_span(text, row["event"])
    if "options" in row:
        dates = {parse_period(each) for each in row["options"].split(";") if each.strip()}
        name, gold = _gold_id(text, event.label), (date_answer(row["answer"]),)
        return Item(name, text, date, event, gold=gold, options=tuple(sorted(dates)))
    time, other = (find_span(text, row[key]) if key in row else None for key in ("time", "other"))
    answer = typed_label(row["answer"])
    if answer not in RELATION_ANSWERS:
        raise InputError(f"the answer {answer[:40]!r} is not one of {', '.join(RELATION_ANSWERS)}")
    name = _gold_id(text, *(span.label for span in (event, time, other) if span))
    return Item(name, text, date, event, time, gold=(answer,), other=other)


def _spans(text: str, listed: str) -> list[ItemSpan]:
    return sorted({find_span(text, words) for words in listed.strip("; ").split(";")})


def _gold_id(*parts: str) -> str:
    return "gold-" + blake2b("\0".join(parts).encode(), digest_size=4).hexdigest()
