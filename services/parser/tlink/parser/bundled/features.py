"""What the encoder sees of a word. Training and inference share this code.

A word takes one position, however many word pieces it has: its vector is the mean of its pieces'
plus learned vectors for its shape and its ending. That makes sequences a sixth shorter, and keeps
the letter case that the uncased vocabulary loses.
"""

import re
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from struct import Struct
from unicodedata import normalize
from zlib import crc32

from tokenizers import BertWordPieceTokenizer

from tlink.runtime.memo import remembered

PIECES = 4
SHAPES = 512
ENDINGS = 2048
WIDTH = PIECES + 2
_UNKNOWN, _START = 100, 101
_IDS = Struct(f"{WIDTH}q")

START = _IDS.pack(*[_START] * PIECES, 0, 0)
"""The position before the first word, which stands for the root of the tree."""

# Which pieces fill the four places, by the number of pieces. Repeats keep the mean a plain sum.
_PLACES = {1: itemgetter(0, 0, 0, 0), 2: itemgetter(0, 0, 1, 1), 3: itemgetter(0, 0, 1, 2)}
_FIRST_AND_LAST_TWO = itemgetter(0, 1, -2, -1)
_SPELLINGS = {"``": '"', "''": '"', "`": "'", "_": "--", "—": "--", "–": "-", "…": "..."}
_QUOTES = str.maketrans("“”‘’", "\"\"''")
_LONG_RUN = re.compile(r"([Xx])\1{2,}|(d{5})d+")
_LONGEST_WORD = 48


class WordFeatures:
    """Turns a word into the bytes of `WIDTH` int64 ids: its pieces, its shape and its ending."""

    def __init__(self, vocabulary: Path) -> None:
        self._tokenizer = BertWordPieceTokenizer(str(vocabulary), lowercase=True)
        self._word_pieces = self._tokenizer.model
        self.ids = remembered(self._ids)

    def _ids(self, word: str) -> bytes:
        word = _SPELLINGS.get(word, word[:_LONGEST_WORD])
        if not word.isascii():
            word = normalize("NFC", word).translate(_QUOTES)
        lower = word.lower()
        if not (word.isascii() and word.isalnum()):
            found = self._tokenizer.encode(word, add_special_tokens=False).ids or [_UNKNOWN]
        elif whole := self._word_pieces.token_to_id(lower):
            found = [whole]
        else:  # the tokenizer's other steps are slow, and would leave this word as it is
            found = [piece.id for piece in self._word_pieces.tokenize(lower)]
        pieces = _PLACES.get(len(found), _FIRST_AND_LAST_TWO)(found)
        return _IDS.pack(*pieces, _shape(word.translate(_KINDS)), _bucket(lower[-3:], ENDINGS))


class _Kinds(dict[int, str]):
    """A table for `str.translate` that fills itself: "Friday" is "Xxxxxx" and "3:45" is "d:dd"."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        kind = "X" if char.isupper() else "x" if char.isalpha() else "d" if char.isdigit() else char
        return self.setdefault(code, kind)


_KINDS = _Kinds()


@lru_cache(maxsize=10_000)
def _shape(kinds: str) -> int:
    return _bucket(_LONG_RUN.sub(lambda run: run[2] or run[1] * 2, kinds)[:10], SHAPES)


def _bucket(key: str, buckets: int) -> int:
    return 1 + crc32(key.encode()) % (buckets - 1)
