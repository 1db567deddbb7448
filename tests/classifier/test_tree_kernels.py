"""The compiled kernels against published values and against their plain definitions."""

import re
from functools import cache
from itertools import combinations
from math import prod, sqrt
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.classifier.kernels import convolution
from tlink.classifier.kernels.base import KernelSum
from tlink.classifier.kernels.forest import encode
from tlink.classifier.kernels.trees import TreeKernel
from tlink.document.trees import Tree
from tlink.runtime.errors import LimitError

VARIANTS = ["st", "sst", "pt"]


def read(brackets):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", brackets):
        if token == "(":
            stack.append([])
        elif token == ")":
            label, *children = stack.pop()
            stack[-1].append(Tree(label.label, tuple(children)))
        else:
            stack[-1].append(Tree(token))
    return stack[0][0]


def matrix(rows, columns, **settings):
    kernel = TreeKernel(tree="path", **settings)
    return kernel.matrix(*(kernel.prepare(list(map(encode, side))) for side in (rows, columns)))


def nodes(tree):
    return [tree, *(node for child in tree.children for node in nodes(child))]


def by_definition(first, second, variant, lam, mu):
    def production(node):
        return node.label, [child.label for child in node.children]

    @cache
    def delta(n, m):
        if variant == "pt":
            return mu * (lam**2 + subsequences(n, m)) if n.label == m.label else 0
        if not n.children or production(n) != production(m):
            return 0
        pairs = zip(n.children, m.children, strict=True)
        if variant == "sst":
            return lam * prod(1 + delta(a, b) for a, b in pairs)
        return lam * prod(delta(a, b) if a.children or b.children else 1 for a, b in pairs)

    def subsequences(n, m):
        return sum(
            lam ** (ours[-1] - ours[0] + theirs[-1] - theirs[0] + 2 - 2 * length)
            * prod(delta(n.children[i], m.children[j]) for i, j in zip(ours, theirs, strict=True))
            for length in range(1, len(n.children) + 1)
            for ours in combinations(range(len(n.children)), length)
            for theirs in combinations(range(len(m.children)), length)
        )

    def raw(t, u):
        return sum(delta(n, m) for n in nodes(t) for m in nodes(u))

    norm = sqrt(raw(first, first) * raw(second, second))
    return raw(first, second) / norm if norm else 0


def grow(random, depth=3):
    children = [
        grow(random, depth - 1) for _ in range(random.choice([0, 1, 2, 3, 4][: depth * 2 or 1]))
    ]
    return Tree(random.choice("ab"), tuple(children))


forests = st.lists(st.integers().map(Random).map(grow), min_size=1, max_size=3)
decays = st.sampled_from([0.1, 0.4, 1.0])


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("(A a)", "(A b)", [0, 0, 0.416667]),
        ("(NP (D a) (N day))", "(NP (D a) (N week))", [0.462963, 0.606061, 0.774133]),
        ("(A (B b) (C c) (D d))", "(A (B b) (D d))", [0.777425, 0.419349, 0.831566]),
        ("(A (B b) (C c))", "(A (C c) (B b))", [0.925926, 0.505051, 0.992801]),
        ("(A (B b) (B b))", "(A (B b))", [0.828742, 0.528812, 0.968566]),
        ("(root (ccomp (prep pobj)))", "(ccomp (prep pobj))", [0.947331, 0.778499, 0.842122]),
        ("(A B (C c))", "(A (B b) (C c))", [0.575055, 0.778499, 0.879848]),
        ("a", "a", [0, 0, 1]),
    ],
)
def test_reference_values(first, second, expected):
    found = [matrix([read(first)], [read(second)], variant=v)[0, 0] for v in VARIANTS]
    assert found == pytest.approx(expected, abs=1e-6)


def test_two_trees_are_summed():
    kernel = KernelSum((TreeKernel(tree="path"), TreeKernel(tree="time")))
    first = encode(read("(root (ccomp (prep pobj)))")), encode(read("(NP (D a) (N day))"))
    second = encode(read("(ccomp (prep pobj))")), encode(read("(NP (D a) (N week))"))
    block = kernel.prepare([first, second])
    assert kernel.matrix(block, block)[0] == pytest.approx([2, 1.616254], abs=1e-6)


@pytest.mark.parametrize("variant", VARIANTS)
@given(forests, forests, decays, decays)
def test_equals_the_recursive_definition(variant, rows, columns, lam, mu):
    expected = [[by_definition(t, u, variant, lam, mu) for u in columns] for t in rows]
    found = matrix(rows, columns, variant=variant, lam=lam, mu=mu)
    np.testing.assert_allclose(found, expected, rtol=1e-5)


@pytest.mark.parametrize("variant", VARIANTS)
@given(forests)
def test_is_a_kernel_whose_entries_ignore_their_neighbours(variant, forest):
    gram = matrix(forest, forest, variant=variant)
    assert (gram == gram.T).all()
    assert np.linalg.eigvalsh(gram).min() > -1e-5
    assert gram[-1, 0] == matrix(forest[-1:], forest[:1], variant=variant)[0, 0]


def test_trees_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr(convolution, "MAX_CELLS", 3)
    with pytest.raises(LimitError, match="too large"):
        matrix([read("(a (a (a b)))")], [read("(a b)")])
