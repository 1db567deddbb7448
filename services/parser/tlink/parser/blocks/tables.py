"""Finds tables whose cells are parted by bars or tabs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tlink.document.model import Block, BlockKind
from tlink.parser.blocks.markup import markup
from tlink.parser.lines import Line

_CELL = {
    "|": re.compile(r"(?:\\\||[^|\s])(?:(?:\\\||[^|])*(?:\\\||[^|\s]))?"),
    "\t": re.compile(r"\S(?:[^\t]*\S)?"),
}
_BORDER = re.compile(r"[-+|=: \t]+")
_MARKER_AND_TAB = re.compile(r"(?:[^\w\s]|\(?(?:[\d.]{1,6}|[a-zA-Z]|[ivx]{1,4})[.)])\t+[^\t]*$")


def find_tables(lines: Sequence[Line]) -> Iterator[Block]:
    """Rows and their cells. The bars between cells stay words, which keeps the cells apart."""
    for separator, run in groupby(lines, _separator):
        rows = list(run)
        if separator and (len(rows) > 1 or rows[0].text.startswith("|")):
            for row in rows:
                yield from _row(row, separator)


def _separator(line: Line) -> str | None:
    if "|" in line.text and not line.text.startswith(("#", "- ", "* ")):
        return "|"
    if line.text.startswith("+-") and _BORDER.fullmatch(line.text):
        return "|"
    return "\t" if "\t" in line.text and not _MARKER_AND_TAB.match(line.text) else None


def _row(line: Line, separator: str) -> Iterator[Block]:
    if _BORDER.fullmatch(line.text):
        yield markup(line.start, line.end)
        return
    cells = [
        Block(BlockKind.TABLE_CELL, line.start + cell.start(), line.start + cell.end())
        for cell in _CELL[separator].finditer(line.text)
    ]
    yield Block(BlockKind.TABLE_ROW, line.start, line.end)
    yield from cells
    yield markup(line.start, cells[0].start)
    yield markup(cells[-1].end, line.end)
