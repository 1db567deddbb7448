"""The CSV side of `table`: cells between commas, tabs, semicolons or bars."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count, islice
from typing import Any

from tlink.formats.tables.header import HEAD_ROWS, fitness, header_index
from tlink.formats.text import Lines
from tlink.runtime.errors import InputError

MAX_CELL_CHARACTERS = 16 << 20
_SEPARATORS = ",\t;|"
_FENCE = re.compile(r"(?:`{3,}|~{3,})\s*\w*\s*")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*+"')

csv.field_size_limit(MAX_CELL_CHARACTERS)

Report = Callable[[InputError], None]
"""Takes a row's fault, so that the other rows are still read."""


def refuse(fault: InputError) -> None:
    """The `Report` for a table that is of no use unless all of it is read."""
    raise fault


def read_delimited(
    lines: Lines, name: str, expected: set[str], report: Report = refuse
) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows, without the empty ones, or the fences of a table copied from a chat."""
    dialect, feed = _dialect(lines, expected), _Feed(lines)
    reader = csv.reader(feed, strict=True, **dialect)
    width, is_astray = 0, False
    for number in count(1):
        feed.taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            report(InputError(f"{name}, row {number}: {_cause(error)}"))
            # An open quotation mark swallows the rows below it, so they are read again.
            feed.again.extendleft(reversed(feed.taken[1:]))
            is_astray = True
            continue
        if len(cells) == 1 and _FENCE.fullmatch(cells[0]):
            continue
        if is_astray and _is_filled(cells) and len(cells) != width:
            report(InputError(f"{name}, row {number}: this may be the rest of the row above"))
        elif _is_filled(cells):
            width, is_astray = len(cells), False
            yield number, cells


class _Feed:
    """Lines for a CSV reader. `taken` are those of its current row; `again` come first."""

    def __init__(self, lines: Lines) -> None:
        self._lines = iter(lines)
        self.taken: list[str] = []
        self.again: deque[str] = deque()

    def __iter__(self) -> "_Feed":
        return self

    def __next__(self) -> str:
        line = self.again.popleft() if self.again else next(self._lines)
        self.taken.append(line)
        return line


def _cause(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters"
    return f"a quotation mark is unclosed or out of place ({error})"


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
