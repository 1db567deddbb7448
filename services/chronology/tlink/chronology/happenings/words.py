"""The bundled table of words: how rare each is, and a small vector for what it means."""

import re
from collections.abc import Hashable, Iterable, Sequence
from functools import cache
from itertools import chain, filterfalse
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

WORDS_FILE = Path(__file__).parents[1] / "bundled" / "words.npz"
WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
SCALE = 256
"""A vector's bytes are its values times this."""

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Places = NDArray[np.intp]

_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ions?|ed|e|es|(?<!s)s)$")
_STEM_LETTERS = 7
_COMMON = 0.14
"""A word that is less rare than this says nothing of what a text is about."""
_RARITY_OF_NUMBERS = 0.5
_BAGS_AT_ONCE = 128  # whose vectors fit in the processor's cache


class WordTable(NamedTuple):
    """`rarity` is from 0 to 1, and `vectors` have length 1. Row 0 stands for an unknown word."""

    rows: dict[str, int]
    rarity: list[float]
    vectors: Floats


@cache
def word_table(path: Path = WORDS_FILE) -> WordTable:
    with np.load(path) as stored:
        words = stored["words"].tobytes().decode().split(" ")
        vectors = (np.pad(stored["vectors"], ((1, 0), (0, 0))) / SCALE).astype(np.float32)
        rarity = [1.0, *stored["rarity"].tolist()]
    return WordTable({word: row for row, word in enumerate(words, 1)}, rarity, vectors)


class Bags(NamedTuple):
    """A row for each bag of words: the numbers of its rarest stems, and their weights.

    Rows are padded with the weight 0, and have length 1 unless they are empty.
    """

    stems: Ints
    weights: Floats

    @staticmethod
    def of_weightiest(
        count: int, owners: Places, stems: Places, weights: NDArray[np.floating], width: int
    ) -> "Bags":
        """Puts each stem in its owner's bag, of `count` in all. The owners are in order."""
        places = places_in_runs(owners)
        kept = np.lexsort((-weights, owners))[places < width]
        at = owners[kept], places[places < width]
        bags = Bags(np.zeros((count, width), np.int32), np.zeros((count, width), np.float32))
        bags.stems[at], bags.weights[at] = stems[kept], weights[kept]
        return bags

    def overlap(self, rows: Ints, others: "Bags", other_rows: Ints) -> Floats:
        """The cosine of each of these rows with the other bags' row that it is paired with."""
        # NumPy is quick only along the last axis, so the pairs lie along that.
        own, theirs = self.stems.take(rows, 0).T.copy(), others.stems.take(other_rows, 0).T.copy()
        own[own == 0] = -1  # so that padding matches nothing
        places, pair = np.divmod(np.flatnonzero(own[:, None] == theirs), len(rows))
        place, other_place = np.divmod(places, len(theirs))
        products = self.weights[rows[pair], place] * others.weights[other_rows[pair], other_place]
        return np.bincount(pair, products, len(rows)).astype(np.float32)


class Stems(dict[str, int]):
    """Numbers the stems of a collection's words as they are met. A common word has the number 0.

    By number, `rarity` and `rows` hold those of the word in the table.
    """

    def __init__(self) -> None:
        super().__init__()
        self._table = word_table()
        self._numbers: dict[str, int] = {}
        self.rarity, self.rows = [0.0], [0]
        # Looking up what lies between two spaces is three times as fast as finding its words.
        self._in_piece = cache(lambda piece: tuple(self.of(WORD.findall(piece))))
        self._names_in_piece = cache(lambda piece: tuple(self.of(_names(piece))))

    def __missing__(self, word: str) -> int:
        lower = word.lower()
        row = self._table.rows.get(lower, 0)
        rarity = _RARITY_OF_NUMBERS if word[0].isdigit() else self._table.rarity[row]
        if rarity < _COMMON or (len(word) == 1 and word.isalpha()):
            return self.setdefault(word, 0)
        stem = stem_of(lower)
        if stem not in self._numbers:
            self._numbers[stem] = len(self.rarity)
            self.rarity.append(rarity)
            self.rows.append(row)
        return self.setdefault(word, self._numbers[stem])

    def of(self, words: Iterable[str]) -> list[int]:
        """The numbers of the words that are not common."""
        return list(filter(None, map(self.__getitem__, words)))

    def in_text(self, text: str) -> list[int]:
        """The same, for the words of a text."""
        return list(chain.from_iterable(map(self._in_piece, text.split())))

    def names_in_text(self, text: str) -> list[int]:
        """The same, for its words that are not in lower case."""
        return list(chain.from_iterable(map(self._names_in_piece, text.split())))

    def bags(self, lists: Sequence[Sequence[int]], width: int) -> Bags:
        """Keeps each list's `width` weightiest stems. One that is repeated weighs more."""
        size = len(self.rarity)
        owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        keys = owners * size + np.fromiter(chain.from_iterable(lists), np.int64, len(owners))
        keys, counts = np.unique(keys, return_counts=True)
        owners, stems = np.divmod(keys, size)
        weights = np.array(self.rarity)[stems] * (1 + np.log(counts))
        bags = Bags.of_weightiest(len(lists), owners, stems, weights, width)
        return Bags(bags.stems, unit_rows(bags.weights))

    def meanings(self, bags: Bags) -> Floats:
        """A vector of length 1 for what each bag is about."""
        vectors = self._table.vectors[self.rows]
        summed = np.zeros((len(bags.stems), vectors.shape[1]), np.float32)
        for start in range(0, len(summed), _BAGS_AT_ONCE):
            rows = slice(start, start + _BAGS_AT_ONCE)
            summed[rows] = (bags.weights[rows, None] @ vectors.take(bags.stems[rows], 0))[:, 0]
        return unit_rows(summed)


def _names(text: str) -> list[str]:
    return list(filterfalse(str.islower, WORD.findall(text)))


def stem_of(word: str) -> str:
    """The same for "acquired" and "acquires", and for "shoots" and "shooting"."""
    if word[:1].isdigit():
        return word.replace(",", "")
    return _ENDING.sub("", word)[:_STEM_LETTERS]


def numbered(names: Iterable[Hashable]) -> Ints:
    """A number for each name, which is the same where the names are."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int32)


def unit_rows(rows: Floats) -> Floats:
    scaled: Floats = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-6)
    return scaled


def places_in_runs(keys: NDArray[np.integer]) -> NDArray[np.intp]:
    """Each of the sorted keys' place, from 0, among those that equal it."""
    return np.arange(len(keys)) - np.searchsorted(keys, keys)
