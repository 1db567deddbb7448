"""A table's column of dates, as a spreadsheet saves it."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from tlink.document.model import DateOrder
from tlink.formats.dates import from_serial_number, parse_date
from tlink.formats.tables.table import SAMPLE_ROWS, Row
from tlink.runtime.errors import InputError

Day = datetime.date | InputError | None

_DAY_AND_MONTH = re.compile(r"(\d\d?)/(\d\d?)/")
_ORDERS: tuple[DateOrder, ...] = ("day-first", "month-first")


def with_dates(
    rows: Iterator[Row], column: int | None, order: DateOrder | None = None
) -> Iterator[tuple[Row, Day]]:
    """Each row, with its date or what is wrong with it.

    A row dated 13/02/2024 shows how to read 01/02/2024, so ambiguous rows wait for one.
    """
    waiting: list[Row] = []
    while column is not None and order is None and (row := next(rows, None)):
        waiting.append(row)
        days = {each: _day(row[1][column], each) for each in _ORDERS}
        valid = {each: day for each, day in days.items() if isinstance(day, datetime.date)}
        if len(valid) == 1:
            (order,) = valid
        elif len(waiting) == 1 and len(set(valid.values())) < 2:
            yield waiting.pop(), _day(row[1][column], None)
    for row in chain(waiting, rows):
        yield row, None if column is None else _day(row[1][column], order)


def month_first(rows: Iterator[Row], columns: Sequence[int]) -> Iterator[Row]:
    """The rows, with these columns' dates turned round if a spreadsheet put the day first."""
    head = list(islice(rows, SAMPLE_ROWS))
    dates = (_DAY_AND_MONTH.match(cells[column]) for _, cells in head for column in columns)

    def turned(row: Row) -> Row:
        for column in columns:
            if date := _DAY_AND_MONTH.match(cell := row[1][column]):
                row[1][column] = f"{date[2]}/{date[1]}/{cell[date.end() :]}"
        return row

    is_day_first = any(date and int(date[1]) > 12 for date in dates)
    return map(turned, chain(head, rows)) if is_day_first else chain(head, rows)


def _day(cell: str, order: DateOrder | None) -> Day:
    """A cell with no digit in it, such as "unknown", is no date and no error."""
    if time := from_serial_number(cell := cell.strip()):
        return time.date()
    try:
        return parse_date(cell, order) if any(map(str.isdigit, cell)) else None
    except InputError as error:
        return error
