"""Joins the words that a line's end has split, and keeps the hyphens that belong to them."""

import re
from collections.abc import Iterable

_SPLIT_WORD = re.compile(r"(?<!\w)(\w++)([-\xad])\n *(\w+)")
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_NUMBERS = frozenset(
    """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety
    hundred first second third fourth fifth sixth seventh eighth ninth half""".split()
)
_UNITS = frozenset("second minute hour day night week month quarter year decade century".split())
_ALWAYS_HYPHENATED = frozenset("self half well non".split())


class Hyphens:
    """Decides by how the same document spells a word elsewhere, and else by the word's parts."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._words = {word for line in lines for word in _WORD.findall(line.lower())}

    def mend(self, text: str) -> str:
        return _SPLIT_WORD.sub(self._mended, text).replace("\xad", "")

    def _mended(self, match: re.Match[str]) -> str:
        first, mark, second = match.groups()
        if second == "and":  # "short- and long-term"
            return f"{first}- and"
        hyphen = "-" if mark == "-" and self._belongs(first, second) else ""
        return first + hyphen + second

    def _belongs(self, first: str, second: str) -> bool:
        if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
            return True
        first, second = first.lower(), second.lower()
        if first + second in self._words:
            return False
        if f"{first}-{second}" in self._words or first in _ALWAYS_HYPHENATED:
            return True
        is_counted = second.removesuffix("s") in _UNITS or second in _NUMBERS
        if first in _NUMBERS or first in ("mid", "multi"):
            return is_counted or second in ("morning", "afternoon", "evening")
        return first in _UNITS and second in ("old", "olds", "long", "end")
