"""The bundled table of words: how rare each is, and a small vector for what it means."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from struct import Struct
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tlink.runtime.memo import remembered

WORDS_FILE = Path(__file__).parents[1] / "bundled" / "words.npz"
WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
SCALE = 256
"""A vector's bytes are its values times this."""

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Places = NDArray[np.intp]
Records = NDArray[np.void]

_ENDING = re.compile(r"(?<=\w{3})(?:ings?|ions?|ed|e|es|(?<!s)s)$")
_LAST_OF_AN_ENDING = ("s", "e", "ed", "ing", "ion")
_STEM_LETTERS = 7
_COMMON = 0.14
"""A word that is less rare than this says nothing of what a text is about."""
_RARITY_OF_NUMBERS = 0.5

_TOKEN = np.dtype(
    [("stem", "i4"), ("rarity", "f4"), ("row", "u2"), ("is_name", "?"), ("step", "i4")]
)
_pack_token = Struct("=ifH?i").pack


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


class Word(NamedTuple):
    """`stem` is a number that is the same in every text, and 0 for a common word. `row` is the
    word's own in the table. One that `is_name` is not in lower case."""

    stem: int = 0
    rarity: float = 0
    row: int = 0
    is_name: bool = False


_NO_WORD = Word()


class Tokens(NamedTuple):
    """A text's `words` that are not common, with the fields of `Word`, and where each starts."""

    words: Records
    starts: Places


class Tokenizer:
    """Finds the words of whole texts. It remembers what it has read lately."""

    def __init__(self) -> None:
        # Looking up what lies between two spaces is three times as fast as finding its words.
        self._tokens_in = remembered(_packed_tokens)

    def tokens(self, text: str) -> Tokens:
        found = np.frombuffer(b"".join(map(self._tokens_in, text.split(" "))), _TOKEN)
        kept = found["stem"].nonzero()[0]
        return Tokens(found.take(kept), (found["step"].cumsum() - found["step"]).take(kept))


def _packed_tokens(piece: str) -> bytes:
    """Each token has the `step` to the next, and the last one that to the next piece."""
    if piece.isalpha():
        return _pack_token(*read_word(piece), len(piece) + 1)
    packed, word, start = [], _NO_WORD, 0
    for match in WORD.finditer(piece):
        if (found := read_word(match[0])).stem:
            packed.append(_pack_token(*word, match.start() - start))
            word, start = found, match.start()
    return b"".join(packed) + _pack_token(*word, len(piece) + 1 - start)


@remembered
def read_word(word: str) -> Word:
    table, lower = word_table(), word.lower()
    row = table.rows.get(lower, 0)
    rarity = _RARITY_OF_NUMBERS if word[:1].isdigit() else table.rarity[row]
    if rarity < _COMMON or (len(word) == 1 and word.isalpha()):
        return _NO_WORD
    return Word(number_of(stem_of(lower)), rarity, row, not word.islower())


def stems_of(words: Iterable[str]) -> list[int]:
    """Those of the words that are not common."""
    return [stem for stem, _, _, _ in map(read_word, words) if stem]


@lru_cache(maxsize=1024)  # a sentence is compared many times running
def stems_in(text: str) -> tuple[int, ...]:
    """The same, for the words of a text."""
    return tuple(stems_of(WORD.findall(text)))


def stem_of(word: str) -> str:
    """The same for "acquired" and "acquires", and for "shoots" and "shooting"."""
    if word[:1].isdigit():
        return word.replace(",", "")
    if word.endswith(_LAST_OF_AN_ENDING):
        word = _ENDING.sub("", word)
    return word[:_STEM_LETTERS]


def number_of(text: str) -> int:
    """A number from 1 that stands for the text, so that documents can be read apart and compared.

    Two texts have the same one by a chance of one in a billion.
    """
    return (crc32(text.encode(errors="replace")) >> 2) + 1
