"""The best dependency tree for a sentence's arc scores. Position 0 is the root."""

import numpy as np
from numpy.typing import NDArray

from tlink.parser.bundled.packing import Packing

Heads = NDArray[np.intp]

_ROOT_CHARGES = (2, 6, 1e6)
"""The last always works, but is slow, since it draws the whole sentence into cycles."""


def best_trees(arcs: NDArray[np.float32], packing: Packing) -> Heads:
    """Each row's head, from `arcs[row, position]`, which it alters. A tree has one root word."""
    arcs[packing.rows, packing.positions] = -np.inf
    heads: Heads = arcs.argmax(1)
    heads[packing.roots] = 0
    # Each word's best head nearly always makes a tree already: then all its ancestors reach 0.
    ancestors = heads + packing.root_of_row
    for _ in range(arcs.shape[1].bit_length()):
        ancestors = ancestors[ancestors]
    cyclic = np.logical_or.reduceat(ancestors != packing.root_of_row, packing.roots)
    root_words = np.add.reduceat(heads == 0, packing.roots) - 1
    for sentence in (cyclic | (root_words != 1)).nonzero()[0]:
        rows = slice(packing.roots[sentence], packing.words[sentence].stop)
        heads[rows] = _with_one_root_word(arcs[rows, : packing.lengths[sentence]])
    return heads


def _with_one_root_word(arcs: NDArray[np.float32]) -> Heads:
    """Charges for each root word, until the best tree has one. It is then the best of those too."""
    for charge in _ROOT_CHARGES:
        scores = arcs.astype(np.float64)
        scores[:, 0] -= charge
        heads = _chu_liu_edmonds(scores)
        if np.count_nonzero(heads) == len(heads) - 2:
            break
    return heads


def _chu_liu_edmonds(scores: NDArray[np.float64]) -> Heads:
    """Contracts each cycle into its first word, then opens the cycles again, last first."""
    contracted = []
    while True:
        heads: Heads = scores.argmax(1)
        heads[0] = 0
        if not (words := _cycle(heads.tolist())):
            break
        cycle, first = np.array(words), words[0]
        entering = scores.take(cycle, 0) - scores[cycle, heads[cycle]][:, None]
        leaving = scores.take(cycle, 1)
        contracted.append((cycle, heads[cycle], entering.argmax(0), leaving.argmax(1)))
        scores[first], scores[:, first] = entering.max(0), leaving.max(1)
        scores[first, first] = -np.inf
        for word in words[1:]:
            scores[word] = scores[:, word] = -np.inf
    for cycle, inner_heads, entry, exit_ in reversed(contracted):
        outer_head = heads[cycle[0]]
        below = heads == cycle[0]
        heads[below] = cycle[exit_[below]]
        heads[cycle] = inner_heads
        heads[cycle[entry[outer_head]]] = outer_head
    return heads


def _cycle(heads: list[int]) -> list[int]:
    """The words of some cycle, or none."""
    visitor = [0] * len(heads)
    for start in range(1, len(heads)):
        word = start
        while word and not visitor[word]:
            visitor[word], word = start, heads[word]
        if word and visitor[word] == start:
            cycle = [word]
            while heads[cycle[-1]] != word:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []
