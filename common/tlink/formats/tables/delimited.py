"""The CSV side of `table`: cells between commas, tabs, semicolons or bars."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from tlink.formats.tables.header import HEAD_ROWS, fitness, header_index
from tlink.formats.text import Lines
from tlink.runtime.errors import InputError

MAX_CELL_CHARACTERS = 16 << 20
_SEPARATORS = ",\t;|"
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(MAX_CELL_CHARACTERS)


def read_delimited(lines: Lines, name: str, expected: set[str]) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows, without the empty ones."""
    dialect, number = _dialect(lines, expected), 0
    try:
        for number, cells in enumerate(csv.reader(lines, strict=True, **dialect), 1):
            if _is_filled(cells):
                yield number, cells
    except csv.Error as error:
        cause = f"a quotation mark is unclosed or out of place ({error})"
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters"
        raise InputError(f"{name}, row {number + 1}: {cause}") from error


def _dialect(lines: Lines, expected: set[str]) -> dict[str, Any]:
    """The separator that makes the best table. `csv.Sniffer` is misled by titles and by prose."""
    top = list(islice(lines, 5 * HEAD_ROWS))
    heads = {separator: _head(top, separator) for separator in _SEPARATORS}
    separator, head = max(heads.items(), key=lambda each: fitness(each[1], expected))
    names = head[header_index(head, expected)] if head else []
    unquoted = separator == "\t" and _has_bare_quotes(lines)
    return {
        "delimiter": separator,
        "skipinitialspace": any(name.startswith(" ") for name in names),
        "quoting": csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
    }


def _head(lines: list[str], separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):  # reported later, if this proves to be the separator
        rows.extend(islice(filter(_is_filled, csv.reader(lines, delimiter=separator)), HEAD_ROWS))
    return rows


def _has_bare_quotes(lines: Lines) -> bool:
    """Scripts join cells with tabs and quote nothing, so a cell may open with someone's speech."""
    tabs, bare = set(), False
    for line in filter(str.strip, lines):
        tabs.add(line.count("\t"))
        cells = line.rstrip("\r\n").split("\t") if '"' in line and not bare else ()
        bare |= any(cell[:1] == '"' and not _QUOTED_CELL.fullmatch(cell) for cell in cells)
    return bare and len(tabs) == 1  # a quoted line break or tab would make the lines uneven


def _is_filled(cells: list[str]) -> bool:
    return any(map(str.strip, cells))
