"""The network's graphs, on ONNX Runtime."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tlink.parser.bundled.packing import Packing
from tlink.runtime.cores import lanes
from tlink.runtime.onnx import Graph, open_graph
from tlink.runtime.parts import batched_by_size

Array = NDArray[Any]
Batch = tuple[Packing, Array]
"""Some sentences' rows, one a position, laid end to end."""

_BATCH_POSITIONS = 512  # larger batches fall out of the processor's cache
_FEW_BATCHES = 2


def pack(sentences: list[Array]) -> list[Batch]:
    """The sentences' rows in batches."""
    return [
        (Packing([len(rows) - 1 for rows in batch]), np.concatenate(batch))
        for batch in batched_by_size(sentences, len, _BATCH_POSITIONS)
    ]


class HalfNetwork:
    """Runs one half of the network.

    Each core gets a copy of the graph: threads that share one share its buffers too, which makes
    them a sixth slower.
    """

    def __init__(self, path: Path, input_name: str) -> None:
        self._path, self._input_name, self._first = path, input_name, open_graph(path)
        self._idle: LifoQueue[Graph | None] = LifoQueue()
        for graph in [None] * (lanes() - 1) + [self._first]:
            self._idle.put(graph)

    def run(self, batches: list[Batch]) -> list[list[Array]]:
        """The graph's outputs for each batch."""
        inputs = [
            {self._input_name: rows, "positions": packing.positions, "lengths": packing.lengths}
            for packing, rows in batches
        ]
        # A little work shares a busy copy rather than wait behind a book.
        with self._borrow(wait=len(batches) > _FEW_BATCHES) as graph:
            # Back to back: a NumPy call between them would give the interpreter away.
            return [graph.run(None, each) for each in inputs]

    @contextmanager
    def _borrow(self, *, wait: bool) -> Iterator[Graph]:
        try:
            graph = self._idle.get(wait)
        except Empty:
            yield self._first
            return
        try:
            graph = graph or open_graph(self._path)
            yield graph
        finally:
            self._idle.put(graph)
