"""What every kernel does, and the weighted sum of kernels that a model uses."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from hashlib import blake2b
from typing import Any, ClassVar, Generic, TypeVar

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.classifier.pairing import PairedSentence

Block = TypeVar("Block")
Floats = NDArray[np.floating[Any]]
Views = tuple[bytes, ...]
"""A pair as each kernel of a sum sees it."""

BLOCK_SIZE = 400
"""The most examples on a side of a tile. A power of two would make turning a tile slow."""


@dataclass(frozen=True, kw_only=True)
class Kernel(ABC, Generic[Block]):
    """A similarity between pairs, each of which it sees as a *view*: a string of bytes.

    An entry depends on its two views alone, to the last bit. So tiles can be cached and shared, and
    a prediction does not depend on its batch.
    """

    kind: ClassVar[str]
    needs_vectors: ClassVar[bool] = False
    version: ClassVar[int] = 1
    """Raised with any change to the views or entries, so that older models are refitted."""
    weight: float = 1.0

    @abstractmethod
    def views(self, sentences: Sequence[PairedSentence[Any]]) -> list[bytes]:
        """One for each pair, in order."""

    @abstractmethod
    def prepare(self, views: Sequence[bytes]) -> Block:
        """Do the work that all the tiles of these views share."""

    @abstractmethod
    def matrix(self, rows: Block, columns: Block) -> Floats:
        """The entries, without `weight`."""

    @abstractmethod
    def scorer(
        self, support: Sequence[bytes], coefficients: Floats
    ) -> Callable[[Sequence[bytes]], Floats]:
        """The function from views to K(views, support) @ coefficients, by the fastest way."""


@dataclass(frozen=True)
class KernelSum:
    """K(x, y) = Σ weightᵢ · Kᵢ(x, y)."""

    terms: tuple[Kernel[Any], ...]

    @property
    def needs_vectors(self) -> bool:
        return any(term.needs_vectors for term in self.terms)

    @property
    def id(self) -> str:
        """A hash of the settings, which changes whenever a view or an entry would."""
        settings = [(term.kind, term.version, asdict(term)) for term in self.terms]
        return blake2b(orjson.dumps(settings), digest_size=8).hexdigest()

    def views(self, sentences: Sequence[PairedSentence[Any]]) -> list[Views]:
        views: list[Views] = []
        for block in blocks_of(len(sentences)):  # bounds the terms' arrays
            views += zip(*(term.views(sentences[block]) for term in self.terms), strict=True)
        return views

    def prepare(self, views: Sequence[Views]) -> list[Any]:
        return [term.prepare([view[i] for view in views]) for i, term in enumerate(self.terms)]

    def matrix(self, rows: list[Any], columns: list[Any]) -> Floats:
        parts = map(_weighted_matrix, self.terms, rows, columns)
        total = next(parts)
        for part in parts:
            total += part
        return total

    def scorer(
        self, support: Sequence[Views], coefficients: Floats
    ) -> Callable[[Sequence[Views]], Floats]:
        scorers = [
            term.scorer([view[i] for view in support], term.weight * coefficients)
            for i, term in enumerate(self.terms)
        ]

        def score(views: Sequence[Views]) -> Floats:
            columns = zip(scorers, zip(*views, strict=True), strict=True)
            return np.asarray(sum(scorer(column) for scorer, column in columns))

        return score


def _weighted_matrix(kernel: Kernel[Block], rows: Block, columns: Block) -> Floats:
    matrix = kernel.matrix(rows, columns)
    if kernel.weight != 1:
        matrix *= np.float32(kernel.weight)
    return matrix


def blocks_of(count: int) -> list[slice]:
    """Cuts `count` rows into slices of `BLOCK_SIZE`."""
    return [slice(start, start + BLOCK_SIZE) for start in range(0, count, BLOCK_SIZE)]
