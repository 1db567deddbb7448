"""Split a document into sentences as a reader would."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tlink.document import Document, Event, Sentence, Time
from tlink.document.model import Block, BlockKind
from tlink.document.spans import words_of
from tlink.english.stamps import LEADING_STAMP
from tlink.parser.blocks.markup import blank_out
from tlink.parser.lines import SENTENCE_OPENERS, find_wrapped, split_lines, with_plain_spaces
from tlink.parser.words import LEADING_ABBREVIATIONS, split_words

MAX_SENTENCE_WORDS = 160
"""Longer runs are cut at a clause boundary: parsing costs the square of the length."""

_STOP = re.compile(r"""[.!?…][.!?…]*(?P<closers>(?:["'”’)\]]|[ ]''|[ ][”’)](?!\w))*)""")
_FIELD = re.compile(r"[A-Z][\w-]{1,14}:\s")
_HEADER = re.compile(r"(?i:from|to|cc|bcc|sent|date|subject|published|updated):\s")
_DATED_ROW = re.compile(  # 4 June 2018, June 4, 2018-06-04, 4/6/18 or 1999, and then a capital
    r"\s*(?:\d\d? [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8}\.? \d\d?|\d{4}|\d\d?/\d)[\d\s,./:|–-]+[A-Z]"
)
_DATELINE = re.compile(
    r"""(?m)^[ \t\ufeff]*(?:
        [A-Z][\w.,'’/ -]{1,60}\([A-Z][\w -]{1,24}\)[ ]*(?:--?|[–—_:])    # Rome, May 2 (AP) -
      | [A-Z][A-Za-z ]{2,24},[ ](?:\d\d?[ ])?(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)
        [a-z.]{0,6}(?:[ ]\d\d?)?(?:,?[ ]\d{4})?[ ]*(?:--|[–—]|[-:][ ])              # Rome, May 2 -
      | [A-Z]{3}[A-Z.'’/ -]{0,30}(?:,[ ][\w. ]{2,20}){0,3}(?:--|[–—]|[ ][-_][ ])   # ROME, Italy -
    )""",
    re.VERBOSE,
)
_CLAUSE_BREAKS = ({";", ":", "--", "—"}, {","}, {"and", "but", "then", "so"})
_SHORT_BRACKETS = re.compile(r"\([^()]{1,60}\)")


def split_sentences(document: Document) -> list[Sentence]:
    """The document's sentences, split into words that respect its blocks, events and times.

    `tlink.parser.blocks.with_blocks` finds the blocks of a document that has none yet.
    """
    text = with_plain_spaces(readable_text(document))
    edges = {edge for block in document.blocks for edge in (block.start, block.end)}
    whole = split_words(text, edges | _mention_edges(document))
    firsts = {*_after_stops(text, whole), *_after_lines(text, document.text, whole)}
    firsts.update(bisect_left(whole.starts, match.end()) for match in _DATELINE.finditer(text))
    return _cut(document, whole, firsts)


def readable_text(document: Document) -> str:
    """The document's text with spaces in place of its markup."""
    marks = [block for block in document.blocks if block.kind is BlockKind.MARKUP]
    return blank_out(document.text, marks)


def fit_sentences(document: Document, found: list[list[tuple[int, int]]]) -> list[Sentence]:
    """Another splitter's word offsets, made to respect the document's mentions and the limit."""
    edges = sorted(_mention_edges(document))
    spans = [
        span
        for words in found
        for start, end in words
        for span in pairwise(
            [start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end]
        )
        if document.text[span[0] : span[1]].strip()
    ]
    words = [document.text[start:end] for start, end in spans]
    whole = Sentence(words, [start for start, _ in spans], [end for _, end in spans])
    return _cut(document, whole, {bisect_left(whole.starts, some[0][0]) for some in found})


def _mentions(document: Document) -> list[Event | Time]:
    return [*document.events, *document.times]


def _mention_edges(document: Document) -> set[int]:
    return {edge for m in _mentions(document) for edge in (m.start, m.end)}


def _cut(document: Document, whole: Sentence, firsts: set[int]) -> list[Sentence]:
    """Start a sentence at these words and at blocks' edges, unless that would cut a mention."""
    firsts = _fitted_to_blocks(document, whole, firsts)
    inside = {word for m in _mentions(document) for word in words_of(whole, m)[1:]}
    return [
        Sentence(whole.words[first:last], whole.starts[first:last], whole.ends[first:last])
        for run in pairwise(sorted({0, len(whole.words), *(firsts - inside)}))
        for first, last in _bounded(whole.words, *run, inside)
    ]


def _fitted_to_blocks(document: Document, whole: Sentence, firsts: set[int]) -> set[int]:
    """A block starts and ends a sentence, but a row's cells and a stamp and its text stay one."""
    edges: set[int] = set()
    joined: set[int] = set()
    for block in document.blocks:
        first, last = bisect_left(whole.starts, block.start), bisect_left(whole.starts, block.end)
        if first == last or block.kind is BlockKind.MARKUP:
            continue  # a sentence goes on past a page's number, which has no words
        if block.kind is BlockKind.TABLE_CELL:
            joined.update((first, last))
            continue
        edges.update((first, last))
        if block.kind is BlockKind.LIST_ITEM:
            joined.update(range(first + 1, first + 1 + _stamp_words(whole, first, last)))
        elif block.kind is BlockKind.HEADING and last - first < 8:
            joined.update(range(first + 1, last))  # "II. Facts"
        elif block.kind in (BlockKind.CODE, BlockKind.FURNITURE):
            edges.update(_line_starts(document.text, whole, block))
    return (firsts - joined) | edges


def _stamp_words(whole: Sentence, first: int, last: int) -> int:
    """How many of an item's first words are its time stamp."""
    opening, starts = "", []
    for index in range(first, min(last, first + 24)):
        opening += " " * (index > first and whole.starts[index] > whole.ends[index - 1])
        starts.append(len(opening))
        opening += whole.words[index]
    stamp = LEADING_STAMP.match(opening)
    return bisect_left(starts, stamp.end()) if stamp else 0


def _line_starts(text: str, whole: Sentence, block: Block) -> Iterator[int]:
    for line in split_lines(text[block.start : block.end]):
        yield bisect_left(whole.starts, block.start + line.start)


def _after_stops(text: str, whole: Sentence) -> Iterator[int]:
    """The words that follow sentence-final punctuation."""
    # A stop in short brackets is an abbreviation's: "(Tex. Crim. App. 1990)".
    bracketed: set[int] = set()
    for brackets in _SHORT_BRACKETS.finditer(text):
        if _STOP.search(brackets[0]):
            bracketed.update(range(*brackets.span()))
    for stop in _STOP.finditer(text):
        if stop.end() in bracketed:
            continue
        following = bisect_left(whole.starts, stop.end())
        if following == len(whole.words) or whole.ends[following - 1] != stop.end():
            continue
        marked = bisect_right(whole.ends, stop.start())
        word, next_word = whole.words[marked], whole.words[following]
        touching = whole.starts[following] == stop.end()
        if word[0].isalnum():
            ends = word[:-1].lower() not in LEADING_ABBREVIATIONS and next_word in SENTENCE_OPENERS
        elif word == "." and "." in (
            next_word,
            whole.words[marked - 1] if marked else "",
        ):  # ". . ."
            ends = next_word[0].isupper()
        elif word == "." and not stop["closers"] and not touching:
            ends = not _is_list_number(text, whole, marked - 1) and next_word not in ",;:"
        elif touching:
            ends = next_word.istitle() and next_word.isalpha() and len(next_word) > 1
        else:  # '"Why?" he asked' goes on, but all-lower-case text has no capital to offer
            plain = word[0] in "!?" and not stop["closers"] and not _has_capital(text, stop.start())
            ends = plain or not (next_word[0].islower() or next_word in ",;:")
        if ends:
            yield following


def _has_capital(text: str, end: int) -> bool:
    return not text[max(end - 40, 0) : end].islower()


def _is_list_number(text: str, whole: Sentence, index: int) -> bool:
    if index < 0 or not (whole.words[index].isdigit() and len(whole.words[index]) <= 2):
        return False
    return index == 0 or "\n" in text[whole.ends[index - 1] : whole.starts[index]]


def _after_lines(text: str, original: str, whole: Sentence) -> Iterator[int]:
    """The words that follow a blank line, a headline or a list item, but not a wrapped line."""
    lines = split_lines(text, margins=original)
    for (above, line), is_wrapped in zip(pairwise(lines), find_wrapped(lines)[1:], strict=True):
        is_row = _DATED_ROW.match(above.text) and _DATED_ROW.match(line.text)
        if (
            not is_wrapped
            or _FIELD.match(line.text)
            or _HEADER.match(above.text)
            or (not above.is_unfinished and (is_row or _DATELINE.match(line.text)))
        ):
            yield bisect_left(whole.starts, line.start)


def _bounded(
    words: list[str], first: int, last: int, inside: set[int]
) -> Iterator[tuple[int, int]]:
    """Cut a run of words into pieces within the limit, at the strongest late break in each."""
    while last - first > MAX_SENTENCE_WORDS:
        limit = first + MAX_SENTENCE_WORDS
        places = [i for i in range(limit, first + MAX_SENTENCE_WORDS // 4, -1) if i not in inside]
        breaks = (i for marks in _CLAUSE_BREAKS for i in places if words[i - 1] in marks)
        cut = next(breaks, places[0] if places else limit)
        yield first, cut
        first = cut
    yield first, last
