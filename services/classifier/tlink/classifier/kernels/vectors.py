"""A kernel over the vector that the parser's encoder gives each pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from tlink.classifier.kernels.base import Floats, Kernel, PairedSentence
from tlink.document.vectors import ROLE, pair_vectors
from tlink.runtime.errors import InputError

_SIZE = 2 * ROLE
_STEPS = 16  # a view has a signed byte a dimension: its value times this


@dataclass(frozen=True, kw_only=True)
class VectorKernel(Kernel[Floats]):
    """K(x, y) = the mean of xᵢ · yᵢ. Sums of products of bytes are exact in single precision."""

    kind = "vectors"
    needs_vectors = True

    def views(self, sentences: Sequence[PairedSentence]) -> list[bytes]:
        try:
            vectors = pair_vectors([pair for sentence in sentences for pair in sentence.pairs])
        except (KeyError, ValueError):
            raise InputError("documents must be parsed with vectors for this model") from None
        steps = np.rint(vectors * _STEPS).clip(-127, 127).astype(np.int8).tobytes()
        return [steps[start : start + _SIZE] for start in range(0, len(steps), _SIZE)]

    def prepare(self, views: Sequence[bytes]) -> Floats:
        values = np.frombuffer(b"".join(views), np.int8).reshape(len(views), _SIZE)
        return values.astype(np.float32)

    def matrix(self, rows: Floats, columns: Floats) -> Floats:
        products = rows @ columns.T
        products /= _SIZE * _STEPS**2
        return products

    def scorer(
        self, support: Sequence[bytes], coefficients: Floats
    ) -> Callable[[Sequence[bytes]], Floats]:
        # Unlike BLAS, einsum sums in the same order whatever the batch or the number of threads.
        weights = np.einsum("ij,ik->kj", self.prepare(support), coefficients.astype(float))
        weights /= _SIZE * _STEPS**2
        return lambda views: np.einsum("ij,kj->ik", self.prepare(views), weights)
