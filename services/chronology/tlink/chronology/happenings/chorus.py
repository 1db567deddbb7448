"""Finds what several documents of a story tell with one word, and date to one day.

Their sentences may have little else in common, so the scorer doubts each pair: "a gunman shot three
people", "Monday's shooting". It is their number that makes them one happening.
"""

import numpy as np

from tlink.chronology.happenings.datings import FEW_DAYS, is_routine
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.words import Floats, Ints, Places, Records

WIDELY_TOLD = 3
"""A happening of so many documents is the story's own, which they tell in many wordings."""
CONCEIVABLE = 0.1
"""A pair with less than this chance is of two stories, or plainly of two happenings."""


def in_chorus(
    tellings: Records, documents: Ints, first: Ints, second: Ints, chances: Floats
) -> Places:
    """The places of such pairs among those given, the likeliest first."""
    found, (starts, ends) = np.flatnonzero(chances >= CONCEIVABLE), tellings["days"].T
    one, other = first[found], second[found]
    is_one_day = (starts[one] <= ends[other]) & (starts[other] <= ends[one])
    found = found[is_one_day & (tellings["root"][one] == tellings["root"][other])]

    own, other = np.r_[first[found], second[found]], np.r_[second[found], first[found]]
    across, count = documents[own] != documents[other], np.int64(documents[-1] + 1)
    voices = np.unique(own[across] * count + documents[other[across]]) // count
    is_wide = np.bincount(voices, minlength=len(tellings)) + 1 >= WIDELY_TOLD
    found = found[is_wide[first[found]] | is_wide[second[found]]]
    likeliest_first: Places = found[np.argsort(-chances[found], kind="stable")]
    return likeliest_first


def days_in_chorus(telling: Telling) -> tuple[float, float]:
    """Its first and last day; or, if it can be in no chorus, days that overlap none."""
    extent = telling.extent
    if not extent or extent.origin or extent.days > FEW_DAYS or is_routine(telling):
        return np.inf, -np.inf
    return extent.first, extent.last
