"""Lines and tables, laid out as text for a terminal or as HTML for a notebook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import islice
from typing import NamedTuple

MOST_SHOWN = 100
"""A notebook shows this many rows of a table, and this many parts of a result."""

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


class Table(NamedTuple):
    """A header, and rows of text, numbers and None."""

    header: Sequence[str]
    rows: Iterable[Sequence[object]]


Part = str | Table
"""One line of a result, or a table. An empty line sets parts apart."""


def printable(text: str) -> str:
    """Users' text on one line, with nothing in it that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def as_lines(parts: Iterable[Part]) -> Iterator[str]:
    """The parts as lines for a terminal."""
    for part in parts:
        yield from _aligned(part) if isinstance(part, Table) else [printable(part)]


def as_html(parts: Iterable[Part]) -> str:
    """The parts as a fragment of HTML, cut short if long. Users' text stays text."""
    remaining = iter(parts)
    shown = list(islice(remaining, MOST_SHOWN))
    if next(remaining, None) is not None:
        shown.append("... and more")
    html = (_html_table(part) if isinstance(part, Table) else _html_line(part) for part in shown)
    # The classes keep notebooks from setting the text between two dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(html)}</div>'


def _aligned(table: Table) -> Iterator[str]:
    """Text goes to the left of its column, and numbers to the right."""
    rows = list(table.rows)
    numeric = [any(_is_number(row[i]) for row in rows) for i in range(len(table.header))]
    lines = [list(map(_cell, row)) for row in (table.header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = zip(line, widths, numeric, strict=True)
        yield "  ".join(c.rjust(w) if right else c.ljust(w) for c, w, right in cells).rstrip()


def _html_line(line: str) -> str:
    return f'<div style="white-space: pre-wrap; min-height: 1em">{escape(printable(line))}</div>'


def _html_table(table: Table) -> str:
    rows = list(table.rows)
    body = "".join(_html_row("td", row) for row in rows[:MOST_SHOWN])
    rest = _html_line(f"... and {len(rows) - MOST_SHOWN:,} more rows") if rows[MOST_SHOWN:] else ""
    header = _html_row("th", table.header)
    return f"<table><thead>{header}</thead><tbody>{body}</tbody></table>{rest}"


def _html_row(tag: str, values: Sequence[object]) -> str:
    cells = (
        f'<{tag} style="text-align: {"right" if _is_number(value) else "left"}">'
        f"{escape(_cell(value))}</{tag}>"
        for value in values
    )
    return f"<tr>{''.join(cells)}</tr>"


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def _cell(value: object) -> str:
    if value is None:
        return "-"
    return f"{value:.3f}" if isinstance(value, float) else printable(str(value))
