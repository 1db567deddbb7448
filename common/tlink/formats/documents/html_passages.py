"""Reads a tree of HTML as a browser shows it: paragraphs, headings, list items and rows."""

import re
from dataclasses import dataclass
from itertools import chain

from tlink.document.model import BlockKind
from tlink.formats.documents.composing import Passage, raised_text, row_passage
from tlink.formats.xml import Element

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCK_TAGS = frozenset(
    """address article aside blockquote body caption center dd details div dl dt fieldset
    figcaption figure footer form header hr li main nav ol p pre section summary table tbody td
    tfoot th thead tr ul""".split()
).union(HEADING_TAGS)
_UNSHOWN_TAGS = frozenset(
    "button del head iframe noscript rt script select style svg template textarea title".split()
)
_HIDING_STYLE = re.compile(r"(?i)display\s*:\s*none")
_WHITE_SPACE = re.compile(r"[^\S\xa0]+")
_LONGEST_ROW = 2000


@dataclass(frozen=True, slots=True)
class PagePassage:
    """A passage, the element that holds it, and the share of its characters that are in links."""

    passage: Passage
    element: Element
    link_share: float


def read_passages(root: Element) -> list[PagePassage]:
    """The passages under an element, in reading order."""
    reader = _Reader()
    reader.read_block(root, Passage(""))
    return reader.passages


class _Reader:
    def __init__(self) -> None:
        self.passages: list[PagePassage] = []
        self._pieces: list[str] = []
        self._linked = 0
        self._list_depth = 0

    def read_block(self, element: Element, outer: Passage) -> None:
        """`outer` gives its kind to paragraphs inside it, as a list item does."""
        if element.tag == "tr" and _is_data_row(element):
            self._read_row(element)
            return
        style = outer
        if element.tag in HEADING_TAGS:
            style = Passage("", BlockKind.HEADING, int(element.tag[1]))
        elif element.tag == "dt":
            style = Passage("", BlockKind.HEADING, len(HEADING_TAGS) + 1)
        elif element.tag == "li":
            style = Passage("", BlockKind.LIST_ITEM, self._list_depth + 1)
        self._list_depth += element.tag == "li"
        first = len(self.passages)
        self._read_content(element, element, style)
        self._flush(element, style)
        self._list_depth -= element.tag == "li"
        if element.tag == "li":
            self._join_item(first, style)

    def _read_content(self, element: Element, block: Element, style: Passage) -> None:
        self._add(element.text, block)
        for child in element:
            if child.tag in _UNSHOWN_TAGS or _HIDING_STYLE.search(child.get("style", "")):
                pass
            elif child.tag in _BLOCK_TAGS:
                self._flush(block, style)
                self.read_block(child, style)
            elif child.tag == "br":
                self._pieces.append("\n")
            elif child.tag == "sup":
                self._add(raised_text(child.text_content(), "".join(self._pieces[-2:])), block)
            else:
                if _is_next_field(child):
                    self._pieces.append(" · ")
                self._read_content(child, block, style)
                self._linked += len(child.text_content()) if child.get("href") else 0
            self._add(child.tail, block)

    def _add(self, text: str | None, block: Element) -> None:
        if text:
            self._pieces.append(text if block.tag == "pre" else _WHITE_SPACE.sub(" ", text))

    def _flush(self, element: Element, style: Passage) -> None:
        text, linked = "".join(self._pieces), self._linked
        self._pieces, self._linked = [], 0
        if element.tag != "pre":
            text = "\n".join(re.sub("  +", " ", line).strip() for line in text.split("\n"))
        if text := text.strip():
            is_code = element.tag == "pre" and element.find("code") is not None
            passage = Passage(text, BlockKind.CODE if is_code else style.kind, style.depth)
            self.passages.append(PagePassage(passage, element, linked / len(text)))

    def _join_item(self, first: int, style: Passage) -> None:
        """An item's own paragraphs are one item, which keeps a date with the text under it."""
        end = first
        while end < len(self.passages) and _same_style(self.passages[end].passage, style):
            end += 1
        if end > first + 1:
            parts = self.passages[first:end]
            joined = Passage("\n".join(p.passage.text for p in parts), style.kind, style.depth)
            self.passages[first:end] = [PagePassage(joined, parts[0].element, _link_share(parts))]

    def _read_row(self, element: Element) -> None:
        cells = [read_passages(cell) for cell in element.iterchildren("td", "th")]
        passage = row_passage("\n".join(part.passage.text for part in cell) for cell in cells)
        if passage.text:
            self.passages.append(PagePassage(passage, element, _link_share([*chain(*cells)])))


def _same_style(passage: Passage, style: Passage) -> bool:
    return (passage.kind, passage.depth) == (style.kind, style.depth)


def _link_share(parts: list[PagePassage]) -> float:
    linked = sum(part.link_share * len(part.passage.text) for part in parts)
    return linked / sum(len(part.passage.text) for part in parts)


def _is_data_row(element: Element) -> bool:
    """Old pages and e-mail use tables to lay out the whole page."""
    cells = list(element.iterchildren("td", "th"))
    if len(cells) < 2 or len(cells) < len(element):
        return False
    if next(element.iterdescendants("table", *HEADING_TAGS), None) is not None:
        return False
    return len(" ".join(element.text_content().split())) <= _LONGEST_ROW


def _is_next_field(element: Element) -> bool:
    """Whether only a style sheet parts this element from the last, as in a row of a byline."""
    previous, parent = element.getprevious(), element.getparent()
    if previous is None or previous.tail or element.get("style") or (parent.text or "").strip():
        return False
    if not {previous.tag, element.tag} <= {"a", "span", "time"}:
        return False
    before, after = previous.text_content(), element.text_content()
    if min(len(before), len(after)) < 3 or not (before[-1].isalnum() and after[0].isalnum()):
        return False
    return not (before[-1] + after[0]).islower() or before[-1].isdigit() != after[0].isdigit()
