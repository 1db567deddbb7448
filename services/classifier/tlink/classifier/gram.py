"""Gram matrices, computed tile by tile."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np

from tlink.classifier.cache import Group, TileCache, digests_of
from tlink.classifier.kernels.base import Floats, KernelSum, Views, blocks_of

Progress = Callable[[float], None]


def gram_matrix(
    kernel: KernelSum,
    views: Sequence[Views],
    tiles: TileCache | None = None,
    progress: Progress = lambda fraction: None,
) -> Floats:
    """K(views, views) in single precision. `tiles` changes the time it takes, and no bit of it."""
    digests = digests_of(views) if tiles else np.arange(len(views), dtype=np.uint64)
    groups = tiles.group(digests) if tiles else Group.consecutive(digests, np.arange(len(views)))
    starts = np.cumsum([0, *(len(group.rows) for group in groups)]).tolist()
    gram = np.empty((len(views), len(views)), np.float32)

    @cache
    def block(number: int) -> list[Any]:
        return kernel.prepare([views[row] for row in groups[number].rows])

    for i, group in enumerate(groups):
        progress((starts[i] / len(views)) ** 2)
        others = groups[: i + 1]
        known = tiles.fetch(group, others) if tiles else {}
        fresh = {j: kernel.matrix(block(i), block(j)) for j in range(i + 1) if j not in known}
        if tiles:
            tiles.store(group, [(others[j], tile) for j, tile in fresh.items()])
        for j, tile in (known | fresh).items():
            gram[starts[i] : starts[i + 1], starts[j] : starts[j + 1]] = tile
            gram[starts[j] : starts[j + 1], starts[i] : starts[i + 1]] = tile.T
    return _in_order(gram, np.concatenate([group.rows for group in groups]))


def cross_matrix(
    kernel: KernelSum,
    rows: Sequence[Views],
    columns: Sequence[Views],
    progress: Progress = lambda fraction: None,
) -> Floats:
    """K(rows, columns) in single precision."""
    matrix = np.empty((len(rows), len(columns)), np.float32)
    prepared = [(block, kernel.prepare(columns[block])) for block in blocks_of(len(columns))]
    for block in blocks_of(len(rows)):
        progress(block.start / len(rows))
        left = kernel.prepare(rows[block])
        for place, right in prepared:
            matrix[block, place] = kernel.matrix(left, right)
    return matrix


def _in_order(gram: Floats, examples: np.ndarray[Any, Any]) -> Floats:
    """The matrix of `examples` with example 0 first. SVC's answer depends a little on the order."""
    if (np.diff(examples) == 1).all():
        return gram
    places = np.argsort(examples)
    ordered = np.empty_like(gram)
    for row, place in zip(ordered, places, strict=True):
        gram[place].take(places, out=row, mode="wrap")  # the default mode buffers
    return ordered
