"""A parsed document, laid out for dating: each sentence's block, times and network rows."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.period import Period, period_of
from tlink.chronology.status import Statuses
from tlink.document import Document, Time
from tlink.document.model import BlockKind
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence, words_of
from tlink.english.syntax import Syntax

KINDS = (
    None,
    BlockKind.HEADING,
    BlockKind.LIST_ITEM,
    BlockKind.TABLE_ROW,
    BlockKind.CODE,
    BlockKind.FURNITURE,
)
"""The blocks that a sentence may lie in, with None for prose. The later ones take precedence."""
SENTENCE_FEATURES = len(KINDS) + 8

OPEN_ROW, DATE_ROW, ORIGIN_ROW = range(3)
"""The network's rows for an open side, the document's date and the story's origin."""

Place = tuple[int, int]
"""The index of a sentence, and of a word in it."""

_BLANK_LINE = re.compile(r"\n\s*\n")
_OPENING = 3000
_AGED = re.compile(r"(?i)\b(?:year|month|week|day|yr)s?\W{1,3}old\b|\baged? \d")
_PRESENTING = re.compile(r"(?i)\b(?:patient|presented (?:to|with|at)|was (?:admitted|referred))\b")
_OF_THIS_WEEK = re.compile(
    r"(?i)(?:to|yester|mon|tues|wednes|thurs|fri|satur|sun)day|to(?:morrow|night)"
)


@dataclass(slots=True)
class TimeMention:
    """A time with its place: the index of its sentence, its words and the head among them."""

    time: Time
    sentence: int
    words: range
    head: int


class Story:
    """`kinds`, `depths` and `paragraphs` hold each sentence's block, heading level and paragraph.

    `today` is the document's date, unless it is a case report, whose date is its publication's.
    `events` are the document's by sentence, and `heads` has the head word of each, by its id.
    `rows` gives each (sentence, word) that the network reads its row, after the three fixed ones.
    """

    def __init__(self, document: Document) -> None:
        self.document, self.sentences = document, document.sentences
        self.is_case_report = _is_case_report(document)
        date = None if self.is_case_report else document.date
        self.today: Period | None = period_of(date.isoformat()) if date else None
        self.kinds, self.depths = _blocks_of_sentences(document)
        ends = [0, *(sentence.end for sentence in self.sentences)]
        self.paragraphs = list(
            accumulate(
                int(_BLANK_LINE.search(document.text, end, sentence.start) is not None)
                for end, sentence in zip(ends, self.sentences, strict=False)
            )
        )
        self.times = {
            index: [self._mention(index, time) for time in times]
            for index, times in by_sentence(self.sentences, document.times).items()
            if self.kinds[index] is not BlockKind.FURNITURE
        }
        self.events = by_sentence(self.sentences, document.events)
        self.heads = {
            event.id: head_word(self.sentences[index], event)
            for index, events in self.events.items()
            for event in events
        }
        self.rows: dict[Place, int] = {}
        self._syntax: dict[int, Syntax] = {}
        self._statuses: dict[int, Statuses] = {}

    def syntax(self, index: int) -> Syntax:
        if index not in self._syntax:
            self._syntax[index] = Syntax(self.sentences[index])
        return self._syntax[index]

    def statuses(self, index: int) -> Statuses:
        if index not in self._statuses:
            self._statuses[index] = Statuses(self.syntax(index))
        return self._statuses[index]

    def row(self, sentence: int, word: int) -> int:
        """The word's row in the network, which is given on first use."""
        return self.rows.setdefault((sentence, word), ORIGIN_ROW + 1 + len(self.rows))

    def sentence_features(self) -> NDArray[np.float32]:
        """What the network knows of each sentence besides its words."""
        count, paragraphs = len(self.sentences), np.array([0, *self.paragraphs])
        dated = [i for i, some in self.times.items() if any(period_of(m.time.value) for m in some)]
        counted = [i for i, some in self.times.items() if any(m.time.offset for m in some)]
        features = np.zeros((count, SENTENCE_FEATURES), np.float32)
        features[np.arange(count), list(map(KINDS.index, self.kinds))] = 1
        facts = features[:, len(KINDS) :]
        facts[:, 0] = paragraphs[1:] - paragraphs[:-1]
        facts[dated, 1] = facts[counted, 2] = facts[min(dated, default=count) :, 3] = 1
        facts[:, 4] = min(5 * len(dated) / count, 1)
        facts[:, 5] = np.exp(-np.arange(count) / 4)
        facts[:, 6:] = self.today is not None, self.document.message is not None
        return features

    def _mention(self, index: int, time: Time) -> TimeMention:
        sentence = self.sentences[index]
        return TimeMention(time, index, words_of(sentence, time), head_word(sentence, time))


def _is_case_report(document: Document) -> bool:
    """Whether it introduces a patient by age, and never speaks from its own day as news does."""
    opening = document.text[:_OPENING]
    is_of_a_patient = _AGED.search(opening) and _PRESENTING.search(opening)
    return bool(is_of_a_patient) and not (
        document.message or any(_OF_THIS_WEEK.search(time.text) for time in document.times)
    )


def _blocks_of_sentences(document: Document) -> tuple[list[BlockKind | None], list[int]]:
    starts = [sentence.start for sentence in document.sentences]
    ends = [sentence.end for sentence in document.sentences]
    kinds: list[BlockKind | None] = [None] * len(starts)
    depths = [0] * len(starts)
    for block in document.blocks:
        if block.kind not in KINDS:
            continue
        for index in range(bisect_left(starts, block.start), bisect_right(ends, block.end)):
            if KINDS.index(block.kind) >= KINDS.index(kinds[index]):
                kinds[index], depths[index] = block.kind, block.depth
    return kinds, depths
