"""One spelling for each phrase, so that rules stay short.

"Sept. twenty-first, 2001" becomes "september 21th 2001": lower case, no punctuation, numbers in
digits, and "th" on every ordinal.
"""

import re
from collections.abc import Sequence
from typing import Any

from tlink.parser.times.lexicon import (
    CARDINALS,
    MONTHS,
    MULTIPLIERS,
    NUMBER_WORDS,
    ORDINALS,
    SPELLINGS,
)
from tlink.runtime.memo import remembered


def _utc_offset(match: re.Match[str]) -> str:
    return f" utc{match[1]}{int(match[2]):02}:{match[3] or '00'}"


_SILENT = {",", "-", "–", "'s", ".", "(", ")", "'"}
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^mid-?(?=\d|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|morn|after|sum|win)", "mid "),
        (r"^mid-", "mid "),
        (r"^(\d+)(?:st|nd|rd)$", r"\1th"),
        (r"^(\d\d?),(\d{4})$", r"\1 \2"),
        (r"^(\d{4})([qh][1-4])$", r"\1 \2"),
        (r"^pod(\d\d?)$", r"pod \1"),
        (r"^d(\d{1,3})$", r"d \1"),
        (r"^((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)$", r"\1_\2_\3"),
        (r"^h(\d\d)(?:m|min)$", r"hours \1 minutes"),
        (r"(?<=\d),(?=\d{3})|(?<=0)'(?=s)|(?<=[a-z])\.", ""),
        (r"^(\d\d?)-([a-z]{3})-(\d\d)$", r"\1 \2 '\3"),
        (r"^(\d\d?)-([a-z]{3})-(\d{4})$", r"\1 \2 \3"),
        (r"^fy(\d\d)$", r"fy '\1"),
        (r"^fy(?=\d)", "fy "),
        (r"^([1-4])([qh])(\d\d)$", r"\2\1 '\3"),
        (r"^([1-4])([qh])(\d{4}|)$", r"\2\1 \3"),
    )
]
# These mend what splitting into words took apart, while the punctuation is still there.
_JOINED = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b(?:utc|gmt) ([+-]) (\d\d?)(?::?(\d\d))?$", _utc_offset),
        (r"(?:(?<=:\d\d)|(?<=:\d\d [ap]m)) ([+-]) ([01]\d)(00|30|45)\b", _utc_offset),
        (r"(?<=:\d\d) (\+) ([01]\d):(00|30|45)\b", _utc_offset),
        (r"\b(\d{4}) - (\d\d?) - (\d\d?)\b", r"\1-\2-\3"),
        (r"\b(\d{4}) [-/] ([a-z]{3}) [-/] (\d\d?)\b", r"\3 \2 \1"),
        (r"\b(\d\d?) / ([a-z]{3}) / (\d{4})(?::|\b)", r"\1 \2 \3 "),
        (r"\b(\d\d?) (st|nd|rd|th)\b", r"\1\2"),
        (r"(?<=:\d\d) ([ap])$", r" \1m"),
        (r"(?<![:\d])(\d{1,3}) (?:- )?h\b", r"\1 hours"),
        (rf"\b(?:(?:{'|'.join(sorted(NUMBER_WORDS))}) (?:- |and )?)+\( (\w+) \)", r"\1"),
    )
]
_SIGNS_OF_SPLITTING = frozenset("+ - / ( st nd rd th a p h H".split())
_UNIT_SECOND = re.compile(r"\b(\d+|a|per|every|each) 2th(?= ago| later| earlier|$)")


def canonical(words: Sequence[str]) -> str:
    """The words in the spelling that the rules use."""
    if len(words) > 1 and not _SIGNS_OF_SPLITTING.isdisjoint(words):
        words = _rewritten(" ".join(words), _JOINED).split()
    parts = [part for word in words for part in spell(word)]
    if NUMBER_WORDS.isdisjoint(parts):
        return " ".join(parts)
    return _UNIT_SECOND.sub(r"\1 second", " ".join(_in_digits(parts)))


def spell_anew(word: str) -> tuple[str, ...]:
    """The word as the rules spell it: none, one or several words."""
    word = word.lower().replace("’", "'")
    if word in _SILENT:
        return ()
    if word.isalpha() and not word.startswith("mid"):
        return tuple(SPELLINGS.get(word, word).split())
    parts = _rewritten(word, _REWRITES).split()
    return tuple(piece for part in parts for piece in SPELLINGS.get(part, part).split())


spell = remembered(spell_anew)


def _rewritten(text: str, rewrites: Sequence[tuple[re.Pattern[str], Any]]) -> str:
    for pattern, replacement in rewrites:
        if pattern.search(text):  # `sub` reads its template even when nothing matches
            text = pattern.sub(replacement, text)
    return text


def _in_digits(words: list[str]) -> list[str]:
    result: list[str] = []
    number: int | None = None  # the number being spelled out, which is also `result[-1]`
    for place, word in enumerate(words):
        goes_on = not CARDINALS.keys().isdisjoint(words[place + 1 : place + 2])
        if word == "and" and number and number % 100 == 0 and goes_on:
            continue
        if word in MULTIPLIERS:
            counted = result and re.fullmatch(r"a|\d{1,4}(\.\d+)?", result[-1])
            count = float(result.pop().replace("a", "1")) if counted else 1
            number = round(count * MULTIPLIERS[word])
        elif (value := CARDINALS.get(word, ORDINALS.get(word))) is None:
            number = None
        elif number is not None and (joined := _joined(number, value, word)) is not None:
            number = joined
            result.pop()
        else:
            number = value
        result.append(word if number is None else f"{number}{'th' * (word in ORDINALS)}")
        if word in ORDINALS:
            number = None
    return result


def _joined(number: int, value: int, word: str) -> int | None:
    """ "twenty" and "one", "two thousand" and "ten", or "nineteen" and "ninety"."""
    if number >= 20 and number % (10 if value < 10 else 100) == 0:
        return number + value
    if 13 <= number <= 20 and value >= 10 and word in CARDINALS:
        return 100 * number + value
    return None


def is_month(word: str) -> bool:
    """Whether the word is a month's name, however it is shortened. It may be empty."""
    return "".join(spell(word or ".")) in MONTHS
