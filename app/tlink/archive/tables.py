"""Tables of documents: a text in each row."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

from tlink.archive.dating import with_date_advice
from tlink.archive.source import ReadingOptions, Remarks, Source
from tlink.document import Document, Failure
from tlink.document.model import DateSource
from tlink.formats.tables.cells import unguarded
from tlink.formats.tables.date_cells import with_dates
from tlink.formats.tables.header import name_key
from tlink.formats.tables.table import InputTable, UnreadSheet, read_tables
from tlink.runtime.errors import InputError

DATE_NAMES = ("date", "published", "publication date", "pub date", "published at",
              "published date", "date published", "publish date", "sent", "created at",
              "timestamp", "document date", "doc date", "datetime")  # fmt: skip
_TEXT = ("text", "body", "content", "article", "full text", "article text", "story", "message")
_NOTES = ("notes", "note", "description", "details", "narrative", "summary", "event", "comments",
          "comment", "what happened")  # fmt: skip
"""What people call the column in a table that they type. One is read if it has no rival."""
_ID = ("id", "doc id", "document id", "article id")
_TEXT_KEYS, _OTHER_KEYS = set(map(name_key, _TEXT)), set(map(name_key, DATE_NAMES + _ID))
_DATE_LIKE = re.compile(r"(?<![a-zA-Z])(?i:date)|Date")


def opens_with_header(text: str, reading: ReadingOptions) -> bool:
    """Whether a text is a table after all, as Excel's "Unicode Text" and a piped CSV file are."""
    first_line = re.split(r"[\r\n]", text, maxsplit=1)[0]
    keys = {name_key(cell.strip(' "')) for cell in re.split(r"[\t,;]", first_line)}
    if reading.text_column:
        return len(keys) > 1 and name_key(reading.text_column) in keys
    return bool(keys & _TEXT_KEYS and keys & _OTHER_KEYS) and _has_even_rows(text, first_line)


def _has_even_rows(text: str, first_line: str) -> bool:
    """People type "Date, time, place, message" above their notes. Programs write no spaces."""
    separator = max("\t,;", key=first_line.count)
    widths: list[int] = []
    with suppress(csv.Error):
        widths += map(len, filter(None, csv.reader(io.StringIO(text, ""), delimiter=separator)))
    even = widths[1:].count(widths[0]) if widths else 0
    return f"{separator} " not in first_line and 2 * even >= len(widths) - 2


def read_row_documents(
    file: BinaryIO, name: str, reading: ReadingOptions, remarks: Remarks
) -> Iterator[Source | Failure]:
    """A document for each row of each sheet that has a column of texts."""
    text_names = [reading.text_column] if reading.text_column else _TEXT
    named = filter(None, (reading.date_column, reading.id_column))
    expected = [*text_names, *named, *DATE_NAMES, *_ID, *_NOTES]
    faults: list[InputError] = []
    passed_over: list[UnreadSheet] = []
    refusal, has_read = None, False
    for table in read_tables(file, name, expected, faults.append):
        if isinstance(table, UnreadSheet):
            passed_over.append(table)
            continue
        try:
            columns = _columns(table, text_names, reading)
        except InputError as error:
            refusal = refusal or error
            passed_over.append(UnreadSheet(table.sheet, str(error).removeprefix(f"{table.name}: ")))
            continue
        # The rows of later sheets are named as Excel names them: "2024!3".
        prefix = f"{table.sheet}!" if has_read else ""
        has_read = True
        for item in _rows(table, columns, name, prefix, reading):
            yield from _drained(faults, name)
            yield item
    yield from _drained(faults, name)
    if refusal and not has_read:
        raise refusal
    remarks.unread += [
        f"{name}: the sheet {title} was not read: {why}" for title, why in passed_over
    ]


def _columns(
    table: InputTable, text_names: Sequence[str], reading: ReadingOptions
) -> tuple[int, int | None, int | None]:
    """Those of the text, the date and the id."""
    notes = [] if reading.text_column else list(filter(table.matches, _NOTES))
    try:
        text = table.column(*text_names, *(notes if len(notes) == 1 else ()))
    except InputError as error:
        raise InputError(f"{error}; name the one to read with `text_column`") from error
    date = table.column(reading.date_column) if reading.date_column else table.find(*DATE_NAMES)
    key = table.column(reading.id_column) if reading.id_column else table.find(*_ID)
    return text, date, key


def _rows(
    table: InputTable,
    columns: tuple[int, int | None, int | None],
    name: str,
    prefix: str,
    reading: ReadingOptions,
) -> Iterator[Source | Failure]:
    text, date, key = columns
    is_log = not reading.text_column and table.find(*_TEXT) is None
    unused = [
        f"{table.name}: the column {column!r} was not used; if it dates the texts, give"
        " `date_column`"
        for column in filter(_DATE_LIKE.search, table.header if date is None else ())
    ]
    for (number, cells), day in with_dates(table, date, reading.date_order):
        given = key is not None and unguarded(cells[key].strip())
        identifier = given or f"{name}#{prefix}{number}"
        if isinstance(day, InputError):
            yield Failure(identifier, f"{table.name}, row {number}: {with_date_advice(day)}")
        else:
            words = unguarded(cells[text])
            if is_log and day and words.strip():  # "Left a voicemail" happened on the row's day
                words = f"{day.day} {day:%B} {day.year}: {words}"
            document = Document(identifier, words, day)
            yield Source(document, name, DateSource.COLUMN if day else None, date_warnings=unused)
            unused = []


def _drained(faults: list[InputError], name: str) -> list[Failure]:
    failures = [Failure(name, str(fault)) for fault in faults]
    faults.clear()
    return failures
