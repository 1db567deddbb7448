"""Lemmas from a table of word endings, learned from the treebanks."""

from collections.abc import Callable
from functools import partial
from operator import call

from tlink.runtime.memo import remembered

LemmaTable = dict[str, dict[str, tuple[int, str]]]
"""By Penn tag and word ending: how many letters to cut, and what to add. "^" starts a word."""

_KEEPS_CASE = ("NNP", "NNPS")


def normal_form(word: str, xpos: str) -> str:
    """The word as the table spells it: with a plain apostrophe, and capitals only in a name."""
    word = word.replace("’", "'")
    return word if xpos in _KEEPS_CASE else word.lower()


class Lemmatizer:
    """Applies the rule of the longest ending that the table has."""

    def __init__(self, table: LemmaTable) -> None:
        self._table = table
        self._for_tag = remembered(self._lemmatizer_for)

    def lemmas(self, words: list[str], xpos: list[str]) -> list[str]:
        return list(map(call, map(self._for_tag, xpos), words))

    def _lemmatizer_for(self, xpos: str) -> Callable[[str], str]:
        return remembered(partial(self._lemma, xpos))

    def _lemma(self, xpos: str, word: str) -> str:
        form, rules = normal_form(word, xpos), self._table.get(xpos, {})
        marked = "^" + form[-32:]
        for start in range(len(marked)):
            if rule := rules.get(marked[start:]):
                cut, added = rule
                return form[: len(form) - cut] + added or form
        return form
