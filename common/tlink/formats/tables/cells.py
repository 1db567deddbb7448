"""Converts single cells: scores, whole numbers, JSON values, and text that looks like a formula."""

import re
from collections.abc import Iterable
from contextlib import suppress

import orjson

from tlink.runtime.errors import InputError

_SIGNS = "=+-@\t\r"
_FORMULA = re.compile(f"'*[{re.escape(_SIGNS)}]")
_OPENINGS = frozenset(f"'{_SIGNS}")
_WHOLE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]0+)?")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


def json_cell(value: object) -> str:
    """A JSON value as a cell's text: a string as it is, null as nothing, and the rest as JSON."""
    if isinstance(value, str):
        return value
    try:
        return "" if value is None else orjson.dumps(value).decode()
    except orjson.JSONEncodeError as error:
        raise InputError("a JSON value is nested deeper than the limit of 254 levels") from error


def read_score(cell: str, place: str) -> float:
    """A fraction, which a spreadsheet may have saved as 0,6 or 60%."""
    text = cell.strip().replace(",", ".")
    with suppress(ValueError):
        score = float(text[:-1]) / 100 if text.endswith("%") else float(text)
        if 0 <= score <= 1 + 1e-9:
            return min(score, 1.0)
    raise InputError(f"{place}: the score {cell[:40]!r} is not a number from 0 to 1")


def whole_number(cell: str) -> int | None:
    """An offset or a count, which pandas writes as 12.0 if its column has a gap."""
    match = _WHOLE_NUMBER.fullmatch(cell.strip())
    return int(match[1]) if match else None


def guarded(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def guarded_row(row: Iterable[object]) -> list[object]:
    """The row with its text `guarded`. Its first character clears nearly every cell."""
    return [
        guarded(cell) if cell and isinstance(cell, str) and cell[0] in _OPENINGS else cell
        for cell in row
    ]


def unguarded(cell: str) -> str:
    """Takes off the apostrophe that `guarded` put on."""
    return cell[1:] if cell[:1] == "'" and guarded(cell[1:]) == cell else cell
