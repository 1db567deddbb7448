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
Batches = list[tuple[Packing, list[Array]]]
"""Each batch's packing, and the graph's outputs for its rows."""

_BATCH_POSITIONS = 512  # larger batches fall out of the processor's cache
_FEW_BATCHES = 2


class HalfNetwork:
    """Runs one half of the network. It takes an array for each sentence, with a row a position.

    Each core gets a copy of the graph: threads that share one share its buffers too, which makes
    them a sixth slower.
    """

    def __init__(self, path: Path, input_name: str) -> None:
        self._path, self._input_name, self._first = path, input_name, open_graph(path)
        self._idle: LifoQueue[Graph | None] = LifoQueue()
        for graph in [None] * (lanes() - 1) + [self._first]:
            self._idle.put(graph)

    def run(self, sentences: list[Array]) -> Batches:
        batches = list(batched_by_size(sentences, len, _BATCH_POSITIONS))
        packings = [Packing([len(rows) - 1 for rows in batch]) for batch in batches]
        inputs = list(map(self._inputs, batches, packings))
        # A little work shares a busy copy rather than wait behind a book.
        with self._borrow(wait=len(batches) > _FEW_BATCHES) as graph:
            # Back to back: a NumPy call between them would give the interpreter away.
            outputs = [graph.run(None, each) for each in inputs]
        return list(zip(packings, outputs, strict=True))

    def _inputs(self, batch: list[Array], packing: Packing) -> dict[str, Array]:
        rows = np.concatenate(batch)
        return {self._input_name: rows, "positions": packing.positions, "lengths": packing.lengths}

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
