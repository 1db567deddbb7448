"""Reads tables as people and spreadsheets save them: CSV, TSV, xlsx, JSON and JSON Lines.

Every cell is read as text, since `NA`, `null` and `007` are possible answers and ids.
"""

import datetime
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple, cast

from tlink.formats.dates import SPREADSHEET_EPOCH
from tlink.formats.folders import is_litter
from tlink.formats.json_values import read_values
from tlink.formats.tables.cells import (
    json_cell,
    unguarded,
)
from tlink.formats.tables.delimited import Report, read_delimited, refuse
from tlink.formats.tables.header import (
    HEAD_ROWS,
    bare_key,
    column_keys,
    first_data_row,
    fitness,
    header_index,
    name_key,
    width,
)
from tlink.formats.text import Lines
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.properties import cached_property

if TYPE_CHECKING:
    from tlink.formats.tables.workbook import Sheet

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

MAX_COLUMNS = 16_384  # Excel's own
SAMPLE_ROWS = 2000
"""Enough rows to tell what a column holds."""

_JSON = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]')


@dataclass(frozen=True)
class InputTable:
    """A table that is being read.

    `rows` can be read once. It skips empty rows, and each is at least as long as `header`.

    `sheet` is its title in a workbook, and `epoch` the day that its dates are counted from.
    """

    name: str
    header: list[str]
    rows: Iterator[Row]
    header_assumed: bool = False
    sheet: str = ""
    epoch: datetime.datetime = SPREADSHEET_EPOCH

    def __post_init__(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            raise LimitError(f"{self.name}: more than the limit of {MAX_COLUMNS:,} columns")

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        return _positions(map(name_key, self.header))

    @cached_property
    def _by_bare_key(self) -> dict[str, list[int]]:
        return _positions(map(bare_key, self.header))

    def matches(self, name: str) -> list[int]:
        """The columns with just this name, or else with it in another case or spacing."""
        alike = self._by_key.get(name_key(name), [])
        return [index for index in alike if self.header[index] == name] or alike

    def find(self, *names: str) -> int | None:
        """The column that matches the first of these names to match any."""
        for name in names:
            found = self.matches(name)
            if len(found) > 1:
                raise InputError(f"{self.name}: {len(found)} columns are named {name!r}")
            if found:
                return found[0]
        remarked = (self._by_bare_key.get(name_key(name), []) for name in names)
        return next((found[0] for found in remarked if len(found) == 1), None)

    def column(self, *names: str) -> int:
        """Like `find`, for a column that has to be there."""
        if (index := self.find(*names)) is None:
            present = ", ".join(filter(None, self.header))
            raise InputError(f"{self.name}: no column {names[0]!r}; the columns are {present}")
        return index

    def records(self) -> Iterator[tuple[int, dict[str, str]]]:
        """The rows by column name, with `write_table`'s guards taken off."""
        for number, cells in self.rows:
            yield number, dict(zip(self.header, map(unguarded, cells), strict=False))


def _positions(keys: Iterable[str]) -> dict[str, list[int]]:
    columns: dict[str, list[int]] = {}
    for index, key in enumerate(keys):
        columns.setdefault(key, []).append(index)
    return columns


@contextmanager
def open_table(path: Path, expect: Collection[str] = ()) -> Iterator[InputTable]:
    """Opens a file as `read_table` does, for the length of a `with` block."""
    with path.open("rb") as file:
        yield read_table(file, str(path), expect)


def read_table(
    file: BinaryIO, name: str, expect: Collection[str] = (), assume: Sequence[str] = ()
) -> InputTable:
    """Reads a file's table, and tells its format from the content.

    The names in `expect` mark the header and the sheet. A file without a header gets `assume`.
    """
    expected = set(map(name_key, expect))
    content = _open(file, name)
    if isinstance(content, Lines):
        return _text_table(content, name, expected, assume, refuse)
    return _best_sheet(content, name, expected, assume)


def read_tables(
    file: BinaryIO, name: str, expect: Collection[str], report: Report
) -> "Iterator[InputTable | UnreadSheet]":
    """Like `read_table`, for each sheet with cells. A faulty row is reported and skipped."""
    expected = set(map(name_key, expect))
    content = _open(file, name)
    if isinstance(content, Lines):
        yield _text_table(content, name, expected, (), report)
        return
    for title, sheet in content.items():
        first = list(islice(sheet.rows, 1))
        if first and sheet.is_hidden:
            yield UnreadSheet(title, "it is hidden")
        elif sheet.uncalculated:
            report(_uncalculated(name, title, sheet.uncalculated))
        elif first:
            place = f"{name}, sheet {title}" if len(content) > 1 else name
            table = _below_header(chain(first, sheet.rows), place, expected, (), report)
            yield replace(table, sheet=title, epoch=sheet.epoch)


class UnreadSheet(NamedTuple):
    """A sheet that was passed over, and why."""

    title: str
    reason: str


def _open(file: BinaryIO, name: str) -> "Lines | dict[str, Sheet]":
    if not file.seekable():
        file = io.BytesIO(file.read())
    signature = file.read(4)
    file.seek(0)
    if signature == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{name}: an .xls or locked workbook; save it as .xlsx or CSV")
    if (text := _unzipped(file, name) if signature == b"PK\x03\x04" else file) is not None:
        return Lines(text, name)
    from tlink.formats.tables.workbook import read_sheets

    return read_sheets(file, name)


def _text_table(
    lines: Lines, name: str, expected: set[str], assume: Sequence[str], report: Report
) -> InputTable:
    if _JSON.match("".join(islice(lines, HEAD_ROWS))):
        return _json_table(lines, name)
    rows = read_delimited(lines, name, expected, report)
    return _below_header(rows, name, expected, assume, report)


def _unzipped(file: BinaryIO, name: str) -> BinaryIO | None:
    """The one file in a zip, as Appen sends its reports; or None if the zip is a workbook."""
    from tlink.formats.zips import open_zip

    with open_zip(file, name, ".xlsx or .zip file") as archive:
        if "[Content_Types].xml" in archive.namelist():
            return None
        if "mimetype" in archive.namelist():
            raise InputError(f"{name}: an OpenDocument file; save it as .xlsx or CSV")
        filled = (part for part in archive.infolist() if part.file_size)
        parts = [part for part in filled if not any(map(is_litter, Path(part.filename).parts))]
        if len(parts) != 1:
            raise InputError(f"{name}: a zip must hold just one table; unpack it")
        member = archive.open(parts[0])
        member.seek(0, io.SEEK_END)  # damage shows here, where it is explained
        member.seek(0)
        return cast(BinaryIO, member)


def _best_sheet(
    book: "dict[str, Sheet]", name: str, expected: set[str], assume: Sequence[str]
) -> InputTable:
    sheets = {title: sheet for title, sheet in book.items() if not sheet.is_hidden}
    starts = {title: list(islice(sheet.rows, HEAD_ROWS)) for title, sheet in sheets.items()}
    heads = {title: [cells for _, cells in start] for title, start in starts.items() if start}
    best = max(sheets, key=lambda title: fitness(heads.get(title, ()), expected), default="")
    if sheets and (cell := sheets[best].uncalculated):
        raise _uncalculated(name, best, cell)
    if not heads:
        raise InputError(f"{name}: the file is empty")
    names = column_keys(heads[best], expected)
    if len(alike := [title for title in heads if column_keys(heads[title], expected) == names]) > 1:
        raise InputError(
            f"{name}: the sheets {', '.join(alike)} have the same columns; hide those that are"
            " not to be read, or save each as a file of its own"
        )
    table = _below_header(chain(starts[best], sheets[best].rows), name, expected, assume, refuse)
    return replace(table, sheet=best, epoch=sheets[best].epoch)


def _uncalculated(name: str, title: str, cell: str) -> InputError:
    return InputError(
        f"{name}, sheet {title}, cell {cell}: the formula has no saved value; open the file in"
        " a spreadsheet program and save it"
    )


def _below_header(
    rows: Iterator[Row], name: str, expected: set[str], assume: Sequence[str], report: Report
) -> InputTable:
    head = list(islice(rows, SAMPLE_ROWS if assume else HEAD_ROWS))
    if not head:
        raise InputError(f"{name}: the file is empty")
    cells = [cells for _, cells in head]
    if assume and (at := first_data_row(cells, expected, len(assume))) is not None:
        body = _body(chain(head[at:], rows), list(assume), name, report)
        return InputTable(name, list(assume), body, header_assumed=True)
    at = header_index(cells[:HEAD_ROWS], expected)
    body = _body(chain(head[at + 1 :], rows), cells[at], name, report)
    return InputTable(name, [unguarded(cell.strip()) for cell in cells[at]], body)


def _body(rows: Iterator[Row], header: list[str], name: str, report: Report) -> Iterator[Row]:
    columns = len(header)
    for row in rows:
        number, cells = row
        if len(cells) < columns:
            cells += [""] * (columns - len(cells))
        if len(cells) > columns and width(cells) > columns:
            fault = f"{width(cells)} cells under a header of {columns}"
            advice = "a cell that holds the separator needs quotation marks"
            report(InputError(f"{name}, row {number}: {fault}; {advice}"))
        elif cells != header:  # files that were joined end to end repeat it
            yield row


def _json_table(lines: Lines, name: str) -> InputTable:
    """A row for each object. Nested values become JSON text."""

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, place, value in read_values(lines, name):
            if not isinstance(value, dict):
                raise InputError(f"{place}: expected a JSON object")
            yield number, value

    header = list(dict.fromkeys(key for _, value in objects() for key in value))
    if not header:
        raise InputError(f"{name}: the file has no rows")
    rows = ((n, [json_cell(value.get(key)) for key in header]) for n, value in objects())
    return InputTable(name, header, rows)
