"""A convolution kernel over one of Ng & Kan's two trees."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.kernels.base import Floats, Kernel, blocks_of
from tlink.classifier.kernels.forest import Forest, build_forest, encode
from tlink.classifier.pairing import PairedSentence
from tlink.document.pairs import Pair
from tlink.document.trees import path_tree, time_tree

if TYPE_CHECKING:
    from tlink.classifier.kernels.convolution import Rule

_TREES = {"path": path_tree, "time": time_tree}


class Trees(NamedTuple):
    """The distinct trees of a block, 1/√K(T, T) for each, and which of them each view has."""

    forest: Forest
    scales: Floats
    of_view: NDArray[np.intp]


@dataclass(frozen=True, kw_only=True)
class TreeKernel(Kernel[Trees]):
    """K(T, U) / √(K(T, T) · K(U, U)), or 0 for a tree with no fragment.

    `variant` is "st" (Vishwanathan & Smola 2002), "sst" (Collins & Duffy 2001) or "pt" (Moschitti
    2006, with λ charged for gaps). numba is imported only when an entry is needed.
    """

    kind = "tree"
    tree: Literal["path", "time"]
    variant: str = "pt"
    lam: float = 0.4
    mu: float = 0.4

    def views(self, sentences: Sequence[PairedSentence[Pair]]) -> list[bytes]:
        return [encode(_TREES[self.tree](pair)) for each in sentences for pair in each.pairs]

    def prepare(self, views: Sequence[bytes]) -> Trees:
        from tlink.classifier.kernels.convolution import self_kernels

        distinct = {view: place for place, view in enumerate(sorted(set(views), key=len))}
        forest = build_forest(list(distinct), by_production=self.variant != "pt")
        norms = np.sqrt(self_kernels(self._rule(), forest))
        scales = np.divide(1, norms, out=np.zeros_like(norms), where=norms > 0)
        return Trees(forest, scales, np.array([distinct[view] for view in views]))

    def matrix(self, rows: Trees, columns: Trees) -> Floats:
        from tlink.classifier.kernels.convolution import normalised_kernels

        kernels = normalised_kernels(
            self._rule(), rows.forest, rows.scales, columns.forest, columns.scales
        )
        return kernels.take(columns.of_view, 1).take(rows.of_view, 0)

    def scorer(
        self, support: Sequence[bytes], coefficients: Floats
    ) -> Callable[[Sequence[bytes]], Floats]:
        # Examples that share a tree share one coefficient.
        places = {view: place for place, view in enumerate(dict.fromkeys(support))}
        trees, summed = list(places), np.zeros((len(places), coefficients.shape[1]))
        np.add.at(summed, [places[view] for view in support], coefficients)
        blocks = [(self.prepare(trees[block]), summed[block]) for block in blocks_of(len(trees))]

        def score(views: Sequence[bytes]) -> Floats:
            rows = self.prepare(views)
            total = np.zeros((len(views), coefficients.shape[1]))
            for columns, weights in blocks:
                # Unlike BLAS, einsum sums a row in the same order whatever the other rows are.
                total += np.einsum("ij,jk->ik", self.matrix(rows, columns), weights)
            return total

        return score

    def _rule(self) -> "Rule":
        from tlink.classifier.kernels.convolution import VARIANTS, Rule

        return Rule(VARIANTS[self.variant], float(self.lam), float(self.mu))
