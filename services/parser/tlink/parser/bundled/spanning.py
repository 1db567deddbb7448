"""The best dependency tree for a sentence's arc scores. Position 0 is the root."""

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.floating]
Heads = NDArray[np.intp]


def best_trees(arcs: Scores) -> Heads:
    """Heads for a batch of `arcs[sentence, child, head]`. Each tree has exactly one root word."""
    count, length, _ = arcs.shape
    arcs = np.where(np.eye(length, dtype=bool), -np.inf, arcs)
    heads: Heads = arcs.argmax(2)
    heads[:, 0] = 0
    # Each word's best head nearly always makes a tree already: then all its ancestors reach 0.
    ancestors, rows = heads, np.arange(count)[:, None]
    for _ in range(length.bit_length()):
        ancestors = ancestors[rows, ancestors]
    for row in np.flatnonzero(ancestors.any(1) | ((heads == 0).sum(1) != 2)):
        scores = arcs[row].astype(np.float64)
        scores[:, 0] -= 1e6  # so that a second root word never pays
        heads[row] = _chu_liu_edmonds(scores)
    return heads


def _chu_liu_edmonds(scores: NDArray[np.float64]) -> Heads:
    """Contracts each cycle into its first word, then opens the cycles again, last first."""
    places = np.arange(len(scores))
    contracted = []
    while True:
        heads: Heads = scores.argmax(1)
        heads[0] = 0
        if not (cycle := _cycle(heads.tolist())):
            break
        entering = scores[cycle] - scores[cycle, heads[cycle]][:, None]
        leaving = scores[:, cycle]
        contracted.append((cycle, heads[cycle], entering.argmax(0), leaving.argmax(1)))
        scores[cycle[0]], scores[:, cycle[0]] = entering.max(0), leaving.max(1)
        scores[cycle[1:]] = scores[:, cycle[1:]] = scores[cycle[0], cycle[0]] = -np.inf
    for cycle, inner_heads, entry, exit_ in reversed(contracted):
        outer_head = heads[cycle[0]]
        below = places[heads == cycle[0]]
        heads[below] = np.take(cycle, exit_[below])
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
