"""Split a document into sentences as a reader would."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise

from tlink.document import Document, Event, Sentence, Time
from tlink.document.spans import words_of
from tlink.parser.words import LEADING_ABBREVIATIONS, split_words

MAX_SENTENCE_WORDS = 160
"""Longer runs are cut at a clause boundary: parsing costs the square of the length."""

_STOP = re.compile(r"""[.!?…]+(?P<closers>(?:["'”’)\]]|[ ]''|[ ][”’)](?!\w))*)""")
_LINE_BREAK = re.compile(r"\r\n|[\n\r\f\v\x85\u2028\u2029]")
_ITEM = re.compile(r"\s*(?:[-*•·▪–]\s|\(?\d{1,2}[.)]\s|#+\s|[A-Z][\w-]{1,14}:\s)")
_HEADER = re.compile(r"(?i:from|to|cc|bcc|sent|date|subject|published|updated):\s|#+\s")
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
# After "Inc." or "U.S.", only a word like these shows that a new sentence has begun.
_OPENERS = frozenset(
    """A After Also Although An And As At Because Before Both But By During Earlier Even For From
    He Her Here His How However I If In It Its Last Later Many Meanwhile More Most Mr. Mrs. Ms. My
    Next No Now On One Other Our Please She Since So Some Such That The Their Then There These They
    This Those Today Tomorrow Under We What When While Why With Yesterday Yet You " “ ``""".split()
)
# A line that ends in one of these goes on in the next.
_UNFINISHED = frozenset(
    """, ; - ( “ `` & $ a an and are as at be between but by during for from had has have her his
    in is its last next of on or our said since than that the their this to until was were which
    who will with""".split()
)
_CLAUSE_BREAKS = ({";", ":", "--", "—"}, {","}, {"and", "but", "then", "so"})
_NARROWEST_WRAP = 30


def split_sentences(document: Document) -> list[Sentence]:
    """The document's sentences, split into words that respect its events and times."""
    text = document.text
    whole = _words(text, split_words(text, _mention_edges(document)))
    firsts = {*_after_stops(text, whole), *_after_lines(text, whole)}
    firsts.update(bisect_left(whole.starts, match.end()) for match in _DATELINE.finditer(text))
    return _cut(document, whole, firsts)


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
    whole = _words(document.text, spans)
    return _cut(document, whole, {bisect_left(whole.starts, words[0][0]) for words in found})


def _mentions(document: Document) -> list[Event | Time]:
    return [*document.events, *document.times]


def _mention_edges(document: Document) -> set[int]:
    return {edge for m in _mentions(document) for edge in (m.start, m.end)}


def _words(text: str, spans: list[tuple[int, int]]) -> Sentence:
    words = [text[start:end] for start, end in spans]
    return Sentence(words, [start for start, _ in spans], [end for _, end in spans])


def _cut(document: Document, whole: Sentence, firsts: set[int]) -> list[Sentence]:
    """Start a sentence at each of these words, unless that would cut a mention in two."""
    inside = {word for m in _mentions(document) for word in words_of(whole, m)[1:]}
    return [
        Sentence(whole.words[first:last], whole.starts[first:last], whole.ends[first:last])
        for run in pairwise(sorted({0, len(whole.words), *(firsts - inside)}))
        for first, last in _bounded(whole.words, *run, inside)
    ]


def _after_stops(text: str, whole: Sentence) -> Iterator[int]:
    """The words that follow sentence-final punctuation."""
    for stop in _STOP.finditer(text):
        following = bisect_left(whole.starts, stop.end())
        if following == len(whole.words) or whole.ends[following - 1] != stop.end():
            continue
        marked = bisect_right(whole.ends, stop.start())
        word, next_word = whole.words[marked], whole.words[following]
        touching = whole.starts[following] == stop.end()
        if word[0].isalnum():
            ends = word[:-1].lower() not in LEADING_ABBREVIATIONS and next_word in _OPENERS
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


def _after_lines(text: str, whole: Sentence) -> Iterator[int]:
    """The words that follow a blank line, a headline or a list item, but not a wrapped line."""
    offsets = [0, *(match.end() for match in _LINE_BREAK.finditer(text)), len(text)]
    lines = [text[start:end].rstrip() for start, end in pairwise(offsets)]
    for number, (line, next_line) in enumerate(pairwise(lines)):
        following = bisect_left(whole.starts, offsets[number + 1])
        if not line or not 0 < following < len(whole.words):
            continue
        if not next_line or _ITEM.match(next_line) or _HEADER.match(line):
            yield following
            continue
        last_word, next_word = whole.words[following - 1], whole.words[following]
        if last_word in _UNFINISHED or last_word[:-1].lower() in LEADING_ABBREVIATIONS:
            continue
        width = max(_NARROWEST_WRAP, *map(len, lines[max(number - 2, 0) : number + 4]))
        had_room = len(line) + len(next_line.split(maxsplit=1)[0]) < 0.8 * width
        opens = next_word in _OPENERS and next_word != "I" and next_word[0].isalpha()
        is_row = _DATED_ROW.match(line) and _DATED_ROW.match(next_line)
        if (
            _DATELINE.match(next_line)
            or opens
            or is_row
            or (had_room and not next_word[0].islower())
        ):
            yield following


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
