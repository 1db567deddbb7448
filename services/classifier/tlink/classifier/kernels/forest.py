"""Many trees as one graph, in which each distinct subtree is a single node."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.document.trees import Tree

MAX_NODES = 1024  # two for each word of the longest sentence that the parser takes

Node = tuple[str, *tuple[int, ...]]
"""A label, and the numbers of the children."""


class Forest(NamedTuple):
    """Many trees, as flat arrays.

    Only nodes with equal keys can match. Nodes are numbered by key, so each key's are a range.

    Node n's children are `children[child_starts[n]:child_starts[n + 1]]`. Tree t's nodes are
    `tree_nodes[tree_starts[t]:tree_starts[t + 1]]`. There, and in `order`, children come first.
    """

    keys: NDArray[np.int64]
    order: NDArray[np.uint32]
    child_starts: NDArray[np.uint32]
    children: NDArray[np.uint32]
    tree_starts: NDArray[np.uint32]
    tree_nodes: NDArray[np.uint32]


def encode(tree: Tree) -> bytes:
    """JSON of the nodes' labels and of their numbers of children, children first."""

    def walk(node: Tree) -> Iterator[tuple[str, int]]:
        for child in node.children:
            yield from walk(child)
        yield node.label, len(node.children)

    return orjson.dumps(list(zip(*walk(tree), strict=True)))


def build_forest(trees: Sequence[bytes], *, by_production: bool) -> Forest:
    """The forest of encoded trees. A node's key is its label, or its production."""
    nodes, tree_starts, tree_nodes = _intern(trees)
    if by_production:
        keys = np.array([hash((label, *(nodes[n][0] for n in below))) for label, *below in nodes])
    else:
        keys = np.array([hash(node[0]) for node in nodes])
    # Nodes of one shape lie together, which lets the processor predict the kernel's loops.
    by_key = np.lexsort((np.array(list(map(len, nodes))), keys))
    renumbered = np.argsort(by_key).astype(np.uint32)
    children = [nodes[number][1:] for number in by_key.tolist()]
    return Forest(
        keys=keys[by_key].astype(np.int64),
        order=renumbered,
        child_starts=np.fromiter(accumulate(map(len, children), initial=0), np.uint32),
        children=renumbered[list(chain.from_iterable(children))],
        tree_starts=np.array(tree_starts, np.uint32),
        tree_nodes=renumbered[tree_nodes],
    )


def _intern(trees: Sequence[bytes]) -> tuple[list[Node], list[int], list[int]]:
    """The distinct nodes, and each tree's. Whatever the bytes say, a child precedes its parent."""
    numbers: dict[Node, int] = {}
    tree_starts, tree_nodes = [0], []
    for tree in trees:
        labels, counts = orjson.loads(tree)
        if len(labels) > MAX_NODES or min(counts) < 0 or sum(counts) != len(labels) - 1:
            raise ValueError(f"it holds something other than a tree of up to {MAX_NODES:,} nodes")
        waiting: list[int] = []
        for label, count in zip(labels, counts, strict=True):
            if count:
                number = numbers.setdefault((label, *waiting[-count:]), len(numbers))
                del waiting[-count:]
            else:
                number = numbers.setdefault((label,), len(numbers))
            waiting.append(number)
            tree_nodes.append(number)
        tree_starts.append(len(tree_nodes))
    return list(numbers), tree_starts, tree_nodes
