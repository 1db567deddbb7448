"""Bags of words: the rarest stems of a stretch of text, with their weights.

A bag is a row of `SLOT`s, the weightiest first and padded with zeros. Its weights have length 1,
unless it is empty. `row` is that of the word in the table.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.words import Floats, Places, Records, Tokens, word_table

SLOT = np.dtype([("stem", "i4"), ("weight", "f2"), ("row", "u2")])
_BAGS_AT_ONCE = 128  # whose vectors fit in the processor's cache


class Wanted(NamedTuple):
    """Bags of this `width`. Each is of so many stretches of the text: its `pieces`."""

    starts: Places
    ends: Places
    width: int
    only_names: bool = False
    pieces: int = 1


def bags_of(tokens: Tokens, wanted: Sequence[Wanted]) -> list[Records]:
    """The bags of each kind. They are made together, which takes far fewer calls of NumPy."""
    counts = [len(each.starts) // each.pieces for each in wanted]
    widths, only_names, pieces = np.array([each[2:] for each in wanted]).T.repeat(counts, 1)
    firsts = tokens.starts.searchsorted(np.concatenate([each.starts for each in wanted]))
    lasts = tokens.starts.searchsorted(np.concatenate([each.ends for each in wanted]))
    stretches, places = in_ranges(firsts, np.maximum(lasts - firsts, 0))
    owners = np.arange(len(pieces)).repeat(pieces)[stretches]
    kept = tokens.words["is_name"][places] >= only_names[owners]
    slots = _weighed(owners[kept], tokens.words.take(places[kept]), widths)
    bags, start = [], 0
    for count, each in zip(counts, wanted, strict=True):
        bags.append(slots[start : start + count * each.width].reshape(count, each.width))
        start += count * each.width
    return bags


def _weighed(owners: Places, words: Records, widths: Places) -> Records:
    """The owners' bags, end to end. A word that is repeated weighs more."""
    keys = owners << 32 | words["stem"]
    order = keys.argsort(kind="stable")
    keys = keys[order]
    firsts = (places_in_runs(keys) == 0).nonzero()[0]
    repeats = keys.searchsorted(keys[firsts], "right") - firsts
    owners, firsts = keys[firsts] >> 32, order[firsts]
    weights = words["rarity"][firsts] * (1 + np.log(repeats))
    kept, places = weightiest(owners, weights, widths[owners])
    owners, weights, words = owners[kept], weights[kept], words.take(firsts[kept])
    slots, at = np.zeros(widths.sum(), SLOT), (widths.cumsum() - widths)[owners] + places
    slots["stem"][at], slots["row"][at] = words["stem"], words["row"]
    slots["weight"][at] = weights / np.sqrt(np.bincount(owners, weights**2))[owners]
    return slots


def weightiest(
    owners: Places, weights: NDArray[np.floating], most: Places | int
) -> tuple[Places, Places]:
    """The places of each owner's `most` weightiest, and their ranks among the owner's, from 0.

    The owners are in order, and the weights from 0 to 100.
    """
    ranks = places_in_runs(owners)
    is_kept = ranks < most
    return (owners * 128.0 - weights).argsort(kind="stable")[is_kept], ranks[is_kept]


def overlap(bags: Records, others: Records) -> Floats:
    """The cosine of each bag with the other in its row."""
    # NumPy is quick only along the last axis, so the pairs lie along that.
    own, theirs = bags["stem"].T.copy(), others["stem"].T.copy()
    own[own == 0] = -1  # so that padding matches nothing
    places, pair = np.divmod(np.flatnonzero(own[:, None] == theirs), len(bags))
    place, other_place = np.divmod(places, len(theirs))
    products = bags["weight"][pair, place].astype(np.float32) * others["weight"][pair, other_place]
    return np.bincount(pair, products, len(bags)).astype(np.float32)


def meanings(bags: Records) -> Floats:
    """A vector of length 1 for what each bag is about."""
    vectors = word_table().vectors
    summed = np.empty((len(bags), vectors.shape[1]), np.float32)
    for start in range(0, len(bags), _BAGS_AT_ONCE):
        some = bags[start : start + _BAGS_AT_ONCE]
        weights = some["weight"].astype(np.float32)[:, None]
        summed[start : start + _BAGS_AT_ONCE] = (weights @ vectors.take(some["row"], 0))[:, 0]
    return to_unit_rows(summed)


def to_unit_rows(rows: Floats) -> Floats:
    """Scales each row, in place, to length 1."""
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-6)[:, None]
    return rows


def in_ranges(starts: Places, lengths: Places) -> tuple[Places, Places]:
    """The numbers in some ranges: for each, the place of its range, and the number itself."""
    owners = np.arange(len(starts)).repeat(lengths)
    return owners, np.arange(len(owners)) + (starts + lengths - lengths.cumsum())[owners]


def places_in_runs(keys: NDArray[np.integer]) -> Places:
    """Each of the sorted keys' place, from 0, among those that equal it."""
    places = np.arange(len(keys))
    firsts = places.copy()
    firsts[1:] *= keys[1:] != keys[:-1]
    return places - np.maximum.accumulate(firsts)
