"""Tables as people and spreadsheets save them: CSV, TSV, xlsx, JSON and JSON Lines.

Every cell is read as text, since `NA`, `null` and `007` are possible answers and ids.
"""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, TextIO, cast

import orjson

from tlink.runtime.errors import InputError, LimitError

Row = tuple[int, list[str]]
"""A row's number, as a spreadsheet shows it, and its cells."""

MAX_CELL_CHARACTERS = 16 << 20
MAX_COLUMNS = 16_384  # Excel's own
_HEAD_ROWS = 40
_BLOCK = 1 << 20
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+(\.\d+)?")
_NAME_GAPS = re.compile(r"(?<=[^\s_-])[\s_-]+")

csv.field_size_limit(MAX_CELL_CHARACTERS)


@dataclass(frozen=True)
class Table:
    """`rows` can be read once. It skips empty rows, and each is at least as long as `header`."""

    name: str
    header: list[str]
    rows: Iterator[Row]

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


def name_key(name: str) -> str:
    """What "Worker ID", "worker_id" and "WorkerId" have in common."""
    return _NAME_GAPS.sub("", name.strip()).casefold()


@contextmanager
def open_table(path: Path, expect: Collection[str] = ()) -> Iterator[Table]:
    with path.open("rb") as file:
        yield read_table(file, str(path), expect)


def read_table(file: BinaryIO, name: str, expect: Collection[str] = ()) -> Table:
    """Tells the format from the content. Any name in `expect` marks the header and the sheet."""
    if not file.seekable():
        file = io.BytesIO(file.read())
    expected = {name_key(column) for column in expect}
    signature = file.read(4)
    file.seek(0)
    if signature == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{name}: an .xls or locked workbook; save it as .xlsx or CSV")
    if signature == b"PK\x03\x04":
        return _zipped_table(file, name, expected)
    return _text_table(file, name, expected)


def _zipped_table(file: BinaryIO, name: str, expected: set[str]) -> Table:
    """A workbook, or one text file in a zip, as Appen sends its reports."""
    from zipfile import ZipFile

    from tlink.formats.office import opening

    with opening(file, name, ".xlsx or .zip file"):
        archive = ZipFile(file)
        parts = [part for part in archive.infolist() if part.file_size]
        parts = [part for part in parts if not part.filename.startswith("__MACOSX")]
        if "[Content_Types].xml" not in archive.namelist():
            if len(parts) != 1 or parts[0].flag_bits & 1 or parts[0].compress_type not in (0, 8):
                raise InputError(f"{name}: a zip must hold just one table, unlocked; unpack it")
            return _text_table(cast(BinaryIO, archive.open(parts[0])), name, expected)
    from tlink.formats.workbook import read_sheets

    sheets = [(list(islice(rows, _HEAD_ROWS)), rows) for rows in read_sheets(file, name)]
    head, rest = max(sheets, key=lambda sheet: _fitness(sheet[0], expected), default=([], iter(())))
    return _below_header(chain(head, rest), name, expected)


def _text_table(file: BinaryIO, name: str, expected: set[str]) -> Table:
    text = _as_text(file, name)
    start = text.read(4096)
    text.seek(0)
    if re.match(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]', start):
        return _json_table(text, name, is_list=start.lstrip().startswith("["))
    return _below_header(_separated_rows(text, name, _dialect(text, expected)), name, expected)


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


def _dialect(text: TextIO, expected: set[str]) -> dict[str, Any]:
    """The separator that makes the best table of the first lines."""
    lines = list(islice(text, 5 * _HEAD_ROWS))
    text.seek(0)

    def head(delimiter: str) -> list[Row]:
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(islice(_filled(csv.reader(lines, delimiter=delimiter)), _HEAD_ROWS))
        return rows

    heads = {delimiter: head(delimiter) for delimiter in ",\t;|"}
    delimiter = max(heads, key=lambda each: _fitness(heads[each], expected))
    rows = heads[delimiter]
    names = rows[_header_index(rows, expected)][1] if rows else []
    return {"delimiter": delimiter, "skipinitialspace": any(n.startswith(" ") for n in names)}


def _separated_rows(text: TextIO, name: str, dialect: dict[str, Any]) -> Iterator[Row]:
    number = 0
    try:
        for number, cells in enumerate(csv.reader(text, strict=True, **dialect), 1):
            if any(map(str.strip, cells)):
                yield number, cells
    except csv.Error as error:
        cause = f"a quotation mark is unclosed or out of place ({error})"
        if "field limit" in str(error):
            cause = f"a cell is longer than the limit of {MAX_CELL_CHARACTERS:,} characters"
        raise InputError(f"{name}, row {number + 1}: {cause}") from error


def _filled(rows: Iterable[list[str]]) -> Iterator[Row]:
    return (row for row in enumerate(rows, 1) if any(map(str.strip, row[1])))


def _width(cells: list[str]) -> int:
    return max((i for i, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _known(cells: list[str], expected: set[str]) -> int:
    return len(expected.intersection(name_key(cell) for cell in cells if len(cell) < 200))


def _header_index(head: list[Row], expected: set[str]) -> int:
    """The first row with the most expected names, or else the first as wide as most rows."""
    known = [_known(cells, expected) for _, cells in head]
    if max(known) > 1:
        return known.index(max(known))
    widths = [_width(cells) for _, cells in head]
    counts = Counter(width for width in widths if width > 1)
    usual = max(counts, key=lambda width: (counts[width], width), default=1)
    return next(i for i, width in enumerate(widths) if width >= usual)


def _fitness(head: list[Row], expected: set[str]) -> tuple[int, bool, int, int]:
    """How much these rows look like the table that is wanted."""
    if not head:
        return 0, False, 0, 0
    at = _header_index(head, expected)
    header = head[at][1]
    fitting = sum(len(cells) > 1 and _width(cells) <= len(header) for _, cells in head[at:])
    return _known(header, expected), len(header) > 1, fitting, len(header)


def _below_header(rows: Iterator[Row], name: str, expected: set[str]) -> Table:
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        raise InputError(f"{name}: the file is empty")
    at = _header_index(head, expected)
    header = head[at][1]

    def body() -> Iterator[Row]:
        width = len(header)
        for row in chain(head[at + 1 :], rows):
            number, cells = row
            if len(cells) < width:
                cells += [""] * (width - len(cells))
            elif len(cells) > width and _width(cells) > width:
                raise InputError(
                    f"{name}, row {number}: {_width(cells)} cells under a header of {width};"
                    " a cell that holds the separator needs quotation marks"
                )
            if cells != header:  # files that were joined end to end repeat it
                yield row

    return Table(name, [unguarded(cell.strip()) for cell in header], body())


def _json_table(text: TextIO, name: str, *, is_list: bool) -> Table:
    """A list of objects, or an object a line. Nested values become JSON text."""
    whole = list(enumerate(_load(text.read(), name, 0), 1)) if is_list else None

    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        text.seek(0)
        lines = ((n, _load(line, name, n)) for n, line in enumerate(text, 1) if line.strip())
        for number, value in lines if whole is None else whole:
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
