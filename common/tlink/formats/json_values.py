"""JSON as people save it, whatever the file's name: a value a line, a list of values, or one."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

import orjson

from tlink.runtime.errors import InputError, LimitError

MAX_WHOLE_CHARACTERS = 512 << 20
JSON_OPENING = re.compile(r'^(?:\[\s*)?\{\s*"')
"""How a file of objects begins."""

Entry = tuple[int, str, Any]
"""A value's number, its place for messages (such as "a.jsonl, line 3"), and the value."""


def read_entries(lines: Iterable[str], name: str) -> Iterator[Entry]:
    """The values. One line that is not JSON gives an `InputError` as its value, and fails alone."""
    numbered = enumerate(lines, 1)
    filled = ((number, line) for number, line in numbered if line.strip())
    head = list(islice(filled, 2))
    if head and _is_one_value(*(line for _, line in head)):
        whole = _whole(chain(head, numbered), name)
        values = enumerate(whole if isinstance(whole, list) else [whole], 1)
        yield from ((number, f"{name}, item {number}", value) for number, value in values)
        return
    for number, line in chain(head, filled):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError as error:
            value = _fault(error, name, number)
        yield number, f"{name}, line {number}", value


def read_values(lines: Iterable[str], name: str) -> Iterator[Entry]:
    """Like `read_entries`, for a file that is of no use unless all of it is read."""
    for entry in read_entries(lines, name):
        if isinstance(entry[2], InputError):
            raise entry[2]
        yield entry


def _is_one_value(first: str, second: str = "") -> bool:
    """Whether the first two lines begin a list, or an object that is spread over several."""
    first = first.strip()
    if first.startswith("["):
        return not (first.endswith("]") and second)
    return first.startswith("{") and not first.endswith("}") and not second.startswith("{")


def _whole(lines: Iterable[tuple[int, str]], name: str) -> Any:
    parts: list[str] = []
    size = 0
    for number, line in lines:
        if (size := size + len(line)) > MAX_WHOLE_CHARACTERS:
            raise LimitError(f"{name}: one JSON value may take {MAX_WHOLE_CHARACTERS >> 20} MB")
        parts += ["\n"] * (number - 1 - len(parts)) + [line]  # so that a fault's line is right
    try:
        return orjson.loads("".join(parts))
    except orjson.JSONDecodeError as error:
        raise _fault(error, name, error.lineno) from error


def _fault(error: orjson.JSONDecodeError, name: str, line: int) -> InputError:
    cause = f"{error.msg}, at column {error.colno}"
    return InputError(f"{name}, line {line}: this is not JSON ({cause})")
