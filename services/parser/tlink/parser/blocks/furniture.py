"""Finds what stands on a page but tells nothing: page numbers, heads, stamps and signatures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from tlink.document.model import Block, BlockKind
from tlink.english.stamps import DATE
from tlink.parser.blocks.markup import markup
from tlink.parser.lines import Line

_PAGE_NUMBER = re.compile(
    r"""(?ix)[-–][ ]{0,3}(?:\d{1,4}|[ivx]{1,5})[ ]{0,3}[-–] | <page>\s*\d*
    | [<\[]?page[ ]+\d{1,4}(?:[ ](?:of|/)[ ]\d{1,4})?[>\]]?"""
)
_PAGE_OF = re.compile(r"(?:^|\s)Page:?[ ]\d+[ ]of[ ]\d+\b|^Case:?[ ]\d.*\bPage(?:ID)?\b")
_STAMP_WORD = r"(?:E-?|ELECTRONICALLY[ ]|DATE[ ])?(?:FILED|RECEIVED|ENTERED|LODGED|DOCKETED)"
_STAMP = re.compile(
    rf"""(?x){_STAMP_WORD}:?(?:\s+{DATE}[^a-z]*)? | (?:E-|Electronically[ ])?Filed:?\s+{DATE}
    | .{{0,80}}\s\s{_STAMP_WORD} | (?:By:?\s*)?/s/.* | By:\s*_*
    | Sent[ ]from[ ]my[ ][\w ]{{1,30}}"""
)
_SIGN_OFF = re.compile(
    r"""(?ix)(?:(?:best|kind|warm)[ ])?regards[,.]? | sincerely(?:[ ]yours)?,?
    | (?:very[ ]truly[ ])?yours(?:[ ](?:sincerely|faithfully|truly))?, | --
    | respectfully(?:[ ]submitted)?, | (?:many[ ])?thanks, | best(?:[ ]wishes)?, | cheers,"""
)
_LOWER_CASE_WORD = re.compile(r"(?<!\S)(?!and\b|for\b|fax\b|the\b)[a-z]{3,}(?!\S)")
_DATE_LINE = re.compile(rf"{DATE}[^a-z]*")
_LINE_NUMBER = re.compile(r"(?m)^[ \f]*+(?P<number>\d\d?)(?:[ ]++|(?=\r?$))(?P<next>.?)")
_LONGEST = 160
_SIGNATURE_LINES = 8


def find_furniture(lines: Sequence[Line]) -> Iterator[Block]:
    """Furniture, a line at a time. What marks a page's edge is markup too, and so has no words:
    it falls wherever the page ended, often inside a sentence.
    """
    page_marks = {index for index, line in enumerate(lines) if _is_page_mark(line)}
    page_marks |= _bare_page_numbers(lines)
    page_marks |= _running_heads(lines, page_marks)
    others: set[int] = set()
    for index, line in enumerate(lines):
        if len(line.text) > _LONGEST:
            continue
        if _STAMP.fullmatch(line.text) and not (index and lines[index - 1].is_unfinished):
            others.update(_stamp_lines(lines, index))
        elif "/s/" in line.text[:12]:
            others.add(index)
        elif _SIGN_OFF.fullmatch(line.text):
            others.update(_signature_lines(lines, index))
    for index in sorted(page_marks | others):
        yield Block(BlockKind.FURNITURE, lines[index].start, lines[index].end)
        if index in page_marks:
            yield markup(lines[index].start, lines[index].end)


def find_line_numbers(text: str) -> Iterator[Block]:
    """The numbers down the margin of a pleading or a transcript, as markup."""
    numbered = enumerate(_LINE_NUMBER.finditer(text))
    for _, group in groupby(numbered, lambda place: int(place[1]["number"]) - place[0]):
        run = [match for _, match in group]
        # A numbered list or a table has no lines that start inside a sentence.
        if len(run) >= 5 and sum(match["next"].islower() for match in run) >= len(run) / 4:
            yield from (markup(*match.span("number")) for match in run)


def _bare_page_numbers(lines: Sequence[Line]) -> set[int]:
    """Numbers alone on a line, if they are set in from the margin or count up from page to page."""
    numbers = [
        (index, int(line.text))
        for index, line in enumerate(lines)
        if len(line.text) <= 3 and line.text.isdecimal() and (line.blanks_before or line.indent)
    ]
    found = {index for index, _ in numbers if lines[index].indent >= 4}
    for (index, number), (next_index, next_number) in pairwise(numbers):
        if next_number == number + 1 and next_index > index + 3:
            found.update((index, next_index))
    return found


def _is_page_mark(line: Line) -> bool:
    if len(line.text) > _LONGEST:
        return False
    if _PAGE_NUMBER.fullmatch(line.text):
        return True
    return "Page" in line.text and bool(_PAGE_OF.search(line.text)) and not line.has_final_stop


def _running_heads(lines: Sequence[Line], page_marks: set[int]) -> set[int]:
    """Lines that stand word for word beside many of the page numbers."""
    places = defaultdict(set)
    for mark in page_marks:
        for index in {mark - 1, mark + 1} - page_marks:
            if 0 <= index < len(lines) and len(lines[index].text) <= _LONGEST:
                places[" ".join(lines[index].text.split())].add(index)
    needed = max(2, len(page_marks) // 3)
    return {index for some in places.values() if len(some) >= needed for index in some}


def _stamp_lines(lines: Sequence[Line], first: int) -> range:
    """A stamp's date often stands a line or two under its word."""
    if lines[first].text.isupper():
        for index in range(first + 1, min(first + 4, len(lines))):
            if len(lines[index].text) > 60 or lines[index].has_final_stop:
                break
            if _DATE_LINE.fullmatch(lines[index].text):
                return range(first, index + 1)
    return range(first, first + 1)


def _signature_lines(lines: Sequence[Line], first: int) -> range:
    """A sign-off with the name, title and address under it."""
    end = first + 1
    for line in lines[first + 1 : first + 1 + _SIGNATURE_LINES]:
        is_apart = line.blanks_before and end > first + 1
        is_prose = len(line.text) > 70 or _LOWER_CASE_WORD.search(line.text)
        if is_apart or is_prose or _DATE_LINE.match(line.text):
            break
        end += 1
    return range(first, end)
