from itertools import product

import numpy as np
import pytest

from tlink.parser.bundled.spanning import best_trees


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
    for scores, heads in zip(arcs, best_trees(arcs), strict=True):
        assert list(heads) == list(trees[scores[children, trees[:, 1:]].sum(1).argmax()])


def test_long_sentences_with_many_cycles_give_trees():
    arcs = np.random.default_rng(0).normal(size=(3, 150, 150)).astype(np.float32)
    assert all(is_tree(heads) for heads in best_trees(arcs + arcs.transpose(0, 2, 1)).tolist())
