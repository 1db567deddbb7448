"""Writes rows as CSV, TSV or xlsx, so that users' text is never run as a formula."""

import codecs
from collections.abc import Iterable, Sequence
from functools import lru_cache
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
_REMEMBERED_CELLS = 2**16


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

    # Most cells of a large table repeat, so this takes a third of the time that `csv.writer` does.
    @lru_cache(maxsize=_REMEMBERED_CELLS, typed=True)
    def field(cell: object) -> str:
        text = guarded(cell) if isinstance(cell, str) else "" if cell is None else str(cell)
        if separator in text or '"' in text or "\n" in text or "\r" in text:
            return '"' + text.replace('"', '""') + '"'
        return text

    for row in chain([header], rows):
        # A row of one empty cell must not look like an empty line.
        file.write((separator.join(map(field, row)) or '""' * len(row)) + "\r\n")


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
