"""Sentences laid end to end, so that any lengths can share a batch with no padding."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

import numpy as np


class Packing:
    """Where sentences of these lengths lie in an array. Each has a root row, then one a word."""

    def __init__(self, words: Sequence[int]) -> None:
        edges = list(accumulate((count + 1 for count in words), initial=0))
        self.words = [slice(root + 1, end) for root, end in pairwise(edges)]
        self.roots, self.lengths = np.array(edges[:-1]), np.add(words, 1)
        self.rows = np.arange(edges[-1])
        self.root_of_row = self.roots.repeat(self.lengths)
        self.positions = self.rows - self.root_of_row
