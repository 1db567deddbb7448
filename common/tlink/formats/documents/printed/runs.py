"""Joins the words of a printed page into runs, rows and columns.

Lengths are in the page's own unit, measured from its top left corner. Gaps are judged in ems, the
size of the type.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from tlink.formats.documents.composing import raised_text

LIST_MARKER = re.compile(r"[-*•·▪◦●■–\uf0b7]|\d\d?(?:\.\d\d?)*\.|\(?(?:\d\d?|[a-z]|[ivx]+)\)")
NARROWEST_GUTTER = 0.8


@dataclass(frozen=True, slots=True)
class TextRun:
    """A word, or several that stand side by side in one size of type."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False


PrintedRow = list[TextRun]
"""What stands at one height, from left to right, across all columns."""


def find_rows(words: Sequence[TextRun]) -> list[PrintedRow]:
    """The page's rows from top to bottom. A run ends at each gap that could be a gutter."""
    rows: list[PrintedRow] = []
    largest = None
    for word in sorted(words, key=lambda word: word.baseline):
        if largest and word.baseline - largest.baseline < 0.55 * min(
            max(word.size, largest.size), 1.7 * min(word.size, largest.size)
        ):
            rows[-1].append(word)
            largest = word if word.size > largest.size else largest
        else:
            rows.append([word])
            largest = word
    return [_runs(sorted(row, key=lambda word: word.left)) for row in rows]


def _runs(words: PrintedRow) -> PrintedRow:
    groups = [[words[0]]]
    for before, word in pairwise(words):
        gap = (word.left - before.right) / max(word.size, before.size)
        follows_marker = len(groups[-1]) == 1 and LIST_MARKER.fullmatch(before.text) and gap < 4
        if word.text == before.text and abs(word.left - before.left) < 0.2 * word.size:
            continue  # printed twice, to look bold
        if gap < NARROWEST_GUTTER or follows_marker:
            groups[-1].append(word)
        else:
            groups.append([word])
    return [join_runs(group) for group in groups]


def join_runs(runs: Sequence[TextRun]) -> TextRun:
    """Runs of one row as one, without the marks of footnotes."""
    main = max(runs, key=lambda run: len(run.text))
    pieces = [runs[0].text]
    for before, run in pairwise(runs):
        is_raised = run.size < 0.85 * before.size and before.baseline - run.baseline > run.size / 5
        space = " " if run.left - before.right > 0.1 * run.size or len(run.text) > 20 else ""
        pieces.append(raised_text(space + run.text, before.text) if is_raised else space + run.text)
    return replace(
        main,
        text="".join(pieces),
        left=runs[0].left,
        right=max(run.right for run in runs),
        is_bold=all(run.is_bold for run in runs),
    )


def find_columns(rows: Sequence[PrintedRow]) -> list[list[TextRun]]:
    """The lines between the gutters that all these rows share, each column from top to bottom."""
    lefts: list[float] = []
    right = float("-inf")
    for run in sorted((run for row in rows for run in row), key=lambda run: run.left):
        if run.left > right + run.size / 2:
            lefts.append(run.left)
        right = max(right, run.right)
    columns: list[list[TextRun]] = [[] for _ in lefts]
    for row in rows:
        for number, runs in groupby(row, lambda run: bisect_right(lefts, run.left)):
            columns[number - 1].append(join_runs(list(runs)))
    return columns
