"""Matching the words of two spellings of one text."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import pairwise

WORD = re.compile(r"[^\W_]+")
# Texts are similar if this many words match, and this share of the shorter text.
_LEAST_WORDS, _LEAST_SHARE = 20, 0.8
# SequenceMatcher takes quadratic time, so a long text is matched a stretch at a time.
_LONG_WORDS, _STRETCH_WORDS, _LANDMARK_WORDS = 10_000, 500, 6


class Alignment:
    """Finds the place in `target` of a span of `source`, by matching their words."""

    def __init__(self, source: str, target: str) -> None:
        self._identical = source == target
        self._source, self._target = (list(WORD.finditer(text)) for text in (source, target))
        ours, theirs = ([w[0].lower() for w in words] for words in (self._source, self._target))
        self._matches = dict(_matches(ours, theirs))
        least = max(_LEAST_WORDS, _LEAST_SHARE * min(len(ours), len(theirs)))
        self.similar = "".join(ours) == "".join(theirs) or len(self._matches) >= least

    def span(self, start: int, end: int, *, share: float = 0) -> tuple[int, int] | None:
        """From the first matched word to the last, if at least that `share` of the words match."""
        if self._identical:
            return start, end
        first = bisect_right(self._source, start, key=re.Match.end)
        last = bisect_left(self._source, end, key=re.Match.start)
        words = [self._target[self._matches[i]] for i in range(first, last) if i in self._matches]
        enough = words and len(words) >= share * (last - first)
        return (words[0].start(), words[-1].end()) if enough else None


def _matches(ours: list[str], theirs: list[str]) -> Iterator[tuple[int, int]]:
    """The places of the words that the two lists share, in order."""
    if ours == theirs:
        yield from enumerate(range(len(ours)))
        return
    cuts = _landmarks(ours, theirs) if len(ours) > _LONG_WORDS else []
    for (a, b), (a_end, b_end) in pairwise([(0, 0), *cuts, (len(ours), len(theirs))]):
        blocks = SequenceMatcher(None, ours[a:a_end], theirs[b:b_end]).get_matching_blocks()
        yield from ((a + i + step, b + j + step) for i, j, size in blocks for step in range(size))


def _landmarks(ours: list[str], theirs: list[str]) -> list[tuple[int, int]]:
    """The places of some runs of words that each list has just once, and in the same order."""
    here, there = _unique_runs(ours), _unique_runs(theirs)
    places = [(place, there[run]) for run, place in here.items() if run in there][::_STRETCH_WORDS]
    matcher = SequenceMatcher(None, places, sorted(places, key=lambda pair: pair[1]))
    return [pair for i, _, size in matcher.get_matching_blocks() for pair in places[i : i + size]]


def _unique_runs(words: list[str]) -> dict[int, int]:
    runs = [hash(tuple(words[i : i + _LANDMARK_WORDS])) for i in range(len(words))]
    uses = Counter(runs)
    return {run: place for place, run in enumerate(runs) if uses[run] == 1}
