"""A user's own time words, each explained in words that the grammar knows.

    # what the texts say = what it means
    HD {n} = hospital day {n}
    go-live = 1 July 2024
    fiscal year starts = October

`{n}` stands for a number. A fiscal year is named for the calendar year in which it ends.
"""

import re
from collections.abc import Sequence

from tlink.parser.times.grammar import meaning_of
from tlink.parser.times.lexicon import MONTHS
from tlink.parser.times.phrases import canonical
from tlink.parser.words import split_words
from tlink.runtime.errors import InputError, LimitError

MAX_BYTES = 50_000
_MOST_WORDS = 8
_NUMBER = "{n}"
_COMMENT = re.compile(r"^\s*#.*|\s#\s.*")
_PIECE = re.compile(r"\{n\}|\d+|[^\W\d_]+|[^\s#-]")
_FISCAL_START = re.compile(r"(?i)(?:the )?(?:fiscal|financial) year (?:starts?|begins?)")

Key = tuple[str, ...]
"""A phrase's letters and numbers, so that "HD3", "hd 3" and "HD #3" are one."""


class OwnWords:
    """Reads the text of such a file. Raises `InputError`, naming the line, if it makes no sense.

    `fiscal_start` is the month in which a fiscal year starts.
    """

    def __init__(self, text: str) -> None:
        if len(text) > MAX_BYTES:
            raise LimitError(f"time words may have at most {MAX_BYTES:,} characters")
        self._meanings: dict[Key, str] = {}
        self.fiscal_start: int | None = None
        for number, line in enumerate(text.splitlines(), 1):
            if line := " ".join(_COMMENT.sub("", line).split()):
                try:
                    self._add(line)
                except InputError as error:
                    raise InputError(f"time words, line {number}: {error}") from None
        self._openings = {key[0] for key in self._meanings}

    def find(self, words: Sequence[str]) -> list[range]:
        """The words of each phrase in a sentence. The longest wins."""
        found: list[range] = []
        for start, word in enumerate(words):
            opening = _pieces(word)[:1]
            is_free = not found or found[-1].stop <= start
            if is_free and not self._openings.isdisjoint((*opening, *_general(opening))):
                stops = range(min(start + _MOST_WORDS, len(words)), start, -1)
                ends = (n for n in stops if _pieces(words[n - 1]) and self.explain(words[start:n]))
                if stop := next(ends, None):
                    found.append(range(start, stop))
        return found

    def explain(self, words: Sequence[str]) -> str | None:
        """What these words mean, in the grammar's spelling, if they are one of the phrases."""
        pieces = _pieces(" ".join(words))
        if meaning := self._meanings.get(pieces):
            return _spelled(meaning)
        numbers = iter(piece for piece in pieces if piece.isdigit())
        meaning = self._meanings.get(_general(pieces))
        return meaning and _spelled(re.sub(r"\{n\}", lambda _: next(numbers), meaning))

    def _add(self, line: str) -> None:
        phrase, _, meaning = (part.strip(" \"'“”") for part in line.partition("="))
        meaning, key = meaning.replace("{N}", _NUMBER), _pieces(phrase)
        if not (key and meaning):
            raise InputError('write "what the texts say = what it means"')
        if _FISCAL_START.fullmatch(phrase):
            month = re.fullmatch(r"(?:1(?:th)? )?(\w+)(?: 1(?:th)?)?", _spelled(meaning))
            if not (month and month[1] in MONTHS):
                raise InputError("a fiscal year starts on the first of a month, such as October")
            self.fiscal_start = MONTHS[month[1]]
        elif meaning.count(_NUMBER) > key.count(_NUMBER):
            raise InputError(f"{_NUMBER} must stand on the left as often as on the right")
        elif not any(meaning_of(_spelled(meaning.replace(_NUMBER, n))) for n in ("3", "2021")):
            raise InputError(
                f'tlink does not know the time {meaning[:60]!r}: try words such as "day {_NUMBER}",'
                ' "two days later" or "1 July 2024"'
            )
        else:
            self._meanings[key] = meaning


def _pieces(text: str) -> Key:
    return tuple(_PIECE.findall(text.lower()))


def _general(pieces: Key) -> Key:
    return tuple(_NUMBER if piece.isdigit() else piece for piece in pieces)


def _spelled(text: str) -> str:
    return canonical(split_words(text).words)
