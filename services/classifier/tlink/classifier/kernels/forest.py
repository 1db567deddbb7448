"""Many trees as one graph, in which each distinct subtree is a single node."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.document.trees import Tree

MAX_NODES = 1024  # two for each word of the longest sentence that the parser takes


class Forest(NamedTuple):
    """Only nodes with equal keys can match. Nodes are numbered by key, so each key's are a range.

    Node n's children are `children[child_starts[n]:child_starts[n + 1]]`, and `has_next`
    is 0 for the last of them and 1 for the others. Tree t's nodes, children
    first, are `tree_nodes[tree_starts[t]:tree_starts[t + 1]]`. `order` has all nodes, children first.
    """

    keys: NDArray[np.int64]
    order: NDArray[np.uint32]
    child_starts: NDArray[np.uint32]
    children: NDArray[np.uint32]
    has_next: NDArray[np.float64]
    tree_starts: NDArray[np.uint32]
    tree_nodes: NDArray[np.uint32]


def encode(tree: Tree) -> bytes:
    """JSON of each node's label and number of children, children first."""

    def walk(node: Tree) -> Iterator[tuple[str, int]]:
        for child in node.children:
            yield from walk(child)
        yield node.label, len(node.children)

    return orjson.dumps(list(walk(tree)))


def plant(trees: Sequence[bytes], *, by_production: bool) -> Forest:
    """The forest of encoded trees. A node's key is its label, or its production."""
    numbers: dict[tuple[str, tuple[int, ...]], int] = {}
    tree_nodes: list[int] = []
    tree_starts = [0]
    for tree in trees:
        waiting: list[int] = []
        for label, count in orjson.loads(tree):
            if not 0 <= (first_child := len(waiting) - count) <= len(waiting):
                raise ValueError("a tree's node has children that do not exist")
            node = numbers.setdefault((label, tuple(waiting[first_child:])), len(numbers))
            waiting[first_child:] = (node,)
            tree_nodes.append(node)
        if len(tree_nodes) - tree_starts[-1] > MAX_NODES:
            raise ValueError(f"a tree has over {MAX_NODES:,} nodes")
        tree_starts.append(len(tree_nodes))

    nodes = list(numbers)
    if by_production:
        keys = [hash((label, *(nodes[child][0] for child in below))) for label, below in nodes]
    else:
        keys = [hash(label) for label, _ in nodes]
    # Nodes of one shape lie together, which lets the processor predict the kernel's loops.
    by_key = np.lexsort(([len(below) for _, below in nodes], keys))
    renumbered = np.argsort(by_key).astype(np.uint32)
    children = [nodes[node][1] for node in by_key.tolist()]
    child_starts = np.fromiter(accumulate(map(len, children), initial=0), np.uint32)
    has_next = np.ones(child_starts[-1] + 1)
    has_next[child_starts] = 0
    return Forest(
        keys=np.array(keys, np.int64)[by_key],
        order=renumbered,
        child_starts=child_starts,
        children=renumbered[list(chain.from_iterable(children))],
        has_next=has_next[1:],
        tree_starts=np.array(tree_starts, np.uint32),
        tree_nodes=renumbered[tree_nodes],
    )
