"""Finds, for each passage, the few others that seem to tell the same story."""

import numpy as np

from tlink.chronology.happenings.words import Bags

_SHARERS = 12
"""Of the passages that have a word, each is paired with so many on either side."""
_NEIGHBOURS = 20
_RELATED = 0.06
_ONE_STORY = 0.5
"""Passages that are more alike than this, as one is with itself, count as just so alike."""


def nearest_passages(passages: Bags) -> Bags:
    """Bags that hold passages in place of stems, numbered from 1: each one itself, and then those
    most like it. The weights say how alike they are."""
    count = len(passages.stems)
    owners, places = np.nonzero(passages.stems)
    stems, weights = passages.stems[owners, places], passages.weights[owners, places]
    order = np.lexsort((weights, stems))
    owners, stems, weights = owners[order], stems[order], weights[order]
    keys, products = [np.arange(count) * (count + 1)], [np.full(count, 2.0)]
    for gap in range(1, _SHARERS + 1):
        left = np.flatnonzero(stems[gap:] == stems[:-gap])
        first, second = owners[left], owners[left + gap]
        keys += [first * count + second, second * count + first]
        products += [weights[left] * weights[left + gap]] * 2
    pairs, back = np.unique(np.concatenate(keys), return_inverse=True)
    likeness = np.bincount(back, np.concatenate(products)).astype(np.float32)
    own, other = np.divmod(pairs[likeness >= _RELATED], count)
    likeness = likeness[likeness >= _RELATED]
    nearest = Bags.of_weightiest(count, own, other + 1, likeness, _NEIGHBOURS + 1)
    return Bags(nearest.stems, np.minimum(nearest.weights, _ONE_STORY))
