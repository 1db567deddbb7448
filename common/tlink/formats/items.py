"""Files of crowd items: candidates as JSON Lines, and gold questions as a table."""

import re
from collections.abc import Iterable
from hashlib import blake2b

from pydantic import TypeAdapter, ValidationError

from tlink.document.mirror import describe
from tlink.document.tasks import NONE, RELATION_ANSWERS, Item, Kind, Span
from tlink.formats.dates import parse_date
from tlink.formats.table import Table, unguarded
from tlink.formats.text import decode
from tlink.runtime.errors import InputError

GOLD_COLUMNS = ("sentence", "event", "time", "candidates", "answer", "date")

ITEM = TypeAdapter(Item)


def write_items(items: Iterable[Item]) -> bytes:
    return b"".join(ITEM.dump_json(item, exclude_defaults=True) + b"\n" for item in items)


def read_items(content: bytes, name: str) -> list[Item]:
    items = []
    for number, line in enumerate(decode(content, name).encode().splitlines(), 1):
        try:
            items += [ITEM.validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError(f"{name}, line {number}: {describe(error)}") from error
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from error
    if not items:
        raise InputError(f"{name}: the file has no items")
    return items


def read_gold(table: Table, kind: Kind) -> list[Item]:
    """A row has a `sentence`, an `answer`, and either an `event` and a `time` or `candidates`.

    Words are quoted from the sentence, `said#2` for the second `said`, and lists use semicolons.
    """
    needed = ("event", "time") if kind is Kind.RELATIONS else ("candidates",)
    columns = {name: table.column(name) for name in ("answer", *needed)}
    columns["sentence"] = table.column("sentence", "text")
    if (date := table.find("date")) is not None:
        columns["date"] = date
    items = []
    for number, cells in table.rows:
        row = {name: unguarded(cells[index]).strip() for name, index in columns.items()}
        try:
            items.append(_gold_item(row))
        except InputError as error:
            raise InputError(f"{table.name}, row {number}: {error}") from error
    if not items:
        raise InputError(f"{table.name}: the file has no questions")
    return items


def find_span(text: str, quoted: str) -> Span:
    """Where the quoted words stand in the text."""
    numbered = re.fullmatch(r"(.+?)\s*#([1-9][0-9]{0,3})", quoted.strip(), re.DOTALL)
    words, which = (numbered[1], int(numbered[2])) if numbered else (quoted.strip(), None)
    pattern = r"(?<!\w)" + r"\s+".join(map(re.escape, words.split())) + r"(?!\w)"
    found = list(re.finditer(pattern, text)) or list(re.finditer(pattern, text, re.IGNORECASE))
    if not words or len(found) < (which or 1):
        raise InputError(f"{quoted[:60]!r} is not in the sentence")
    if which is None and len(found) > 1:
        raise InputError(f"{words!r} comes {len(found)} times: write {words}#1, {words}#2 or so")
    return Span(*found[(which or 1) - 1].span())


def _gold_item(row: dict[str, str]) -> Item:
    text, date = row["sentence"], parse_date(row["date"]) if row.get("date") else None
    if "candidates" in row:
        right = [] if row["answer"].upper() == NONE else _spans(text, row["answer"])
        candidates = tuple(sorted({*_spans(text, row["candidates"]), *right}))
        gold = tuple(span.label for span in right) or (NONE,)
        return Item(_gold_id(text), text, date, candidates=candidates, gold=gold)
    event, time = find_span(text, row["event"]), find_span(text, row["time"])
    answer = re.sub(r"[\s_]+", "-", row["answer"].upper())
    if answer not in RELATION_ANSWERS:
        raise InputError(f"the answer {answer[:40]!r} is not one of {', '.join(RELATION_ANSWERS)}")
    return Item(_gold_id(text, event.label, time.label), text, date, event, time, gold=(answer,))


def _spans(text: str, listed: str) -> list[Span]:
    return sorted({find_span(text, words) for words in listed.strip("; ").split(";")})


def _gold_id(*parts: str) -> str:
    return "gold-" + blake2b("\0".join(parts).encode(), digest_size=4).hexdigest()
