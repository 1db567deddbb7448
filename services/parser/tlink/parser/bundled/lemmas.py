"""Lemmas from a table of word endings, learned from the treebanks."""

from functools import lru_cache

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
        self.lemma = lru_cache(maxsize=2**15)(self._lemma)

    def _lemma(self, word: str, xpos: str) -> str:
        form, rules = normal_form(word, xpos), self._table.get(xpos, {})
        marked = "^" + form[-32:]
        for start in range(len(marked)):
            if rule := rules.get(marked[start:]):
                cut, added = rule
                return form[: len(form) - cut] + added or form
        return form
