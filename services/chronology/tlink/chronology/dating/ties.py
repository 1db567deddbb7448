"""Says how each two events lie in the text, by which the network lets them sway each other."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.story import Place
from tlink.document import Sentence

_SENTENCES_APART = (-20, -8, -4, -3, -2, -1, 0, 1, 2, 4, 10)
TIES = 2 * (len(_SENTENCES_APART) + 7)
_FURTHEST = 21
_ACROSS = np.searchsorted(_SENTENCES_APART, np.arange(-_FURTHEST, _FURTHEST + 1))


def ties_of(sentences: list[Sentence], places: Sequence[Place]) -> NDArray[np.int64]:
    """For each two events: how many sentences apart they are, or how they lie in their one
    sentence; and whether they have the same lemma."""
    numbers: dict[str, int] = {}
    facts = [
        (i, w, sentences[i].heads[w], numbers.setdefault(sentences[i].lemmas[w], len(numbers)))
        for i, w in places
    ]
    index, word, head, lemma = np.array(facts).T
    apart = index - index[:, None]
    ties = _ACROSS.take(apart + _FURTHEST, mode="clip")
    one, other = np.nonzero(apart == 0)
    within = 2 * (head[one] == word[other]) + 4 * (head[other] == word[one])
    ties[one, other] = len(_SENTENCES_APART) + 1 + (word[other] > word[one]) + within
    return np.asarray(2 * ties + (lemma == lemma[:, None]), np.int64)
