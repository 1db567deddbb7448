"""The ST, SST and PT kernels between two forests, compiled.

K(T, U) = Σ Δ(n, m) over the nodes of T and U, where Δ counts, with decay, the fragments that are
rooted at both. Δ is computed once for each two distinct subtrees, children first. It is kept in
single precision and summed in double, so the sums are exact and their order does not matter.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from tlink.classifier.kernels.base import Floats
from tlink.classifier.kernels.forest import Forest
from tlink.runtime.errors import LimitError

ST, SST, PT = range(3)
VARIANTS = {"st": ST, "sst": SST, "pt": PT}
MAX_CELLS = 2**28  # 1 GiB of Δ; a tile of news takes a thousandth of that

Function = TypeVar("Function", bound=Callable[..., Any])


def _compiled(function: Function) -> Function:
    return cast(Function, numba.njit(cache=True, nogil=True, inline="always")(function))


class Rule(NamedTuple):
    """Which recurrence gives Δ, and its decays λ and μ."""

    variant: int
    lam: float
    mu: float


class _Table(NamedTuple):
    """Δ(n, m) is `values[base[n] + m]` if `first[n] <= m < last[n]`, and otherwise 0."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]
    base: NDArray[np.int64]
    values: NDArray[np.float32]


def cross_kernels(rule: Rule, rows: Forest, columns: Forest) -> Floats:
    """K(T, U) for each tree T of `rows` and U of `columns`, not normalised."""
    table = _empty_table(rows, columns)
    _fill(rule, rows, columns, table)
    return _sum_by_tree(rows, columns, table)


def self_kernels(rule: Rule, forest: Forest) -> Floats:
    """K(T, T) for each tree."""
    return _sum_within_trees(rule, forest, _empty_table(forest, forest))


def _empty_table(rows: Forest, columns: Forest) -> _Table:
    first = np.searchsorted(columns.keys, rows.keys, "left")
    last = np.searchsorted(columns.keys, rows.keys, "right")
    cells = int((last - first).sum())
    if cells > MAX_CELLS:
        raise LimitError(f"The trees are too large: over {MAX_CELLS:,} matching nodes in one tile.")
    return _Table(first, last, np.cumsum(last - first) - last, np.empty(cells, np.float32))


@_compiled
def _known(table: _Table, n: int, m: int) -> float:
    if table.first[n] <= m < table.last[n]:
        return float(table.values[np.uint64(table.base[n] + m)])
    return 0.0


@_compiled
def _whole_productions(rule: Rule, a: Forest, n: int, b: Forest, m: int, table: _Table) -> float:
    """ST: λ · Π Δ(nᵢ, mᵢ), two leaves counting 1. SST: λ · Π (1 + Δ(nᵢ, mᵢ)). A leaf gives 0."""
    count = min(
        a.child_starts[n + 1] - a.child_starts[n], b.child_starts[m + 1] - b.child_starts[m]
    )
    delta = rule.lam if count else 0.0
    for i in range(count):
        left, right = a.children[a.child_starts[n] + i], b.children[b.child_starts[m] + i]
        if rule.variant == SST:
            delta *= 1.0 + _known(table, left, right)
        elif not (_is_leaf(a, left) and _is_leaf(b, right)):
            delta *= _known(table, left, right)
    return delta


@_compiled
def _is_leaf(forest: Forest, n: int) -> bool:
    return bool(forest.child_starts[n] == forest.child_starts[n + 1])


@_compiled
def _partial_productions(
    rule: Rule, a: Forest, n: int, b: Forest, m: int, table: _Table, before: Floats
) -> float:
    """PT: μ · (λ² + Σ λ^gaps · Π Δ) over equally long subsequences of the two nodes' children.

    Gaps are the children skipped inside a subsequence, as SVM-Light-TK counts them. `before[j]`
    holds the decayed sum of the matches that end at earlier children of n and before child j of m,
    so that subsequences of every length are summed in one pass.
    """
    start, end = b.child_starts[m], b.child_starts[m + 1]
    for j in range(start, end):
        before[j] = 0.0
    total = rule.lam * rule.lam
    for i in range(a.child_starts[n], a.child_starts[n + 1]):
        in_row = 0.0
        for j in range(start, end):
            ending_here = _known(table, a.children[i], b.children[j]) * (1.0 + before[j])
            before[j] = rule.lam * before[j] + in_row
            in_row = rule.lam * in_row + ending_here
            total += ending_here
    return rule.mu * total


@_compiled
def _store(rule: Rule, a: Forest, n: int, b: Forest, m: int, table: _Table, work: Floats) -> None:
    if rule.variant == PT:
        delta = _partial_productions(rule, a, n, b, m, table, work)
    else:
        delta = _whole_productions(rule, a, n, b, m, table)
    table.values[table.base[n] + m] = delta


@_compiled
def _fill(rule: Rule, a: Forest, b: Forest, table: _Table) -> None:
    work = np.empty(len(b.children))
    for n in a.order:
        for m in range(table.first[n], table.last[n]):
            _store(rule, a, n, b, m, table, work)


@_compiled
def _sum_by_tree(a: Forest, b: Forest, table: _Table) -> Floats:
    kernels = np.empty((len(a.tree_starts) - 1, len(b.tree_starts) - 1))
    with_node = np.empty(len(b.keys))
    for row in range(kernels.shape[0]):
        with_node[:] = 0.0
        for n in a.tree_nodes[a.tree_starts[row] : a.tree_starts[row + 1]]:
            for m in range(np.uint64(table.first[n]), np.uint64(table.last[n])):
                with_node[m] += table.values[np.uint64(table.base[n]) + m]
        for column in range(kernels.shape[1]):
            total = 0.0
            for place in range(b.tree_starts[column], b.tree_starts[column + 1]):
                total += with_node[b.tree_nodes[place]]
            kernels[row, column] = total
    return kernels


@_compiled
def _sum_within_trees(rule: Rule, forest: Forest, table: _Table) -> Floats:
    kernels = np.zeros(len(forest.tree_starts) - 1)
    work = np.empty(len(forest.children))
    for tree in range(len(kernels)):
        nodes = forest.tree_nodes[forest.tree_starts[tree] : forest.tree_starts[tree + 1]]
        for n in nodes:
            for m in nodes:
                if forest.keys[n] == forest.keys[m]:
                    _store(rule, forest, n, forest, m, table, work)
                    kernels[tree] += _known(table, n, m)
    return kernels
