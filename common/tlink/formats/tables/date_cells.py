"""A table's column of dates, as a spreadsheet saves it."""

import datetime
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from tlink.document.model import DateOrder
from tlink.formats.dates import from_serial_number, parse_date, with_orders
from tlink.formats.tables.table import SAMPLE_ROWS, InputTable, Row
from tlink.runtime.errors import InputError

Day = datetime.date | InputError | None

_DAY_AND_MONTH = re.compile(r"(\d\d?)/(\d\d?)/")


def with_dates(
    table: InputTable, column: int | None, order: DateOrder | None = None
) -> Iterator[tuple[Row, Day]]:
    """Each row, with the date in this column or what is wrong with it."""
    if column is None:
        return ((row, None) for row in table.rows)
    rows = with_orders(table.rows, lambda row: row[1][column], order)
    return ((row, _day(row[1][column], order, table.epoch)) for row, order in rows)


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


def _day(cell: str, order: DateOrder | None, epoch: datetime.datetime) -> Day:
    """A cell with no digit in it, such as "unknown", is no date and no error."""
    if time := from_serial_number(cell := cell.strip(), epoch):
        return time.date()
    try:
        return parse_date(cell, order) if any(map(str.isdigit, cell)) else None
    except InputError as error:
        return error
