"""Puts a page's rows in reading order, by the gutters between its columns."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import mean, median

from tlink.formats.documents.printed.runs import (
    NARROWEST_GUTTER,
    PrintedRow,
    TextRun,
    find_columns,
    join_runs,
)
from tlink.formats.documents.printed.tables import TableRow, printed_tables

_WIDE_GUTTER = 1.8
_MOST_GUTTERS_TRIED = 24
_DEEPEST_SPLIT = 12


def reading_order(rows: Sequence[PrintedRow], depth: int = 0) -> Iterator[TextRun | TableRow]:
    """Lines and tables' rows. The longest gutter splits the page, and then each part in turn."""
    while depth < _DEEPEST_SPLIT and (found := _longest_gutter(rows)):
        first, end, edge = found
        band = rows[first:end]
        yield from reading_order(rows[:first], depth + 1)
        columns = find_columns(band)
        if _are_line_numbers(columns[0]):
            yield from reading_order(_side(band, edge, right=True), depth + 1)
        elif _are_prose(columns) and not _is_river(band, columns):
            for right in (False, True):
                yield from reading_order(_side(band, edge, right), depth + 1)
        elif _is_justified(band):
            yield from map(join_runs, band)
        else:
            yield from printed_tables(band, edge)
        rows = rows[end:]
    yield from map(join_runs, rows)


def _side(rows: Sequence[PrintedRow], edge: float, right: bool) -> list[PrintedRow]:
    return [side for row in rows if (side := [r for r in row if (r.left >= edge) == right])]


def _longest_gutter(rows: Sequence[PrintedRow]) -> tuple[int, int, float] | None:
    """The rows that a strip of white parts into a left and a right side, and a place inside it."""
    if len(rows) < 2:
        return None
    em = median(run.size for row in rows for run in row)
    margin = min(row[0].left for row in rows) + em
    starts = Counter(round(run.left / em * 4) for row in rows for run in row if run.left > margin)
    best, best_score = None, 0
    for start, _ in starts.most_common(_MOST_GUTTERS_TRIED):
        edge = (start / 4 - NARROWEST_GUTTER / 2) * em
        for first, end in _uncrossed(rows, edge, em):
            if (score := _support(rows[first:end], edge, em)) > best_score:
                best, best_score = (first, end, edge), score
    return best


def _uncrossed(rows: Sequence[PrintedRow], edge: float, em: float) -> Iterator[tuple[int, int]]:
    """Stretches of rows in which no run reaches over this place, and no wide space intervenes."""
    first = 0
    for index, row in enumerate(rows):
        if any(run.left < edge < run.right for run in row):
            yield first, index
            first = index + 1
        elif index and row[0].baseline - rows[index - 1][0].baseline > 4 * em:
            yield first, index
            first = index
    yield first, len(rows)


def _support(rows: Sequence[PrintedRow], edge: float, em: float) -> int:
    """How many rows speak for a gutter here. In a few, wide spaces line up by chance."""
    ends = [max(run.right for run in side) for side in _side(rows, edge, right=False)]
    starts = [side[0].left for side in _side(rows, edge, right=True)]
    count = min(len(ends), len(starts))
    width = (min(starts) - max(ends)) / em if count else 0
    if count < 2 or width < 0.7:
        return 0
    side_by_side = len(ends) + len(starts) - len(rows)
    if width >= _WIDE_GUTTER and side_by_side >= 2:
        return count
    aligned = sum(start - min(starts) < em / 3 for start in starts)
    return count if count >= 4 and aligned >= 4 else 0


def _are_line_numbers(column: Sequence[TextRun]) -> bool:
    """As down the margin of a pleading, where they start again on each page."""
    return len(column) >= 20 and [run.text for run in column] == [
        str(number + 1) for number in range(len(column))
    ]


def _are_prose(columns: Sequence[Sequence[TextRun]]) -> bool:
    """In columns of prose, lines are long and many start inside a sentence."""
    if any(mean(len(line.text) for line in column) < 18 for column in columns):
        return all(len(column) >= 8 and _flowing(column) >= 0.25 for column in columns)
    # The first column decides, since a table's later ones may have long, wrapped cells.
    return _flowing(columns[0]) >= 0.25 or (len(columns[0]) > 15 and _is_flush(columns[0]))


def _flowing(column: Sequence[TextRun]) -> float:
    """The share of lines that start inside a sentence."""
    return mean(line.text[0].islower() for line in column)


def _is_justified(rows: Sequence[PrintedRow]) -> bool:
    """Whether the gaps in these rows only stretch a paragraph's lines to one width."""
    stretched = [join_runs(row) for row in rows if len(row) > 1]
    return bool(stretched) and _flowing(stretched) >= 0.5 and _is_flush(stretched)


def _is_river(rows: Sequence[PrintedRow], columns: Sequence[Sequence[TextRun]]) -> bool:
    """Whether the gutter is only spaces that line up. Real columns have straight left edges."""
    lefts = [line.left for line in columns[-1]]
    is_ragged = median(lefts) - min(lefts) > columns[-1][0].size / 3
    return is_ragged and _is_justified(rows)


def _is_flush(column: Sequence[TextRun]) -> bool:
    """Whether most lines reach the right edge."""
    right = max(run.right for run in column)
    return mean(right - run.right < run.size for run in column) > 0.5
