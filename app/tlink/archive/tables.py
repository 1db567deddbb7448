"""Tables of documents, and manifests that give the dates of files."""

import datetime
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from tlink.archive.dating import explain
from tlink.archive.source import DateSource, Reading, Source
from tlink.document import Document, Failure
from tlink.formats.dates import DateOrder, parse_date
from tlink.formats.table import Row, open_table, read_table, unguarded
from tlink.runtime.errors import InputError

_TEXT = ("text", "body", "content", "article", "full text", "article text", "story", "message")
_DATE = ("date", "published", "publication date", "pub date", "published at", "published date",
         "date published", "publish date", "sent", "created at", "timestamp")  # fmt: skip
_ID = ("id", "doc id", "document id", "article id")
_FILE = ("file", "path", "file name", "file path", "document", "name", "id")
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")


def read_rows(file: BinaryIO, name: str, reading: Reading) -> Iterator[Source | Failure]:
    """A document for each row."""
    text_names = [reading.text_column] if reading.text_column else _TEXT
    named = filter(None, (reading.date_column, reading.id_column))
    table = read_table(file, name, [*text_names, *named, *_DATE, *_ID])
    try:
        text = table.column(*text_names)
    except InputError as error:
        raise InputError(f"{error}; name the one to read with --text-column") from error
    date = table.column(reading.date_column) if reading.date_column else table.find(*_DATE)
    key = table.column(reading.id_column) if reading.id_column else table.find(*_ID)
    for (number, cells), order in _with_date_order(table.rows, date, reading.date_order):
        identifier = (key is not None and cells[key].strip()) or f"{name}#{number}"
        try:
            day = None if date is None else _date_cell(cells[date], order)
        except InputError as error:
            yield Failure(identifier, f"{name}, row {number}: {explain(error)}")
        else:
            document = Document(identifier, unguarded(cells[text]), day)
            yield Source(document, name, DateSource.COLUMN if day else None)


class Manifest:
    """The dates of files, which it names by their paths from its own folder or by their names."""

    def __init__(self, path: Path, order: DateOrder | None) -> None:
        with open_table(path, [*_FILE, *_DATE]) as table:
            file, date = table.column(*_FILE), table.column(*_DATE)
            rows = list(_with_date_order(table.rows, date, order))
        self.path = path
        self._dates: dict[str, datetime.date] = {}
        self._unused: dict[str, str] = {}
        for (number, cells), row_order in rows:
            name = cells[file].strip()
            key = name.replace("\\", "/").removeprefix("./").casefold()
            try:
                day = _date_cell(cells[date], row_order)
            except InputError as error:
                raise InputError(f"{path}, row {number}: {explain(error)}") from error
            if day and self._dates.setdefault(key, day) != day:
                raise InputError(f"{path}, row {number}: {name} has another date in an earlier row")
            if day:
                self._unused[key] = name

    def date_of(self, source: Source) -> datetime.date | None:
        """By the document's id, or else by the longest end of its file's path that is listed."""
        parts = Path(source.file).absolute().as_posix().casefold().split("/")
        ends = ["/".join(parts[start:]) for start in range(len(parts))]
        for key in (source.document.id.casefold(), *ends, Path(parts[-1]).stem):
            if key in self._dates:
                self._unused.pop(key, None)
                return self._dates[key]
        return None

    @property
    def unused(self) -> list[str]:
        return list(self._unused.values())


def _date_cell(cell: str, order: DateOrder | None) -> datetime.date | None:
    """A cell with no digit in it, such as "unknown", is no date and no error."""
    if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", cell.strip()):  # a date cell that lost its format
        return _SPREADSHEET_EPOCH + datetime.timedelta(int(float(cell)))
    return parse_date(cell.strip(), order) if any(map(str.isdigit, cell)) else None


def _with_date_order(
    rows: Iterator[Row], column: int | None, order: DateOrder | None
) -> Iterator[tuple[Row, DateOrder | None]]:
    """A row dated 13/02/2024 shows how to read 01/02/2024, so ambiguous rows wait for one."""
    waiting: list[Row] = []
    while column is not None and order is None and (row := next(rows, None)):
        waiting.append(row)
        readings = {each: _reading(row[1][column], each) for each in _ORDERS}
        if len(fitting := [each for each in _ORDERS if readings[each]]) == 1:
            order = fitting[0]
        elif len(waiting) == 1 and len(set(readings.values())) == 1:
            yield waiting.pop(), None
    yield from ((row, order) for row in chain(waiting, rows))


def _reading(cell: str, order: DateOrder) -> datetime.date | None:
    try:
        return _date_cell(cell, order)
    except InputError:
        return None
