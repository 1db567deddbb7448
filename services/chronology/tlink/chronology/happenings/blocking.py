"""Picks the pairs of tellings that are worth scoring: a bounded number for each telling.

Each passage is compared with the few that share most of its rare words, and each telling with the
few in those passages that are most like it.
"""

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.features import Profiles
from tlink.chronology.happenings.words import Floats, Ints, places_in_runs
from tlink.runtime.stopping import checkpoint

_CANDIDATES = 24
_SIMILAR_ACTION = 0.3
_WORTH_SCORING = 1.25


def candidate_pairs(profiles: Profiles) -> tuple[Ints, Ints]:
    """The places of the two tellings of each pair, the earlier first."""
    neighbours = profiles.neighbours
    firsts = np.searchsorted(profiles.passage_of, np.arange(len(neighbours.stems) + 1))
    sizes, keys = np.diff(firsts), []
    for passage, (others, likeness) in enumerate(zip(*neighbours, strict=True)):
        checkpoint()
        others = others[others > 0] - 1
        owners = np.repeat(np.arange(len(others)), sizes[others])
        rows = np.arange(firsts[passage], firsts[passage + 1])
        columns = firsts[others][owners] + places_in_runs(owners)
        first, second = _likeliest(profiles, rows, columns, likeness[owners])
        keys.append(np.minimum(first, second) * len(profiles.roots) + np.maximum(first, second))
    pairs = np.sort(np.concatenate(keys))  # many times faster than `np.unique`, which hashes
    earlier, later = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(profiles.roots))
    return earlier.astype(np.int32), later.astype(np.int32)


def _likeliest(
    profiles: Profiles, rows: NDArray[np.intp], columns: NDArray[np.intp], story: Floats
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Pairs each of the `rows` with the `columns` that a rough score puts first."""
    actions = profiles.actions[rows] @ profiles.actions[columns].T
    actions[profiles.roots[rows, None] == profiles.roots[columns]] = 1
    meanings, sentence_of = profiles.sentence_meanings, profiles.sentence_of
    rough = actions + story + meanings[sentence_of[rows]] @ meanings[sentence_of[columns]].T
    likely = np.flatnonzero((actions >= _SIMILAR_ACTION) & (rough >= _WORTH_SCORING))
    first, second = rows[likely // len(columns)], columns[likely % len(columns)]
    rough = rough.take(likely)
    is_wanted = (first != second) & (profiles.is_listed[first] | profiles.is_listed[second])
    kept = np.flatnonzero(is_wanted)
    best = kept[np.lexsort((-rough[kept], first[kept]))][places_in_runs(first[kept]) < _CANDIDATES]
    return first[best], second[best]
