"""Describes a stretch of a document by its words, and finds it again after edits elsewhere."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

from tlink.chronology.review.decisions import DocumentKey, Place
from tlink.chronology.review.documents import digest_of, key_of
from tlink.document.model import Document, Span
from tlink.runtime.properties import cached_property

_MOST_QUOTED = 40
"""Of the sentence's words and marks, on each side."""
_NEIGHBOURS = 12
_TOKEN = re.compile(r"\w+|\S")
_PLAIN = str.maketrans("“”‘’–—", "\"\"''--")


class Quoter:
    """Compares words and marks, so that wrapping and the style of quotes do not matter."""

    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self._digest = digest_of(document.text)

    @cached_property
    def key(self) -> DocumentKey:
        return key_of(self._document)

    def place(self, words: Span, sentence: Span) -> Place:
        """The words, widened to whole ones."""
        starts, ends = self._starts, self._ends
        first, last = bisect_left(ends, words.start + 1), bisect_left(starts, words.end)
        opening = min(max(bisect_left(starts, sentence.start), first - _MOST_QUOTED), first)
        closing = max(min(bisect_left(starts, sentence.end), last + _MOST_QUOTED), last)

        def quote(start: int, end: int) -> str:
            start, end = max(start, 0), min(end, len(starts))
            return (
                " ".join(self._text[starts[start] : ends[end - 1]].split()) if start < end else ""
            )

        if first >= last:
            return Place(self.key)
        return Place(
            self.key,
            before=quote(opening, first),
            words=quote(first, last),
            after=quote(last, closing),
            start=starts[first],
            lead=quote(opening - _NEIGHBOURS, opening),
            trail=quote(closing, closing + _NEIGHBOURS),
            is_repeated=len(list(self._occurrences(self._tokens[opening:closing]))) > 1,
        )

    def find(self, place: Place) -> tuple[Span, Span] | None:
        """The place's words and their sentence. None if they are gone, or could be elsewhere."""
        before, words, after = map(_tokens, (place.before, place.words, place.after))
        if not words:
            return Span(0, 0), Span(0, 0)
        quoted = before + words + after
        found = list(self._occurrences(quoted))
        if place.document.digest == self._digest:
            found = [at for at in found if self._starts[at + len(before)] == place.start]
        elif place.is_repeated or len(found) > 1:
            found = self._by_neighbours(place, found, len(quoted))
        if len(found) != 1:
            return None
        first = found[0] + len(before)
        return self._span(first, len(words)), self._span(found[0], len(quoted))

    def _by_neighbours(self, place: Place, found: list[int], length: int) -> list[int]:
        """Those with the same text on both sides or, failing that, on one."""
        lead, trail, tokens = _tokens(place.lead), _tokens(place.trail), self._tokens
        led = [at for at in found if tokens[max(at - _NEIGHBOURS, 0) : at] == lead]
        trailed = [at for at in found if tokens[at + length : at + length + _NEIGHBOURS] == trail]
        # To be the text's first or last sentence says little: another may have become that.
        return sorted({*led} & {*trailed} or {*(led if lead else ()), *(trailed if trail else ())})

    def _span(self, first: int, count: int) -> Span:
        return Span(self._starts[first], self._ends[first + count - 1])

    def _occurrences(self, tokens: list[str]) -> Iterator[int]:
        """The index of the first token of each."""
        (joined, offsets), sought, at = self._joined, f" {' '.join(tokens)} ", -1
        while (at := joined.find(sought, at + 1)) >= 0:
            yield bisect_left(offsets, at)

    @cached_property
    def _tokens(self) -> list[str]:
        return _tokens(self._text)

    @cached_property
    def _starts(self) -> list[int]:
        return [token.start() for token in _TOKEN.finditer(self._text)]

    @cached_property
    def _ends(self) -> list[int]:
        return [start + len(token) for start, token in zip(self._starts, self._tokens, strict=True)]

    @cached_property
    def _joined(self) -> tuple[str, list[int]]:
        """The tokens between spaces, and the offset of the space before each."""
        offsets = accumulate((len(token) + 1 for token in self._tokens), initial=0)
        return f" {' '.join(self._tokens)} ", list(offsets)


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.translate(_PLAIN))
