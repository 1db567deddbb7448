"""Builds a text and its blocks from a reader's paragraphs, headings, items and rows."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from tlink.document.model import Block, BlockKind
from tlink.formats.documents.extract import Extract

_CELL_SEPARATOR = " | "
_FOOTNOTE_MARK = re.compile(r"\s*(?:\[[\w ]{1,20}\]|\(?\d{1,3}\)?|[*†‡]+|[,\s])+")
_TAKES_EXPONENT = re.compile(r"(?<![\w.,])(?:\d{1,3}|[a-z]{1,2})\Z")
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph, or a block of this kind. A table's row has `cells`."""

    text: str
    kind: BlockKind | None = None
    depth: int = 0
    cells: tuple[str, ...] = ()


def row_passage(cells: Iterable[str]) -> Passage:
    """A table's row on one line, so that a date stays with what happened on it."""
    filled = tuple(filter(None, map(str.strip, cells)))
    return Passage(_CELL_SEPARATOR.join(filled), BlockKind.TABLE_ROW, cells=filled)


def table_row(cells: Sequence[Sequence[Passage]]) -> list[Passage]:
    """A row of cells that hold paragraphs. A table that only frames the text gives its passages."""
    if len(cells) < 2 or any(passage.cells for cell in cells for passage in cell):
        return [passage for cell in cells for passage in cell]
    return [
        row_passage("\n".join(passage.text for passage in cell if passage.text) for cell in cells)
    ]


def raised_text(text: str, before: str) -> str:
    """What to write for raised type. A footnote's mark goes, or "in 2019" would become "20194"."""
    if len(text) > 40 or not _FOOTNOTE_MARK.fullmatch(text):
        return text
    if text.isdecimal() and _TAKES_EXPONENT.search(before[-8:]):
        return text.translate(_RAISED_DIGITS)
    return " " if text[-1].isspace() else ""


class Composer:
    """Takes passages in reading order."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self._blocks: list[Block] = []
        self._open_items: list[int] = []
        self._pages: list[int] = []
        self._pages_waiting = 0

    def start_page(self) -> None:
        self._pages_waiting += 1

    def add(self, passage: Passage, separator: str = "\n\n") -> None:
        if not passage.text.strip():
            return
        start = self._length + len(separator) if self._pieces else 0
        self._pieces += [separator if self._pieces else "", passage.text]
        self._length = start + len(passage.text)
        self._pages += [start] * self._pages_waiting
        self._pages_waiting = 0
        self._nest(passage)
        if passage.kind:
            self._blocks.append(Block(passage.kind, start, self._length, passage.depth))
        if passage.kind is BlockKind.FURNITURE:  # a running head's date dates nothing on the page
            self._blocks.append(Block(BlockKind.MARKUP, start, self._length))
        for cell in passage.cells:
            self._blocks.append(Block(BlockKind.TABLE_CELL, start, start + len(cell)))
            start += len(cell) + len(_CELL_SEPARATOR)

    def _nest(self, passage: Passage) -> None:
        """Stretch the open list items over a sub-item."""
        if passage.kind is not BlockKind.LIST_ITEM:
            self._open_items = []
            return
        self._open_items = [i for i in self._open_items if self._blocks[i].depth < passage.depth]
        for index in self._open_items:
            self._blocks[index] = replace(self._blocks[index], end=self._length)
        self._open_items.append(len(self._blocks))

    def extract(self) -> Extract:
        pages = self._pages + [self._length] * self._pages_waiting
        return Extract("".join(self._pieces), pages=pages, blocks=self._blocks)


def compose(passages: Iterable[Passage]) -> Extract:
    """The text and blocks that these passages make."""
    composer = Composer()
    for passage in passages:
        composer.add(passage)
    return composer.extract()
