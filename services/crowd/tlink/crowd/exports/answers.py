"""From an answer cell to labels. A span's label is `text__start__end`, or `...__end__Type`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import orjson

from tlink.formats.tables.cells import json_cell, unguarded

NONE = "none"
SEPARATORS = "|;,\n"
"""What people put between several labels in one cell."""

_SPAN = re.compile(r"(.*?)__(\d{1,9})__(\d{1,9})((?:__.+)?)", re.DOTALL)
_JSON_SPAN = r'"[^"\\\x00-\x1f]*__\d+__\d+"'
_PLAIN_SPANS = re.compile(rf"\[{_JSON_SPAN}(?:, ?{_JSON_SPAN})*\]")
_QUOTED = re.compile(r'["“”]([^"“”]*)["“”]')
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_MAX_DEPTH = 12


class QuotedSpan(NamedTuple):
    """A span as a platform's answer gives it: its words, its offsets and perhaps a type."""

    text: str
    start: int
    end: int
    suffix: str = ""

    @property
    def label(self) -> str:
        return f"{self.text.lower()}__{self.start}__{self.end}{self.suffix}"

    def fits(self, text: str) -> bool:
        return text[self.start : self.end].lower().split() == self.text.lower().split()


def parse_span(label: str) -> QuotedSpan | None:
    """The span that a label names, or None if it is another sort of label."""
    match = _SPAN.fullmatch(label) if "__" in label and len(label) < 2000 else None
    return QuotedSpan(match[1], int(match[2]), int(match[3]), match[4]) if match else None


def split_answer(cell: str, separator: str = "") -> tuple[str, ...]:
    """The cell's labels, each once. It holds JSON, or labels with the pattern between them."""
    cell = unguarded(cell.strip())
    if _PLAIN_SPANS.fullmatch(cell):  # most cells of a span task
        return tuple(dict.fromkeys(map(str.strip, orjson.loads(cell.lower()))))
    parts = _json_labels(cell) if cell[:1] in ("[", "{") else None
    if parts is None:
        parts = re.split(separator, cell) if separator else [cell]
        parts = [part.replace("\\,", ",") for part in parts]
    labels = (span.label if (span := parse_span(part)) else part for part in map(str.strip, parts))
    return tuple(dict.fromkeys(filter(None, labels)))


def _json_labels(cell: str) -> list[str] | None:
    # Toloka writes a list of objects with no brackets, and escapes the commas inside them.
    for text in (cell, "[" + cell.replace("\\,", ",") + "]"):
        try:
            return list(labels_in(orjson.loads(text)))
        except orjson.JSONDecodeError:
            continue
    if cell[0] != "[" or cell[-1] != "]":
        return None
    # Lists that were edited by hand, or written by Python.
    return _QUOTED.findall(cell) or re.findall(r"[\[,]\s*'([^']*)'", cell) or None


def labels_in(value: Any, depth: int = 0) -> Iterator[str]:
    """The labels in a JSON answer: its strings, its ticked boxes and its spans."""
    if isinstance(value, list) and depth < _MAX_DEPTH:
        for item in value:
            if isinstance(item, str):
                yield item
            else:
                yield from labels_in(item, depth + 1)
    elif isinstance(value, dict) and depth < _MAX_DEPTH:
        start, end = (value.get(side, value.get(f"{side}Offset")) for side in ("start", "end"))
        if type(start) is int and type(end) is int:
            span = QuotedSpan(json_cell(value.get("text")), start, end).label
            kinds = labels_in([value.get(key) for key in ("labels", "label", "choices")], depth + 1)
            yield from [f"{span}__{kind}" for kind in kinds] or [span]
            return
        if isinstance(paths := value.get("taxonomy"), list):  # Label Studio's, from root to leaf
            yield from (" > ".join(labels_in(path, depth + 1)) for path in paths)
            return
        for key, item in value.items():
            if isinstance(item, bool):
                yield from [key] if item else []
            else:
                yield from labels_in(item, depth + 1)
    elif value is not None:
        yield json_cell(value)


def has_astral(text: str) -> bool:
    """Whether offsets in UTF-16 units, which browsers give, can differ from code points."""
    return not text.isascii() and bool(_ASTRAL.search(text))


def in_code_points(span: QuotedSpan, text: str) -> QuotedSpan | None:
    """The span with offsets that fit the text, if they do as they are or as UTF-16 units."""
    if span.fits(text):
        return span
    units = text.encode("utf-16-le")
    start, end = (len(units[: 2 * at].decode("utf-16-le", "ignore")) for at in span[1:3])
    moved = span._replace(start=start, end=end)
    return moved if moved.fits(text) else None
