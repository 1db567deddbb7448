"""Finds the layout of plain text and Markdown: headings, lists, tables, code and furniture."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from tlink.document.model import Block, BlockKind, Document, Event, Sentence, Time
from tlink.parser.blocks.furniture import find_furniture, find_line_numbers
from tlink.parser.blocks.markup import blank_out, find_markup, markup, merge_blocks
from tlink.parser.blocks.outline import Outline
from tlink.parser.blocks.tables import find_tables
from tlink.parser.lines import split_lines, with_plain_spaces

_FRONT_MATTER = re.compile(
    r"\ufeff?(---|\+\+\+)[ ]*\r?\n(?=[\w-]+[ ]?[:=])(?:.*\n){1,60}?\1[ ]*(?=\r?\n|\Z)"
)
_FENCE = re.compile(r"(?m)^[ \t]*+(```+|~~~(?!~))(?P<language>[\w {}=.+-]*+)(?=\r?$)")


def with_blocks(document: Document) -> Document:
    """The document with the blocks that it brings, and those found in the rest of its text."""
    given = [block for block in document.blocks if block.kind is not BlockKind.QUOTED_MESSAGE]
    found = list(_outside(find_blocks(document.text), given))
    # What the caller calls a word, an event or a time is no markup.
    parts: list[Sentence | Event | Time] = [*document.sentences, *document.events, *document.times]
    marks = [block for block in found if block.kind is BlockKind.MARKUP]
    others = [block for block in found if block.kind is not BlockKind.MARKUP]
    kept = _outside(marks, [markup(part.start, part.end) for part in parts])
    return replace(document, blocks=_in_order([*document.blocks, *others, *kept]))


def find_blocks(text: str) -> list[Block]:
    """The text's blocks in order, the outer first."""
    text = with_plain_spaces(text)
    blocks = list(_verbatim_blocks(text))
    rest = blank_out(text, blocks)
    blocks += [*find_markup(rest), *find_line_numbers(rest)]
    rest = blank_out(text, blocks)
    lines = split_lines(rest, margins=text)
    furniture = list(find_furniture(lines))
    if page_marks := [block for block in furniture if block.kind is BlockKind.MARKUP]:
        lines = split_lines(blank_out(rest, page_marks), margins=text)
    taken = {block.start for block in furniture}
    tables = list(find_tables([line for line in lines if line.start not in taken]))
    taken.update(block.start for block in tables)
    blocks += [*furniture, *tables, *Outline(text, lines, taken).blocks()]
    marks = merge_blocks(block for block in blocks if block.kind is BlockKind.MARKUP)
    return _in_order([*(block for block in blocks if block.kind is not BlockKind.MARKUP), *marks])


def _verbatim_blocks(text: str) -> Iterator[Block]:
    """Front matter and fenced code, in which nothing is markup but the fences."""
    if matter := _FRONT_MATTER.match(text):
        yield Block(BlockKind.FURNITURE, *matter.span())
        yield from (
            markup(*matter.span(1)),
            markup(text.rindex("\n", 0, matter.end()), matter.end()),
        )
    opening = None
    for fence in _FENCE.finditer(text, matter.end() if matter else 0):
        if opening is None or fence["language"].strip():  # a closing fence names no language
            opening = fence
        elif fence[0].strip().startswith(opening[1]):
            yield Block(BlockKind.CODE, opening.start(), fence.end())
            yield from (markup(*opening.span()), markup(*fence.span()))
            opening = None


def _outside(blocks: Iterable[Block], others: Sequence[Block]) -> Iterator[Block]:
    """The blocks that overlap none of the others."""
    covered = merge_blocks(others)
    ends = [block.end for block in covered]
    for block in blocks:
        index = bisect_right(ends, block.start)
        if index == len(covered) or covered[index].start >= block.end:
            yield block


def _in_order(blocks: Iterable[Block]) -> list[Block]:
    return sorted(blocks, key=lambda block: (block.start, -block.end))
