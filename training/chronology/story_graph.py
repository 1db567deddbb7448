"""Writes `Words` as an int8 graph, since it reads every word of every sentence.

The graph is put together by hand, because torch exports a sum over rows as one over single values,
which ONNX Runtime does slowly.
"""

from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto
from torch import Tensor

from tlink.document.vectors import SCALE, STORY
from training.chronology.network import LOWER, TreeLayer, Words
from training.parser.graph import Graph, Quantised, array

_OUTLIERS = 1e-5
"""The share of a layer's inputs that may be clipped at each end, for finer steps in the rest."""


@torch.no_grad()
def write_story(network: Words, sample: list[dict[str, Tensor]], path: Path) -> None:
    """`sample` holds inputs of the network, on which the activations' ranges are fixed."""
    of_lower, *of_layers, of_vector = _ranges(network, sample)
    graph = Graph()
    words = _embedded(graph, network, graph.quantise("lower", *of_lower))
    for layer, extent in zip(network.layers, of_layers, strict=True):
        words = _tree_layer(graph, layer, words, graph.quantise(words, *extent))

    source = graph.quantise(words, *of_vector)
    vectors, gate = (
        graph.linear(source, array(linear.weight), array(linear.bias))
        for linear in (network.vector, network.gate)
    )
    gated = graph.add("Mul", vectors, graph.add("Sigmoid", gate))
    summed = _add_rows(graph, vectors, "roots", gated)
    gain = np.ones(STORY, np.float32)
    vectors = graph.add("LayerNormalization", summed, gain, epsilon=network.norm.eps)
    graph.add("QuantizeLinear", vectors, np.float32(1 / SCALE), np.int8(0), name="vectors")
    odds = graph.add("Mul", vectors, array(network.happening.weight))
    odds = graph.add("ReduceSum", odds, [1], keepdims=0)
    graph.add("Sigmoid", graph.add("Add", odds, array(network.happening.bias)), name="happenings")

    inputs = {"lower": TensorProto.FLOAT, "upper": TensorProto.INT8}
    inputs |= dict.fromkeys(["tags", "deprels", "parents", "roots"], TensorProto.INT64)
    graph.save(path, inputs, {"vectors": TensorProto.INT8, "happenings": TensorProto.FLOAT})


def _ranges(network: Words, sample: list[dict[str, Tensor]]) -> list[tuple[float, float]]:
    """Of "lower", of what each tree layer is given, and of what the last one gives."""
    seen = {module: [] for module in (*network.layers, network.vector)}
    hooks = [each.register_forward_pre_hook(lambda m, x: seen[m].append(x[0])) for each in seen]
    for inputs in sample:
        network.eval()(**inputs)
    for hook in hooks:
        hook.remove()
    values = [[inputs["lower"] for inputs in sample], *seen.values()]
    ends = (np.quantile(array(torch.cat(rows)), [_OUTLIERS, 1 - _OUTLIERS]) for rows in values)
    return [(float(low), float(high)) for low, high in ends]


def _embedded(graph: Graph, network: Words, lower: Quantised) -> str:
    weight, bias = array(network.project.weight), array(network.project.bias)
    upper = graph.add("DequantizeLinear", "upper", np.float32(1 / SCALE))
    unsigned = graph.quantise(upper, -128 / SCALE, 127 / SCALE)  # which multiplies faster
    of_lower = graph.linear(lower, weight[:, :LOWER], bias)
    of_upper = graph.linear(unsigned, weight[:, LOWER:], np.zeros_like(bias))
    words = graph.add("Relu", graph.add("Add", of_lower, of_upper))
    for name, table in (("tags", network.tags), ("deprels", network.deprels)):
        words = graph.add("Add", words, graph.add("Gather", array(table.weight), name))
    return words


def _tree_layer(graph: Graph, layer: TreeLayer, words: str, source: Quantised) -> str:
    """Each word is multiplied before it is passed up or down, so it is quantised only once."""
    own, as_head, as_dependent = np.split(array(layer.mix.weight), 3, axis=1)
    bias = array(layer.mix.bias)
    heard = graph.linear(source, own, bias)
    downward = graph.linear(source, as_head, np.zeros_like(bias))
    upward = graph.linear(source, as_dependent / 2, np.zeros_like(bias))
    heard = graph.add("Add", heard, graph.add("Gather", downward, "parents"))
    heard = graph.add("Relu", _add_rows(graph, heard, "parents", upward))
    return graph.add_and_norm(words, heard, layer.norm)


def _add_rows(graph: Graph, totals: str, places: str, rows: str) -> str:
    """`totals`, with each of the rows added at its place."""
    indices = graph.add("Unsqueeze", places, [1])
    return graph.add("ScatterND", totals, indices, rows, reduction="add")
