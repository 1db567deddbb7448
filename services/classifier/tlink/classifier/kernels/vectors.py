"""A kernel over the vector that the parser's encoder gives each pair."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from tlink.classifier.kernels.base import Floats, Kernel
from tlink.classifier.pairing import PairedSentence
from tlink.document.vectors import ROLE, pair_vectors
from tlink.runtime.errors import InputError


@dataclass(frozen=True, kw_only=True)
class VectorKernel(Kernel[Floats]):
    """K(x, y) = the mean of xᵢ · yᵢ. Sums of products of bytes are exact in single precision."""

    kind = "vectors"
    needs_vectors = True
    size: ClassVar[int] = 2 * ROLE
    steps: ClassVar[int] = 16
    """A view has a signed byte a dimension: its value times this."""

    def vectors(self, pairs: Sequence[Any]) -> Floats:
        """A row of `size` values for each pair."""
        return pair_vectors(pairs)

    def views(self, sentences: Sequence[PairedSentence[Any]]) -> list[bytes]:
        try:
            vectors = self.vectors([pair for sentence in sentences for pair in sentence.pairs])
        except (KeyError, ValueError):
            raise InputError("documents must be parsed with vectors for this model") from None
        steps = np.rint(vectors * self.steps).clip(-127, 127).astype(np.int8).tobytes()
        return [steps[start : start + self.size] for start in range(0, len(steps), self.size)]

    def prepare(self, views: Sequence[bytes]) -> Floats:
        values = np.frombuffer(b"".join(views), np.int8).reshape(len(views), self.size)
        return values.astype(np.float32)

    def matrix(self, rows: Floats, columns: Floats) -> Floats:
        products = rows @ columns.T
        products /= self.size * self.steps**2
        return products

    def scorer(
        self, support: Sequence[bytes], coefficients: Floats
    ) -> Callable[[Sequence[bytes]], Floats]:
        # Unlike BLAS, einsum sums in the same order whatever the batch or the number of threads.
        weights = np.einsum("ij,ik->kj", self.prepare(support), coefficients.astype(float))
        weights /= self.size * self.steps**2
        return lambda views: np.einsum("ij,kj->ik", self.prepare(views), weights)
