"""Writes rows as CSV, TSV or xlsx, so that users' text is never run as a formula."""

import codecs
import csv
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from pathlib import Path
from typing import TextIO, cast

from tlink.formats.tables.cells import guarded_row
from tlink.runtime.files import write_file, writing

_UNREAD_IN_A_CELL = 100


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
    csv.writer(file, delimiter=separator).writerows(map(guarded_row, chain([header], rows)))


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
