"""Tables of documents, and manifests that give the dates of files."""

import datetime
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from tlink.archive.dating import explain
from tlink.archive.source import Reading, Source
from tlink.document import Document, Failure
from tlink.document.model import DateOrder, DateSource
from tlink.formats.tables.date_cells import with_dates
from tlink.formats.tables.header import name_key
from tlink.formats.tables.table import open_table, read_table, unguarded
from tlink.runtime.errors import InputError

_TEXT = ("text", "body", "content", "article", "full text", "article text", "story", "message")
_DATE = ("date", "published", "publication date", "pub date", "published at", "published date",
         "date published", "publish date", "sent", "created at", "timestamp", "document date",
         "doc date", "datetime")  # fmt: skip
_ID = ("id", "doc id", "document id", "article id")
_TEXT_KEYS, _OTHER_KEYS = set(map(name_key, _TEXT)), set(map(name_key, _DATE + _ID))
_DATE_LIKE = re.compile(r"(?<![a-zA-Z])(?i:date)|Date")
_FILE = ("file", "path", "file name", "file path", "document", "name", "id")


def opens_with_header(text: str, reading: Reading) -> bool:
    """Whether a text is a table after all, as Excel's "Unicode Text" and a piped CSV file are."""
    first_line = re.split(r"[\r\n]", text, maxsplit=1)[0]
    keys = {name_key(cell.strip(' "')) for cell in re.split(r"[\t,;]", first_line)}
    if reading.text_column:
        return len(keys) > 1 and name_key(reading.text_column) in keys
    return bool(keys & _TEXT_KEYS and keys & _OTHER_KEYS)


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
    unused = [
        f"{name}: the column {column!r} was not used; if it dates the texts, give --date-column"
        for column in filter(_DATE_LIKE.search, table.header if date is None else ())
    ]
    for (number, cells), day in with_dates(table.rows, date, reading.date_order):
        identifier = (key is not None and unguarded(cells[key].strip())) or f"{name}#{number}"
        if isinstance(day, InputError):
            yield Failure(identifier, f"{name}, row {number}: {explain(day)}")
        else:
            document = Document(identifier, unguarded(cells[text]), day)
            yield Source(document, name, DateSource.COLUMN if day else None, date_warnings=unused)
            unused = []


class Manifest:
    """The dates of files, which it names by their paths from its own folder or by their names."""

    def __init__(self, path: Path, order: DateOrder | None) -> None:
        with open_table(path, [*_FILE, *_DATE]) as table:
            file, date = table.column(*_FILE), table.column(*_DATE)
            rows = list(with_dates(table.rows, date, order))
        self.path = path
        self._dates: dict[str, datetime.date] = {}
        self._unused: dict[str, str] = {}
        for (number, cells), day in rows:
            name = cells[file].strip()
            key = _path_key(name)
            if isinstance(day, InputError):
                raise InputError(f"{path}, row {number}: {explain(day)}")
            if day and self._dates.setdefault(key, day) != day:
                raise InputError(f"{path}, row {number}: {name} has another date in an earlier row")
            if day:
                self._unused[key] = name

    def date_of(self, source: Source) -> datetime.date | None:
        """By the document's id, or else by the longest end of its file's path that is listed."""
        parts = _path_key(str(Path(source.file).absolute())).split("/")
        ends = ["/".join(parts[start:]) for start in range(len(parts))]
        for key in (_path_key(source.document.id), *ends, Path(parts[-1]).stem):
            if key in self._dates:
                self._unused.pop(key, None)
                return self._dates[key]
        return None

    @property
    def unused(self) -> list[str]:
        return list(self._unused.values())


def _path_key(name: str) -> str:
    """What Windows, macOS and a person make of one path have in common."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()
