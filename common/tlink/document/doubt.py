"""How unsure the parser is of a sentence's events or times, and so what to label first."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

WORTH_OFFERING = 0.1
"""A word with this chance of being in a mention is offered to annotators."""
_OVERHEAD = 5
"""What it costs to take up a sentence, in words."""
_LEFT_AFTER_ONE = 0.5
"""The share of the doubt about a word that is left once one more use of it has been picked."""


class WordDoubts(NamedTuple):
    """A sentence's number of words, and how unsure the model is of each, by its spelling."""

    length: int
    words: dict[str, float]

    @classmethod
    def of(cls, words: Sequence[str], chances: Iterable[float]) -> "WordDoubts":
        unsure: dict[str, float] = {}
        for word, chance in zip(map(str.lower, words), chances, strict=True):
            if (doubt := 4 * chance * (1 - chance)) > max(unsure.get(word, 0), 0.02):
                unsure[word] = doubt
        return cls(len(words), unsure)

    def worth(self, picked: Counter[str] | None = None) -> float:
        """The doubt for each word that has to be read, from 0 to 1."""
        uses = picked or Counter()
        left = sum(doubt * _LEFT_AFTER_ONE ** uses[word] for word, doubt in self.words.items())
        return left / (self.length + _OVERHEAD)


def best_first(sentences: Sequence[WordDoubts]) -> Iterator[int]:
    """Ranks sentences by index: each is the most doubtful about words that earlier ones lack."""
    picked: Counter[str] = Counter()
    heap = [(-sentence.worth(), index) for index, sentence in enumerate(sentences)]
    heapq.heapify(heap)
    while heap:
        _, index = heapq.heappop(heap)
        now = (-sentences[index].worth(picked), index)
        if heap and now > heap[0]:  # worth only falls, so the others need no new look yet
            heapq.heappush(heap, now)
        else:
            picked.update(sentences[index].words.keys())
            yield index
