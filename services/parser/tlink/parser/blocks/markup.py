"""Finds the characters that are not words of the text: Markdown's marks, tags, footnote marks."""

import re
from collections.abc import Iterable, Iterator

from tlink.document.model import Block, BlockKind

_TAG_NAMES = """a|b|blockquote|br|c|caption|center|code|del|details|div|em|font|h[1-6]|hr|i|img|kbd
    |li|ol|p|pre|s|small|span|strong|sub|summary|sup|table|tbody|td|th|thead|tr|u|ul"""
_ADDRESS = r"\((?:[^\s()]|\([^\s()]{0,200}\)){0,2000}+(?:[ ]\"[^\"\n]{0,200}\")?\)"
# In each pattern, the markup is all of the match but the group "words".
_PATTERNS = {
    "<": re.compile(
        rf"""(?x)<!--(?:(?!<!--)[\s\S])*?--> | <https?://[^\s<>]*+>
        | </?(?i:{_TAG_NAMES})(?:\s+[\w-]+=[^<>]{{0,2000}}+)?[ ]?/?>"""
    ),
    "![": re.compile(rf"!\[[^\[\]]{{0,500}}+\]{_ADDRESS}"),
    "]": re.compile(
        rf"""(?mx)\[(?P<words>[^\[\]]{{0,500}}+)\](?:{_ADDRESS}|\[[\w -]{{0,40}}\](?<![0-9]\]))
        | \[\^\w{{1,20}}\]:? | (?<=[^\s\[])\[\d{{1,3}}\](?<!^\[\d\])
        | ^[ ]{{0,3}}\[[^\[\]\n]{{1,80}}\]:[ ]+https?://\S+"""
    ),
    "`": re.compile(r"(?<!`)(```|`)(?P<words>[^`\n]{1,500}+)(?<!\s)\1(?!`)"),
    "*": re.compile(r"(?<![\w*])(\*{1,3})(?P<words>[^\s*][^*]{0,500}+)(?<!\n)\1(?![\w*])"),
    "_": re.compile(r"(?<![\w/])(_{1,2})(?P<words>[^\s_][^_\n]{0,500}+)(?<!\s)\1(?!\w)"),
    "\x1b": re.compile(r"\x1b\[[\d;]{0,30}[A-Za-z]"),  # a terminal's colours
    ">": re.compile(r"(?m)^[ \t]*+(?:>[ ]?)+(?![=\d])"),
    # A footnote's number that has lost its raised type: "from the shop.4  Based on".
    ".": re.compile(
        r"""(?x)[.,](?:(?<=[a-z]{4}.)|(?<=[)"”].)|(?<=[ ](?:19|20)\d\d\.)(?=\d\d?[ ][ ]))
        ["”]?(?P<mark>\d\d?)(?=\s+[A-Za-z("“]|\Z)"""
    ),
}
_RULE = re.compile(r"(?m)^[ \t]*+(?:[-=_*~][ \t]*+){3,}+(?=\r?$)")


def find_markup(text: str) -> Iterator[Block]:
    """Markup in any order. It may overlap."""
    for needed, pattern in _PATTERNS.items():
        for match in pattern.finditer(text) if needed in text else ():
            groups = match.groupdict()
            if groups.get("mark"):
                yield markup(*match.span("mark"))
            elif groups.get("words"):
                yield markup(match.start(), match.start("words"))
                yield markup(match.end("words"), match.end())
            else:
                yield markup(*match.span())
    yield from (markup(*match.span()) for match in _RULE.finditer(text))


def markup(start: int, end: int) -> Block:
    """A block of markup over this span."""
    return Block(BlockKind.MARKUP, start, end)


def merge_blocks(blocks: Iterable[Block]) -> list[Block]:
    """The blocks in order, with those that touch or overlap made one."""
    merged: list[Block] = []
    for block in sorted(blocks, key=lambda block: block.start):
        if merged and block.start <= merged[-1].end:
            merged[-1] = Block(block.kind, merged[-1].start, max(merged[-1].end, block.end))
        elif block.start < block.end:
            merged.append(block)
    return merged


def blank_out(text: str, blocks: Iterable[Block]) -> str:
    """The text with spaces in place of these blocks. Offsets and line breaks stay as they are."""
    pieces, position = [], 0
    for block in merge_blocks(blocks):
        pieces += [text[position : block.start], re.sub(r"\S", " ", text[block.start : block.end])]
        position = block.end
    return "".join([*pieces, text[position:]])
