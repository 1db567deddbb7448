from itertools import product

import numpy as np
import pytest

from tlink.parser.bundled.packing import Packing
from tlink.parser.bundled.spanning import best_trees


def trees_of(squares):
    longest = max(map(len, squares))
    arcs = np.concatenate(
        [np.pad(s, [(0, 0), (0, longest - len(s))], constant_values=-np.inf) for s in squares]
    )
    packing = Packing([len(square) - 1 for square in squares])
    return [heads.tolist() for heads in np.split(best_trees(arcs, packing), packing.roots[1:])]


def is_tree(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word]
        return word == 0

    return list(heads[1:]).count(0) == 1 and all(map(reaches_root, range(len(heads))))


@pytest.mark.parametrize("words", [1, 2, 3, 5])
def test_the_tree_is_the_best_of_all_trees(words):
    arcs = np.random.default_rng(words).normal(size=(40, words + 1, words + 1)).astype(np.float32)
    trees = np.array(
        [h for rest in product(range(words + 1), repeat=words) if is_tree(h := (0, *rest))]
    )
    children = np.arange(1, words + 1)
    for scores, heads in zip(arcs, trees_of(arcs), strict=True):
        assert list(heads) == list(trees[scores[children, trees[:, 1:]].sum(1).argmax()])


def test_long_sentences_with_many_cycles_give_trees():
    arcs = np.random.default_rng(0).normal(size=(3, 150, 150)).astype(np.float32)
    assert all(is_tree(heads) for heads in trees_of(arcs + arcs.transpose(0, 2, 1)))


def test_a_tree_does_not_depend_on_its_neighbours_lengths():
    rng = np.random.default_rng(0)
    squares = [rng.normal(size=(n, n)).astype(np.float32) for n in rng.integers(2, 40, 50)]
    assert trees_of(squares) == [trees_of([square])[0] for square in squares]
