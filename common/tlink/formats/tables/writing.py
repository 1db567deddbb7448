"""Writes rows as CSV, TSV or xlsx, so that users' text is never run as a formula."""

import codecs
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import TYPE_CHECKING, TextIO, cast

from tlink.formats.tables.cells import (
    guarded,
)
from tlink.runtime.files import write_file, writing

if TYPE_CHECKING:
    pass


_UNREAD_IN_A_CELL = 100
_REMEMBERED_CELLS = 2**14
_NUMBERS = (int, float)


def write_csv(
    file: TextIO,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    separator: str = ",",
    unread: Sequence[str] = (),
) -> None:
    """Writes the header and the rows to an open file.

    `unread` goes in the first row of one more column, since CSV has no place for a note.
    """
    if unread:
        more = len(unread) - _UNREAD_IN_A_CELL
        note = "\n".join([*unread[:_UNREAD_IN_A_CELL], *[f"and {more:,} more"] * (more > 0)])
        header, notes = [*header, "not_read"], chain([note], repeat(""))
        rows = ([*row, cell] for row, cell in zip(rows, notes, strict=False))
    field = _Fields(separator).__getitem__
    for row in chain([header], rows):
        # A row of one empty cell must not look like an empty line.
        file.write((separator.join(map(field, row)) or '""' * len(row)) + "\r\n")


class _Fields(dict[object, str]):
    """Cells as CSV has them. Most cells of a large table repeat, so remembering them takes a third
    of the time that `csv.writer` does."""

    def __init__(self, separator: str) -> None:
        self._separator = separator

    def __missing__(self, cell: object) -> str:
        if isinstance(cell, _NUMBERS):  # 1 and 1.0 would be one key
            return str(cell)
        text = guarded(cell) if isinstance(cell, str) else "" if cell is None else str(cell)
        if self._separator in text or '"' in text or "\n" in text or "\r" in text:
            text = '"' + text.replace('"', '""') + '"'
        if len(self) == _REMEMBERED_CELLS:
            self.clear()
        self[cell] = text
        return text


def write_table(
    path: Path,
    header: Sequence[str],
    rows: Iterable[Sequence[object]],
    widths: Sequence[float] = (),
) -> None:
    """Writes xlsx or TSV if the name says so, or else CSV. Text stays text.

    `widths` are those of a sheet's columns, in characters.
    """
    if path.suffix.lower() == ".xlsx":
        from tlink.formats.tables.new_workbook import NewSheet, workbook_bytes

        write_file(path, workbook_bytes(NewSheet("Sheet", header, rows, widths)))
    else:
        # Without the byte-order mark, Excel misreads accents.
        with writing(path) as file:
            text = codecs.getwriter("utf-8-sig")(file, "replace")
            separator = "\t" if path.suffix.lower() == ".tsv" else ","
            write_csv(cast(TextIO, text), header, rows, separator)
