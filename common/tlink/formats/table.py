"""Tables as people and spreadsheets save them: CSV, TSV, xlsx, JSON and JSON Lines.

Every cell is read as text, since `NA`, `null` and `007` are possible answers and ids.
"""

import codecs
import csv
import io
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import orjson

from tlink.formats.delimited import read_delimited
from tlink.formats.header import HEAD_ROWS, first_data_row, fitness, header_index, name_key, width
from tlink.runtime.errors import InputError, LimitError

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

MAX_COLUMNS = 16_384  # Excel's own
SAMPLE_ROWS = 2000
"""Enough rows to tell what a column holds."""
ONE_JSON_VALUE = re.compile(r"\s*(\[|\{[ \t]*[\r\n])")
"""How a list or an indented object begins, and JSON Lines do not."""

_BLOCK = 1 << 20
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")


@dataclass(frozen=True)
class Table:
    """`rows` can be read once. It skips empty rows, and each is at least as long as `header`."""

    name: str
    header: list[str]
    rows: Iterator[Row]
    header_assumed: bool = False

    def __post_init__(self) -> None:
        if len(self.header) > MAX_COLUMNS:
            raise LimitError(f"{self.name}: more than the limit of {MAX_COLUMNS:,} columns")

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for index, name in enumerate(self.header):
            columns.setdefault(name_key(name), []).append(index)
        return columns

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
        return None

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


@contextmanager
def open_table(path: Path, expect: Collection[str] = ()) -> Iterator[Table]:
    with path.open("rb") as file:
        yield read_table(file, str(path), expect)


def read_table(
    file: BinaryIO, name: str, expect: Collection[str] = (), assume: Sequence[str] = ()
) -> Table:
    """Tells the format from the content.

    The names in `expect` mark the header and the sheet. A file without a header gets `assume`.
    """
    if not file.seekable():
        file = io.BytesIO(file.read())
    expected = set(map(name_key, expect))
    signature = file.read(4)
    file.seek(0)
    if signature == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{name}: an .xls or locked workbook; save it as .xlsx or CSV")
    text = _zipped_text(file, name) if signature == b"PK\x03\x04" else _as_text(file, name)
    if text is None:
        return _below_header(_best_sheet(file, name, expected), name, expected, assume)
    start = text.read(4096)
    text.seek(0)
    if re.match(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]', start):
        return _json_table(text, name, by_line=not ONE_JSON_VALUE.match(start))
    return _below_header(read_delimited(text, name, expected), name, expected, assume)


def _zipped_text(file: BinaryIO, name: str) -> TextIO | None:
    """The one file in a zip, as Appen sends its reports; or None if the zip is a workbook."""
    from zipfile import ZipFile

    from tlink.formats.office import opening

    with opening(file, name, ".xlsx or .zip file"):
        archive = ZipFile(file)
        if "[Content_Types].xml" in archive.namelist():
            return None
        parts = [part for part in archive.infolist() if part.file_size]
        parts = [part for part in parts if not part.filename.startswith("__MACOSX")]
        if len(parts) != 1 or parts[0].flag_bits & 1 or parts[0].compress_type not in (0, 8):
            raise InputError(f"{name}: a zip must hold just one table, unlocked; unpack it")
        return _as_text(cast(BinaryIO, archive.open(parts[0])), name)


def _best_sheet(file: BinaryIO, name: str, expected: set[str]) -> Iterator[Row]:
    from tlink.formats.workbook import read_sheets

    sheets = [(list(islice(rows, HEAD_ROWS)), rows) for rows in read_sheets(file, name)]
    return chain(
        *max(sheets, key=lambda sheet: fitness([c for _, c in sheet[0]], expected), default=())
    )


def _as_text(file: BinaryIO, name: str) -> TextIO:
    """UTF-8, which the platforms write, is streamed: exports reach hundreds of megabytes."""
    with suppress(UnicodeDecodeError):
        blocks = codecs.iterdecode(iter(lambda: file.read(_BLOCK), b""), "utf-8")
        if not any("\0" in block for block in blocks):
            file.seek(0)
            return io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    from tlink.formats.text import decode

    file.seek(0)
    return io.StringIO(decode(file.read(), name), newline="")


def _below_header(
    rows: Iterator[Row], name: str, expected: set[str], assume: Sequence[str]
) -> Table:
    head = list(islice(rows, SAMPLE_ROWS if assume else HEAD_ROWS))
    if not head:
        raise InputError(f"{name}: the file is empty")
    cells = [cells for _, cells in head]
    if assume and (at := first_data_row(cells, expected, len(assume))) is not None:
        body = _body(chain(head[at:], rows), list(assume), name)
        return Table(name, list(assume), body, header_assumed=True)
    at = header_index(cells[:HEAD_ROWS], expected)
    body = _body(chain(head[at + 1 :], rows), cells[at], name)
    return Table(name, [unguarded(cell.strip()) for cell in cells[at]], body)


def _body(rows: Iterator[Row], header: list[str], name: str) -> Iterator[Row]:
    columns = len(header)
    for row in rows:
        number, cells = row
        if len(cells) < columns:
            cells += [""] * (columns - len(cells))
        elif len(cells) > columns and width(cells) > columns:
            raise InputError(
                f"{name}, row {number}: {width(cells)} cells under a header of {columns};"
                " a cell that holds the separator needs quotation marks"
            )
        if cells != header:  # files that were joined end to end repeat it
            yield row


def _json_table(text: TextIO, name: str, *, by_line: bool) -> Table:
    """An object a line, a list of objects, or one. Nested values become JSON text."""
    whole = [] if by_line else _load(text.read(), name, 0)
    listed = list(enumerate(whole if isinstance(whole, list) else [whole], 1))

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        text.seek(0)
        lines = ((n, _load(line, name, n)) for n, line in enumerate(text, 1) if line.strip())
        for number, value in lines if by_line else listed:
            if not isinstance(value, dict):
                raise InputError(f"{name}, row {number}: expected a JSON object")
            yield number, value

    header = list(dict.fromkeys(key for _, value in objects() for key in value))
    if not header:
        raise InputError(f"{name}: the file has no rows")
    rows = ((n, [json_cell(value.get(key)) for key in header]) for n, value in objects())
    return Table(name, header, rows)


def _load(text: str, name: str, line: int) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{name}, line {line or error.lineno}: bad JSON ({error.msg})") from error


def json_cell(value: object) -> str:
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


def guarded(cell: str) -> str:
    """Puts an apostrophe before text that a spreadsheet would run as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and guarded(cell[1:]) == cell else cell


def write_csv(
    file: TextIO, header: Sequence[str], rows: Iterable[Sequence[object]], separator: str = ","
) -> None:
    csv.writer(file, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row]
        for row in chain([header], rows)
    )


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
        from tlink.formats.workbook import write_sheet

        write_sheet(path, header, rows, widths)
    else:
        # Without the byte-order mark, Excel misreads accents.
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            write_csv(file, header, rows, "\t" if path.suffix.lower() == ".tsv" else ",")
