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
    """Nothing here allocates, so numba's reference counting, which costs 20 times Δ, is off."""
    compiler = numba.njit(cache=True, nogil=True, forceinline=True, _nrt=False)
    return cast(Function, compiler(function))


# numba's cache on disk holds this class's name, and fails to load if the class is renamed.
class Rule(NamedTuple):
    """Which recurrence gives Δ, and its decays λ and μ."""

    variant: int
    lam: float
    mu: float


class _Table(NamedTuple):
    """Δ(n, m) is `values[base[n] + m]` if `first[n] <= m < last[n]`, or else `values[0]`: 0."""

    first: NDArray[np.int64]
    last: NDArray[np.int64]
    base: NDArray[np.int64]
    values: NDArray[np.float32]


def normalised_kernels(
    rule: Rule, rows: Forest, row_scales: Floats, columns: Forest, column_scales: Floats
) -> Floats:
    """K(T, U) times the scales of T and U, for each tree T of `rows` and U of `columns`."""
    table = _empty_table(rows, columns)
    _fill(rule, rows, columns, table, np.empty((2, len(columns.children))))
    kernels = np.empty((len(row_scales), len(column_scales)), np.float32)
    work = np.empty(len(columns.keys))
    _sum_by_tree(rows, row_scales, columns, column_scales, table, work, kernels)
    return kernels


def self_kernels(rule: Rule, forest: Forest) -> Floats:
    """K(T, T) for each tree."""
    kernels, work = np.zeros(len(forest.tree_starts) - 1), np.empty((2, len(forest.children)))
    _sum_within_trees(rule, forest, _empty_table(forest, forest), work, kernels)
    return kernels


def _empty_table(rows: Forest, columns: Forest) -> _Table:
    first = np.searchsorted(columns.keys, rows.keys, "left")
    last = np.searchsorted(columns.keys, rows.keys, "right")
    cells = int((last - first).sum())
    if cells > MAX_CELLS:
        raise LimitError(f"The trees are too large: over {MAX_CELLS:,} matching nodes in one tile.")
    values = np.empty(1 + cells, np.float32)
    values[0] = 0
    return _Table(first, last, 1 + np.cumsum(last - first) - last, values)


@_compiled
def _row(table: _Table, n: int) -> tuple[int, int, int]:
    return table.first[n], table.last[n], table.base[n]


@_compiled
def _entry(table: _Table, row: tuple[int, int, int], m: int) -> float:
    """With no branch, which the processor could not predict."""
    first, last, base = row
    return float(table.values[np.uint64((base + m) * ((first <= m) & (m < last)))])


@_compiled
def _known(table: _Table, n: int, m: int) -> float:
    return _entry(table, _row(table, n), m)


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
    rule: Rule,
    a: Forest,
    n: int,
    b: Forest,
    first: int,
    last: int,
    table: _Table,
    work: Floats,
) -> None:
    """PT: μ · (λ² + Σ λ^gaps · Π Δ) over equally long subsequences of two nodes' children.

    Gaps are the children skipped inside a subsequence, as SVM-Light-TK counts them. `before[j]` is
    the decayed sum of the matches that end at earlier children of n and before child j of m, so
    subsequences of every length are summed in one pass. That pass serves all the nodes m at once.
    """
    before, ending = work[0], work[1]
    start, end = b.child_starts[first], b.child_starts[last]
    for j in range(start, end):
        before[j] = ending[j] = 0.0
    children = a.children[a.child_starts[n] : a.child_starts[n + 1]]
    for child in children[:-1]:
        row = _row(table, child)
        if row[0] == row[1]:  # a word that the other trees lack
            for j in range(start, end):
                before[j] *= rule.lam
            continue
        for m in range(np.uint32(first), np.uint32(last)):
            in_row = 0.0
            for j in range(b.child_starts[m], b.child_starts[m + 1]):
                earlier = before[j]
                here = _entry(table, row, b.children[j]) * (1.0 + earlier)
                before[j] = rule.lam * earlier + in_row
                in_row = rule.lam * in_row + here
                ending[j] += here
    # Nothing follows the last child, so its matches are added as the nodes are summed.
    row = _row(table, children[-1]) if len(children) else (0, 0, 0)
    for m in range(np.uint32(first), np.uint32(last)):
        total = rule.lam * rule.lam
        for j in range(b.child_starts[m], b.child_starts[m + 1]):
            total += ending[j] + _entry(table, row, b.children[j]) * (1.0 + before[j])
        table.values[np.uint64(table.base[n] + m)] = rule.mu * total


@_compiled
def _store(
    rule: Rule,
    a: Forest,
    n: int,
    b: Forest,
    first: int,
    last: int,
    table: _Table,
    work: Floats,
) -> None:
    """Works out Δ(n, m) for `first <= m < last`."""
    if rule.variant == PT:
        _partial_productions(rule, a, n, b, first, last, table, work)
    else:
        for m in range(first, last):
            table.values[table.base[n] + m] = _whole_productions(rule, a, n, b, m, table)


@_compiled
def _fill(rule: Rule, a: Forest, b: Forest, table: _Table, work: Floats) -> None:
    for n in a.order:
        _store(rule, a, n, b, table.first[n], table.last[n], table, work)


@_compiled
def _sum_by_tree(
    a: Forest,
    a_scales: Floats,
    b: Forest,
    b_scales: Floats,
    table: _Table,
    with_node: Floats,
    kernels: Floats,
) -> None:
    for row in range(len(a_scales)):
        with_node[:] = 0.0
        for n in a.tree_nodes[a.tree_starts[row] : a.tree_starts[row + 1]]:
            for m in range(np.uint64(table.first[n]), np.uint64(table.last[n])):
                with_node[m] += table.values[np.uint64(table.base[n]) + m]
        for column in range(len(b_scales)):
            total = 0.0
            for place in range(b.tree_starts[column], b.tree_starts[column + 1]):
                total += with_node[b.tree_nodes[place]]
            kernels[row, column] = total * (a_scales[row] * b_scales[column])


@_compiled
def _sum_within_trees(
    rule: Rule, forest: Forest, table: _Table, work: Floats, kernels: Floats
) -> None:
    for tree in range(len(kernels)):
        nodes = forest.tree_nodes[forest.tree_starts[tree] : forest.tree_starts[tree + 1]]
        for n in nodes:
            for m in nodes:
                if forest.keys[n] == forest.keys[m]:
                    _store(rule, forest, n, forest, int(m), int(m) + 1, table, work)
                    kernels[tree] += _known(table, n, m)
