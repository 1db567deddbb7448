"""Finds a text's headings and list items."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from tlink.document.model import Block, BlockKind
from tlink.english.stamps import CLOCK_LINE, DATE_LINE, LEADING_STAMP
from tlink.parser.blocks.markup import markup
from tlink.parser.lines import Line, find_wrapped

_HASHES = re.compile(r"(#{1,6})[ \t]+(?=\S)")
_UNDERLINE = re.compile(r"[ \t*_]*+\r?\n[ \t]*+(?P<mark>[=~-])(?P=mark){2,}+[ \t]*+(?:\r?\n|\Z)")
_BULLET = re.compile(r"(?:[-*+•·▪◦●■–\uf0b7]\s+|•)(?:\[[ xX]\]\s+)?(?=\S)")
_NUMBER = re.compile(r"(?:\d{1,3}(?:\.\d\d?)*\.|\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})\))\s+(?=\S)")
_SECTION_NUMBER = re.compile(r"(?:[IVX]{1,5}|[A-Z]|\d\d?(?:\.\d\d?)*)\.\s+")
_FIELD = re.compile(r"[\w -]{1,20}:\s+\S")
_ACCENTS = "\u0300-\u036f"  # as separate characters, the way that macOS stores them
_LONG_WORD = re.compile(
    rf"(?<![\w'’{_ACCENTS}-])(?!(?:from|with|into|over|after)\b)(?:[^\W\d_][{_ACCENTS}]*){{4,}}"
)
_LONGEST_HEADING = 100


class _Style(Enum):
    """How a heading without hashes or an underline shows that it is one."""

    FIRST_LINE = auto()
    CAPITALS = auto()
    TITLE = auto()
    DATE = auto()
    CLOCK = auto()


@dataclass(slots=True)
class _OpenItem:
    start: int
    end: int
    indent: int
    is_log_line: bool


class Outline:
    """Reads lines in order, and keeps track of the headings and items that are still open.

    `lines` have their markup blanked out, and `text` is the original. A line that starts at an
    offset in `taken` is already part of a table or of the furniture.
    """

    def __init__(self, text: str, lines: Sequence[Line], taken: set[int]) -> None:
        self._text, self._lines, self._taken = text, lines, taken
        self._wrapped = [*find_wrapped(lines), False]
        self._blocks: list[Block] = []
        self._items: list[_OpenItem] = []
        self._marked_depth = 0
        self._styles: list[_Style] = []
        self._last_heading = -2

    def blocks(self) -> list[Block]:
        for index, line in enumerate(self._lines):
            if line.start in self._taken or self._marked_heading(index):
                self._close_items(indent=0)
                self._wrapped[index + 1] = False
            elif not self._plain_heading(index) and not self._item(index):
                self._prose(index)
        self._close_items(indent=0)
        return self._blocks

    def _marked_heading(self, index: int) -> bool:
        line = self._lines[index]
        if line.indent < 4 and (hashes := _HASHES.match(line.text)):
            self._marked_depth = len(hashes[1])
            self._blocks.append(markup(line.start, line.start + hashes.end()))
            if (bare := line.text.rstrip("#")).endswith(" "):
                self._blocks.append(markup(line.start + len(bare), line.end))
        elif (
            (underline := _UNDERLINE.match(self._text, line.end))
            and len(line.text) <= _LONGEST_HEADING
            and not (self._wrapped[index] or line.has_final_stop or _BULLET.match(line.text))
        ):
            self._marked_depth = "=-~".index(underline["mark"]) + 1
        else:
            return False
        self._styles.clear()
        self._add_heading(index)
        return True

    def _plain_heading(self, index: int) -> bool:
        style = self._style(index)
        if style is None:
            return False
        # As in reStructuredText, a style that is new here opens a deeper level. A day is never
        # part of a clock time, though.
        for closed in (style, _Style.CLOCK):
            if closed in self._styles:
                del self._styles[self._styles.index(closed) :]
        self._styles.append(style)
        self._close_items(indent=0)
        self._add_heading(index)
        self._wrapped[index + 1] = False
        return True

    def _add_heading(self, index: int) -> None:
        line, depth = self._lines[index], self._marked_depth + len(self._styles)
        self._blocks.append(Block(BlockKind.HEADING, line.start, line.end, depth))
        self._last_heading = index

    def _style(self, index: int) -> _Style | None:
        line = self._lines[index]
        if len(line.text) > _LONGEST_HEADING or index + 1 == len(self._lines):
            return None
        above, below = self._lines[index - 1], self._lines[index + 1]
        if self._wrapped[index] and (above.is_unfinished or not self._is_stamp_line(line)):
            return None
        if self._is_stamp_line(line):
            if self._wrapped[index] and self._wrapped[index + 1]:
                return None
            return _Style.CLOCK if CLOCK_LINE.fullmatch(line.text) else _Style.DATE
        under_heading = self._last_heading == index - 1
        follows_stamp = under_heading and self._is_stamp_line(above)
        in_item = self._items and (not line.blanks_before or line.indent > self._items[0].indent)
        if self._wrapped[index + 1] or follows_stamp or in_item:
            return None
        return self._title_style(index, bool(line.blanks_before and below.blanks_before))

    @staticmethod
    def _is_stamp_line(line: Line) -> bool:
        return bool(CLOCK_LINE.fullmatch(line.text) or DATE_LINE.fullmatch(line.text))

    def _title_style(self, index: int, stands_alone: bool) -> _Style | None:
        line, below = self._lines[index], self._lines[index + 1]
        number = _SECTION_NUMBER.match(line.text)
        title = line.text[number.end() :] if number else line.text
        words = len(title.split())
        if (
            not (title[0].isupper() or title[0].isdigit())
            or title[-1] in ",;!?"
            or (title[-1] == "." and not title.isupper())
            or words > 14
            or not any(map(str.isalpha, title))
            or (number and line.text[0].isdigit() and _NUMBER.match(below.text))
        ):
            return None
        if LEADING_STAMP.match(line.text) or _FIELD.match(title):  # "1970-85: Early life"
            heads_paragraph = stands_alone and len(below.text) > 2 * _LONGEST_HEADING
            return _Style.TITLE if heads_paragraph and not LEADING_STAMP.match(below.text) else None
        if title.isupper() and sum(map(str.isalpha, title)) >= 4:
            return _Style.CAPITALS
        long_words = _LONG_WORD.findall(title)
        in_title_case = bool(long_words) and all(word[0].isupper() for word in long_words)
        leads_on = len(below.text) > len(line.text) or self._is_stamp_line(below)
        is_bold = self._text.startswith("**", line.end)
        if index == 0 and (stands_alone or (in_title_case and leads_on)) and title[-1] != ":":
            return _Style.FIRST_LINE
        is_short = words <= (3 if title[-1] == ":" else 6) and not (number and title[-1] == ":")
        if (
            (is_bold and line.blanks_before)
            or (in_title_case and (stands_alone or (leads_on and is_short)))
            or (is_short and stands_alone and leads_on and not number)
        ):
            return _Style.TITLE
        return None

    def _item(self, index: int) -> bool:
        line, above = self._lines[index], self._lines[index - 1]
        marker = _BULLET.match(line.text)
        is_log_line = not marker and bool(LEADING_STAMP.match(line.text))
        if not marker and not is_log_line:
            marker = _NUMBER.match(line.text)
            may_end = above.has_final_stop or above.text.endswith((";", "; and", "; or"))
            in_list = self._items and not above.is_unfinished and line.text[0].isdigit()
            if not marker or (self._wrapped[index] and not (may_end or in_list)):
                return False
        if is_log_line and self._wrapped[index]:
            is_certain = self._items or above.has_final_stop or ":" in line.text[:24]
            if above.is_unfinished or not is_certain:
                return False
        # Bullets right under a log's line belong to it, even when they are not indented.
        under_log_line = self._items and self._items[0].is_log_line and not line.blanks_before
        indent = line.indent + 1 if marker and under_log_line else line.indent
        self._close_items(indent)
        self._items.append(_OpenItem(line.start, line.end, indent, is_log_line))
        if marker:
            self._blocks.append(markup(line.start, line.start + marker.end()))
        return True

    def _prose(self, index: int) -> None:
        line = self._lines[index]
        if line.blanks_before and not self._wrapped[index]:
            self._close_items(line.indent)
        elif not self._wrapped[index] and self._lines[index - 1].width > 200:
            self._close_items(line.indent)  # a text that has a line for each paragraph
        if self._items:
            self._items[-1].end = line.end

    def _close_items(self, indent: int) -> None:
        """Close the items that are indented this far or further. An item holds its sub-items."""
        while self._items and self._items[-1].indent >= indent:
            item = self._items.pop()
            depth = len(self._items) + 1
            self._blocks.append(Block(BlockKind.LIST_ITEM, item.start, item.end, depth))
            if self._items:
                self._items[-1].end = item.end
