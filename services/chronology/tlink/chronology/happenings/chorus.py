"""Finds what several documents of a story tell with one word, and date to one day.

Their sentences may have little else in common, so the scorer doubts each pair: "a gunman shot three
people", "Monday's shooting". It is their number that makes them one happening.
"""

from collections.abc import Sequence

import numpy as np

from tlink.chronology.happenings.datings import FEW_DAYS, is_routine
from tlink.chronology.happenings.tellings import Telling
from tlink.chronology.happenings.words import Floats, Ints, Places, numbered, stem_of

WIDELY_TOLD = 3
"""A happening of so many documents is the story's own, which they tell in many wordings."""
CONCEIVABLE = 0.1
"""A pair with less than this chance is of two stories, or plainly of two happenings."""


def in_chorus(items: Sequence[Telling], first: Ints, second: Ints, chances: Floats) -> Places:
    """The places of such pairs among those given, the likeliest first."""
    starts, ends = np.array(list(map(_days, items))).T
    is_one_day = (starts[first] <= ends[second]) & (starts[second] <= ends[first])
    found = np.flatnonzero(is_one_day & (chances >= CONCEIVABLE))
    stems = {lemma: stem_of(lemma) for lemma in {each.signature.lemma for each in items}}
    words = numbered(stems[each.signature.lemma] for each in items)
    found = found[words[first[found]] == words[second[found]]]

    documents = np.array([each.document for each in items], np.int64)
    own, other = np.r_[first[found], second[found]], np.r_[second[found], first[found]]
    across, count = documents[own] != documents[other], documents[-1] + 1
    voices = np.unique(own[across] * count + documents[other[across]]) // count
    is_wide = np.bincount(voices, minlength=len(items)) + 1 >= WIDELY_TOLD
    found = found[is_wide[first[found]] | is_wide[second[found]]]
    likeliest_first: Places = found[np.argsort(-chances[found], kind="stable")]
    return likeliest_first


def _days(telling: Telling) -> tuple[float, float]:
    """Its first and last day; or, if it can be in no chorus, days that overlap none."""
    extent = telling.extent
    if not extent or extent.origin or extent.days > FEW_DAYS or is_routine(telling.signature):
        return np.inf, -np.inf
    return extent.first, extent.last
