"""The network's three graphs, on ONNX Runtime."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from queue import Empty, LifoQueue
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tlink.parser.bundled.packing import Packing
from tlink.runtime.cores import cores
from tlink.runtime.parts import pages_by_size

Array = NDArray[Any]
Batches = list[tuple[Packing, list[Array]]]
"""Each batch's packing, and the graph's outputs for its rows."""

_BATCH_POSITIONS = 512  # larger batches fall out of the processor's cache
_MOST_COPIES = 8  # of 55 MB each; the interpreter could not keep more threads busy
_FEW_WORDS = 1_000


class Network:
    """The two halves take an array for each sentence, with a row for its root and each word."""

    def __init__(self, folder: Path) -> None:
        self._lower, self._upper, self._labeller = (
            _session(folder / f"{part}.onnx") for part in ("lower", "upper", "labeller")
        )

    def lower(self, ids: list[Array]) -> Batches:
        """Gives events, times and hidden states."""
        return _run(self._lower, "ids", ids)

    def upper(self, hidden: list[Array]) -> Batches:
        """Gives events, times, arcs, roles, tags and vectors."""
        return _run(self._upper, "hidden", hidden)

    def labels(self, roles: Array, parents: Array) -> Array:
        """The relation of each row to its head, whose row is in `parents`."""
        labels: Array = self._labeller.run(None, {"roles": roles, "parents": parents})[0]
        return labels


class Networks:
    """A copy for each core. Threads that share one also share its buffers, and lose a sixth."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._first = folder, Network(folder)
        self._idle: LifoQueue[Network | None] = LifoQueue()
        for network in [None] * (min(cores(), _MOST_COPIES) - 1) + [self._first]:
            self._idle.put(network)

    @contextmanager
    def borrow(self, words: int) -> Iterator[Network]:
        """For so many words. A few share a busy copy rather than wait behind a book."""
        try:
            network = self._idle.get(block=words > _FEW_WORDS)
        except Empty:
            yield self._first
            return
        try:
            network = network or Network(self._folder)
            yield network
        finally:
            self._idle.put(network)


def _run(half: onnxruntime.InferenceSession, name: str, sentences: list[Array]) -> Batches:
    batches = list(pages_by_size(sentences, len, _BATCH_POSITIONS))
    packings = [Packing([len(rows) - 1 for rows in batch]) for batch in batches]
    inputs = [
        {name: np.concatenate(batch), "positions": packing.positions, "lengths": packing.lengths}
        for batch, packing in zip(batches, packings, strict=True)
    ]
    # Back to back: any NumPy call between them would hand the interpreter to another thread.
    return list(zip(packings, [half.run(None, batch) for batch in inputs], strict=True))


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are better spent on more documents
    options.enable_mem_pattern = False  # shapes change with every call
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
