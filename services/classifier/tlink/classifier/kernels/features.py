"""Kernels that count shared features. Their support vectors fold into one weight a feature."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.kernels.base import Floats, Kernel

if TYPE_CHECKING:
    from scipy.sparse import csc_array

Codes = NDArray[np.uint32]

_BITS = 20
_COMMON = 400  # a feature that adds to this many entries of a tile is quicker in a dense product


class Counts(NamedTuple):
    """A block's distinct features, how often each view has each, and the views' scales."""

    features: Codes
    counts: "csc_array"
    scales: Floats


@dataclass(frozen=True, kw_only=True)
class FeatureKernel(Kernel[Counts]):
    """K(x, y) = matches between the features of x and y / √(features of x · features of y).

    Features are hashed into 2²⁰ buckets, so a model holds no vocabulary.
    """

    @abstractmethod
    def hashes(self, views: Sequence[bytes]) -> tuple[Codes, NDArray[np.intp]]:
        """The features of all the views, end to end, and how many each view has (at least one)."""

    def prepare(self, views: Sequence[bytes]) -> Counts:
        from scipy.sparse import csc_array

        buckets, sizes = self._buckets(views)
        features, columns = np.unique(buckets, return_inverse=True)
        rows = np.repeat(np.arange(len(views)), sizes)
        counts = csc_array((np.ones(len(rows), np.float32), (rows, columns)))
        return Counts(features, counts, (sizes**-0.5).astype(np.float32))

    def matrix(self, rows: Counts, columns: Counts) -> Floats:
        _, ours, theirs = np.intersect1d(
            rows.features, columns.features, assume_unique=True, return_indices=True
        )
        common = (
            np.diff(rows.counts.indptr)[ours] * np.diff(columns.counts.indptr)[theirs] > _COMMON
        )
        # Sums of small whole numbers are exact, in whatever order BLAS adds them.
        matches = (
            rows.counts[:, ours[common]].toarray() @ columns.counts[:, theirs[common]].toarray().T
        )
        matches += (
            (columns.counts[:, theirs[~common]] @ rows.counts[:, ours[~common]].T).toarray().T
        )
        matches *= np.outer(rows.scales, columns.scales)
        return np.asarray(matches)

    def scorer(
        self, support: Sequence[bytes], coefficients: Floats
    ) -> Callable[[Sequence[bytes]], Floats]:
        buckets, sizes = self._buckets(support)
        # Row 0 of the weights is for the features that no support vector has.
        row_of = np.zeros(1 << _BITS, np.int32)
        row_of[buckets] = 1
        used = np.flatnonzero(row_of)
        row_of[used] = np.arange(1, len(used) + 1)
        rows = row_of.take(buckets).astype(np.intp)
        weights = np.empty((len(used) + 1, coefficients.shape[1]), np.float32)
        for label, column in enumerate(coefficients.T * sizes**-0.5):
            weights[:, label] = np.bincount(rows, np.repeat(column, sizes), len(weights))

        def score(views: Sequence[bytes]) -> Floats:
            buckets, sizes = self._buckets(views)
            sums = np.add.reduceat(weights.take(row_of.take(buckets), 0), sizes.cumsum() - sizes)
            return np.asarray(sums / np.sqrt(sizes)[:, None])

        return score

    def _buckets(self, views: Sequence[bytes]) -> tuple[Codes, NDArray[np.intp]]:
        hashes, sizes = self.hashes(views)
        return hashes >> np.uint32(32 - _BITS), sizes


def encode(cues: Sequence[str]) -> bytes:
    """Four bytes of hash for each string, the same on every machine."""
    return b"".join(map(_code, cues))


@lru_cache(maxsize=1 << 15)
def _code(cue: str) -> bytes:
    return crc32(cue.encode(), 1).to_bytes(4, "little")


def decode(views: Sequence[bytes]) -> Codes:
    """The feature codes of these views, end to end."""
    return np.frombuffer(b"".join(views), "<u4")
