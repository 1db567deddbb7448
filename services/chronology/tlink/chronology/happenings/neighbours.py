"""Finds, for each passage, the few others that seem to tell the same story."""

import numpy as np

from tlink.chronology.happenings.bags import SLOT, weightiest
from tlink.chronology.happenings.words import Records

_SHARERS = 12
"""Of the passages that have a word, each is paired with so many on either side."""
_NEIGHBOURS = 20
_RELATED = 0.06
_ONE_STORY = 0.5
"""Passages that are more alike than this, as one is with itself, count as just so alike."""
_AT_ONCE = 128  # passages, each of which has up to a thousand pairs to sum


def nearest_passages(passages: Records) -> Records:
    """Bags that hold passages in place of stems, numbered from 1: each one itself, and then those
    most like it. The weights say how alike they are."""
    count = len(passages)
    owners, places = np.nonzero(passages["stem"])
    stems = passages["stem"][owners, places]
    weights = passages["weight"][owners, places].astype(np.float32)
    order = np.lexsort((weights, stems))
    owners, stems, weights = owners[order], stems[order], weights[order]
    sorted_at = np.empty_like(order)  # where each went, so that a run of passages finds its stems
    sorted_at[order] = np.arange(len(order))
    firsts = np.searchsorted(owners[sorted_at], np.arange(count + 1))
    gaps = np.r_[-_SHARERS:0, 1 : _SHARERS + 1]

    nearest = np.zeros((count, _NEIGHBOURS + 1), SLOT)
    for start in range(0, count, _AT_ONCE):
        end = min(start + _AT_ONCE, count)
        left = sorted_at[firsts[start] : firsts[end]]
        left, right = np.repeat(left, len(gaps)), (left[:, None] + gaps).ravel()
        shares = (
            (right >= 0) & (right < len(stems)) & (stems[left] == stems.take(right, mode="clip"))
        )
        left, right = left[shares], right[shares]
        keys = np.r_[np.arange(start, end) * (count + 1), owners[left] * count + owners[right]]
        products = np.r_[np.full(end - start, 2.0), weights[left] * weights[right]]
        pairs, back = np.unique(keys, return_inverse=True)
        likeness = np.bincount(back, products).astype(np.float32)
        own, other = np.divmod(pairs[likeness >= _RELATED], count)
        likeness = likeness[likeness >= _RELATED]
        kept, ranks = weightiest(own, likeness, _NEIGHBOURS + 1)
        nearest["stem"][own[kept], ranks] = other[kept] + 1
        nearest["weight"][own[kept], ranks] = np.minimum(likeness[kept], _ONE_STORY)
    return nearest
