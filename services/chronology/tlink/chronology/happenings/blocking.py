"""Picks the pairs of tellings that are worth scoring: a bounded number for each telling.

Each passage is compared with the few that share most of its rare words, and each telling with the
few in those passages that are most like it.
"""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.bags import in_ranges, weightiest
from tlink.chronology.happenings.features import Profiles
from tlink.chronology.happenings.profiling import NO_MENTION
from tlink.chronology.happenings.words import Floats, Ints, Places
from tlink.runtime.stopping import checkpoint

_CANDIDATES = 24
_SIMILAR_ACTION = 0.3
_RELATED = 0.12
"""Neighbours that are less alike than this hardly ever tell one happening."""
_WORTH_SCORING = 1.25
_PASSAGES_AT_ONCE = 32


def candidate_pairs(profiles: Profiles, passages: Places | None = None) -> tuple[Ints, Ints]:
    """The places of the two tellings of each pair, the earlier first.

    Given `passages`, they are only the pairs that the tellings of those pick.
    """
    passages = np.arange(len(profiles.passages)) if passages is None else passages
    blocker, starts = _Blocker(profiles), range(0, len(passages), _PASSAGES_AT_ONCE)
    found = (blocker.keys(passages[at : at + _PASSAGES_AT_ONCE]) for at in starts)
    keys = np.concatenate([np.zeros(0, np.intp), *found])
    keys.sort()  # many times faster than `np.unique`, which hashes
    earlier, later = np.divmod(keys[np.diff(keys, prepend=-1) > 0], len(profiles.tellings))
    return earlier.astype(np.int32), later.astype(np.int32)


class _Blocker:
    def __init__(self, profiles: Profiles) -> None:
        self._profiles, tellings = profiles, profiles.tellings
        self._roots, self._is_listed = (
            tellings["root"].copy(),
            profiles.outlines["mention"] != NO_MENTION,
        )
        self._sentence_of, self._denies = (
            tellings["sentence"].copy(),
            profiles.outlines["denies"].copy(),
        )
        self._sizes = np.bincount(tellings["passage"])
        self._firsts = self._sizes.cumsum() - self._sizes

    def keys(self, passages: Places) -> Places:
        """A number for each pair that a rough score puts first for a telling of these passages."""
        checkpoint()
        neighbours = self._profiles.neighbours[passages]
        found = map(self._alike, neighbours["stem"] - 1, neighbours["weight"].astype(np.float32))
        first, second, rough = map(np.concatenate, zip(*found, strict=True))
        kept = np.flatnonzero((rough >= _WORTH_SCORING) & self._may_matter(first, second))
        best = kept[weightiest(first[kept], rough[kept], _CANDIDATES)[0]]
        first, second = first[best], second[best]
        keys: Places = np.minimum(first, second) * len(self._roots) + np.maximum(first, second)
        return keys

    def _may_matter(self, first: Places, second: Places) -> NDArray[np.bool_]:
        """A telling that has no entry of its own can only add a document or a side to another's."""
        documents, one, other = (
            self._profiles.documents,
            self._is_listed[first],
            self._is_listed[second],
        )
        adds = (documents[first] != documents[second]) | (
            self._denies[first] != self._denies[second]
        )
        matters: NDArray[np.bool_] = np.where(one & other, first != second, (one | other) & adds)
        return matters

    def _alike(self, passages: Ints, likeness: Floats) -> tuple[Places, Places, Floats]:
        """Pairs the first passage's tellings with those of a like action in them all, and scores
        each pair by its actions, its sentences and its passages."""
        profiles, passages = self._profiles, passages[likeness >= _RELATED]
        owners, places = in_ranges(self._firsts[passages], self._sizes[passages])
        own = self._sizes[passages[0]]
        vectors, roots = profiles.actions.take(profiles.action_of[places], 0), self._roots[places]
        actions = vectors[:own] @ vectors.T
        np.putmask(actions, roots[:own, None] == roots, 1)
        alike = np.flatnonzero(actions >= _SIMILAR_ACTION)
        rows, columns = np.divmod(alike, len(places))
        sentence_of = self._sentence_of[places]
        is_new = np.concatenate(([True], sentence_of[1:] != sentence_of[:-1]))
        vectors = profiles.sentence_meanings.take(sentence_of[is_new], 0)
        sentence_of = is_new.cumsum() - 1
        sentences = vectors[: sentence_of[own - 1] + 1] @ vectors.T
        rough = actions.take(alike) + sentences[sentence_of[rows], sentence_of[columns]]
        return places[rows], places[columns], rough + likeness[owners[columns]]
