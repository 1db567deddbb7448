"""Finds the running heads and feet of a printed document, and its page numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise, takewhile

from tlink.english.stamps import DATE
from tlink.formats.documents.printed.runs import PrintedRow, join_runs

_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\s+)?(?:\d{1,3}|[ivx]{1,4})(?:\s*(?:of|/)\s*\d{1,4})?\W*")
_DATE = re.compile(rf"{DATE}|(?i:\bday[ ]\d+)")
_NUMBER = re.compile(r"\d{1,9}")
_ROWS_IN_MARGIN = 4


@dataclass(frozen=True, slots=True)
class _Place:
    page: int
    row: int
    text: str


@dataclass(frozen=True, slots=True)
class PageParts:
    """A page's body, and the running heads and feet that it is the first to have."""

    heads: list[str]
    body: list[PrintedRow]
    feet: list[str]


def split_margins(pages: Sequence[list[PrintedRow]]) -> Iterator[PageParts]:
    """Splits each page's rows into its body and its margins."""
    repeated = _repeated(pages)
    seen: set[str] = set()
    for number, rows in enumerate(pages):
        taken: set[int] = set()
        sides = []
        for edge in _edges(rows):
            indices = set(_margin(rows, edge, repeated[number])) - taken
            texts = [join_runs(rows[index]).text for index in sorted(indices)]
            sides.append(
                [t for t in texts if _shape(t) not in seen and not _PAGE_NUMBER.fullmatch(t)]
            )
            seen.update(map(_shape, texts))
            taken |= indices
        yield PageParts(sides[0], [row for i, row in enumerate(rows) if i not in taken], sides[1])


def _margin(rows: Sequence[PrintedRow], edge: range, repeated: set[int]) -> list[int]:
    """The repeated rows from the edge inwards. A sentence counts only if space sets it apart."""
    margin = list(takewhile(lambda i: i in repeated or _is_page_number(rows, i), edge))
    while (
        margin
        and rows[margin[-1]][-1].text.endswith(".")
        and not _is_apart(rows, margin[-1], edge.step)
    ):
        margin.pop()
    return margin


def _edges(rows: Sequence[PrintedRow]) -> tuple[range, range]:
    """The rows from the top downwards, and those from the bottom upwards."""
    indices = range(len(rows))
    return indices[:_ROWS_IN_MARGIN], indices[::-1][:_ROWS_IN_MARGIN]


def _is_page_number(rows: Sequence[PrintedRow], index: int) -> bool:
    is_outermost = index < 2 or index >= len(rows) - 2
    return is_outermost and bool(_PAGE_NUMBER.fullmatch(join_runs(rows[index]).text))


def _is_apart(rows: Sequence[PrintedRow], index: int, inwards: int) -> bool:
    if not 0 <= index + inwards < len(rows):
        return False
    return (
        abs(rows[index + inwards][0].baseline - rows[index][0].baseline) > 3 * rows[index][0].size
    )


def _shape(text: str) -> str:
    return _NUMBER.sub("#", _DATE.sub("@", text))


def _repeated(pages: Sequence[list[PrintedRow]]) -> list[set[int]]:
    """For each page, the rows near an edge that come again within a few pages."""
    alike = defaultdict(list)
    for number, rows in enumerate(pages):
        for side, edge in enumerate(_edges(rows)):
            for index in edge:
                text = join_runs(rows[index]).text
                alike[side, _shape(text)].append(_Place(number, index, text))
    found: list[set[int]] = [set() for _ in pages]
    for places in alike.values():
        # Lines that differ in a date head the days of a diary, even where two pages share a day.
        if len({tuple(_DATE.findall(place.text)) for place in places}) > 1:
            continue
        pairs = [pair for pair in pairwise(places) if _differ_only_by_page(*pair)]
        # In a long document one pair may be chance, unless it is a title with the page's number.
        is_numbered = any(one.text != other.text and len(one.text) > 20 for one, other in pairs)
        if len(pairs) > 1 or len(pages) <= 4 or is_numbered:
            for place in chain(*pairs):
                found[place.page].add(place.row)
    return found


def _differ_only_by_page(one: _Place, other: _Place) -> bool:
    step = other.page - one.page
    numbers = zip(_NUMBER.findall(one.text), _NUMBER.findall(other.text), strict=False)
    return 0 < step <= 3 and all(int(second) - int(first) in (0, step) for first, second in numbers)
