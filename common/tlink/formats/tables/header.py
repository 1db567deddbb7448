"""Finds a table's header among its first rows, which may begin with a title.

`expected` are the keys of the column names that the caller looks for.
"""

import re
from collections import Counter
from collections.abc import Sequence

Head = Sequence[list[str]]
"""The cells of the first rows that are not empty."""

HEAD_ROWS = 40
_REMARK = re.compile(r"\([^()]*\)$|[:*?]$")
_NAME_GAPS = re.compile(r"(?<=[^\s_-])[\s_-]+")


def name_key(name: str) -> str:
    """What "Worker ID", "worker_id" and "WorkerId" have in common."""
    return _NAME_GAPS.sub("", name.strip()).casefold()


def bare_key(name: str) -> str:
    """The key without a remark, as in "Date (dd/mm/yyyy)" or "Answer:"."""
    return name_key(_REMARK.sub("", name))


def width(cells: list[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return max((i for i, cell in enumerate(cells, 1) if cell.strip()), default=0)


def known_names(cells: list[str], expected: set[str]) -> int:
    """How many of the expected names are among these cells."""
    return len(expected.intersection(name_key(cell) for cell in cells if len(cell) < 200))


def header_index(head: Head, expected: set[str]) -> int:
    """The first row with the most expected names, or else the first as wide as most rows."""
    known = [known_names(cells, expected) for cells in head]
    if max(known) > 1:
        return known.index(max(known))
    widths = list(map(width, head))
    counts = Counter(each for each in widths if each > 1)
    usual = max(counts, key=lambda each: (counts[each], each), default=1)
    return next(i for i, each in enumerate(widths) if each >= usual)


def column_keys(head: Head, expected: set[str]) -> set[str]:
    """The expected names in the header, or else all its names. Empty, with no rows under it."""
    at = header_index(head, expected)
    keys = set(map(name_key, head[at] if head[at + 1 :] else ()))
    return keys & expected or keys


def fitness(head: Head, expected: set[str]) -> tuple[int, bool, int, int]:
    """How much these rows look like the table that is wanted: for choosing a separator or sheet."""
    if not head:
        return 0, False, 0, 0
    at = header_index(head, expected)
    header = head[at]
    fitting = sum(len(cells) > 1 and width(cells) <= len(header) for cells in head[at:])
    return known_names(header, expected), len(header) > 1, fitting, len(header)


def first_data_row(head: Head, expected: set[str], columns: int) -> int | None:
    """Where a table of so many columns begins, if it has no header.

    A column's name does not come up again below it, as an id does. The last column is left out,
    since an answer such as "spam" may also name its column.
    """
    top = head[:HEAD_ROWS]
    if max(map(width, top)) != columns or any(known_names(row, expected) > 1 for row in top):
        return None
    at = next(i for i, cells in enumerate(top) if width(cells) > 1)
    first, *others = head[at:]
    ids = first[: columns - 1]
    pairs = (pair for row in others if row != first for pair in zip(ids, row, strict=False))
    return at if any(own == other != "" for own, other in pairs) else None
