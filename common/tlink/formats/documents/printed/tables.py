"""Groups the lines of a printed table into its rows and cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from tlink.formats.documents.printed.runs import PrintedRow, TextRun, find_columns, join_runs


@dataclass(frozen=True, slots=True)
class TableRow:
    """The texts of one row's cells."""

    cells: list[str]


def printed_tables(rows: Sequence[PrintedRow], edge: float) -> Iterator[TextRun | TableRow]:
    """Tables that share a gutter, with the headings between them."""
    usual = median(row[0].size for row in rows)
    for is_heading, group in groupby(
        rows, lambda row: len(row) == 1 and row[0].size > 1.15 * usual
    ):
        some = list(group)
        yield from (
            map(join_runs, some) if is_heading or max(map(len, some)) == 1 else _table(some, edge)
        )


def _table(rows: Sequence[PrintedRow], edge: float) -> Iterator[TextRun | TableRow]:
    """The table's rows, each with its wrapped cells, and the lines that stand above and below."""
    filled = [index for index, row in enumerate(rows) if row[-1].left >= edge or len(row) > 1]
    first, end = filled[0], filled[-1] + 1
    while end < len(rows) and _gap(rows[end - 1], rows[end]) < 1.35 and _is_rest(rows[end]):
        end += 1
    yield from map(join_runs, rows[:first])
    body = rows[first:end]
    columns = find_columns(body)
    lefts = [min(line.left for line in column) for column in columns]
    for record in _records(body, columns):
        if len(record) == 1:
            yield TableRow([run.text for run in record[0]])
            continue
        cells: list[list[str]] = [[] for _ in lefts]
        for run in (run for row in record for run in row):
            cells[sum(run.left >= left for left in lefts) - 1].append(run.text)
        yield TableRow(["\n".join(cell) for cell in cells])
    yield from map(join_runs, rows[end:])


def _records(
    rows: Sequence[PrintedRow], columns: Sequence[Sequence[TextRun]]
) -> list[list[PrintedRow]]:
    """Groups lines into a table's rows, by the space between them or else by the first column."""
    gaps = [_gap(above, row) for above, row in pairwise(rows)]
    pitch = min((_gap([a], [b]) for column in columns for a, b in pairwise(column)), default=1)
    wide = [gap > 1.2 * pitch for gap in gaps]
    second_column = min(line.left for line in columns[min(1, len(columns) - 1)])
    has_first_cell = [row[0].left < second_column and not _is_rest(row) for row in rows]
    if pitch < 1.5 and sum(wide) >= max(2, len(gaps) / 6):
        starts = wide
    elif min(gaps, default=pitch) < 0.7 * pitch:
        starts = _starts_if_centred(rows, has_first_cell)
    else:
        starts = has_first_cell[1:]
    records = [[rows[0]]]
    for row, is_start in zip(rows[1:], starts, strict=True):
        if is_start:
            records.append([])
        records[-1].append(row)
    return records


def _starts_if_centred(rows: Sequence[PrintedRow], has_first_cell: Sequence[bool]) -> list[bool]:
    """Where cells are centred, a row reaches as far below its first cell as above it."""
    starts = []
    top, bottom = rows[0][0].baseline, float("inf")
    for row, is_middle in zip(rows, has_first_cell, strict=True):
        starts.append(row[0].baseline > bottom + row[0].size / 3)
        if starts[-1]:
            top, bottom = row[0].baseline, float("inf")
        if is_middle:
            bottom = 2 * row[0].baseline - top
    return starts[1:]


def _gap(above: PrintedRow, row: PrintedRow) -> float:
    return (row[0].baseline - above[0].baseline) / row[0].size


def _is_rest(row: PrintedRow) -> bool:
    """Whether a line can only be the rest of a cell."""
    return len(row) == 1 and (row[0].text[0].islower() or row[0].text.isdecimal())
