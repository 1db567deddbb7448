"""Writes int8 ONNX graphs from torch layers, with ONNX Runtime's fused operators.

Activations are quantised on scales fixed beforehand, so a sentence's result never depends on its
batch. Weights use seven bits, so sums cannot saturate on processors that lack VNNI.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

_FUSED = {"MatMulIntegerToFloat", "QGemm", "FusedMatMul"}
_LARGEST_WEIGHT = 63


@dataclass(frozen=True)
class Quantised:
    """A uint8 tensor in the graph, which stands for `(value - zero) * scale`."""

    name: str
    scale: float
    zero: int


def array(tensor: Tensor) -> np.ndarray:
    return tensor.detach().float().numpy().copy()


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []
        self._names = (f"v{number}" for number in count())

    def add(self, operator: str, *inputs: object, name: str = "", **attributes: object) -> str:
        """Add a node. An input is another node's name, or an array to store."""
        name = name or next(self._names)
        domain = "com.microsoft" if operator in _FUSED else ""
        sources = [value if isinstance(value, str) else self._store(value) for value in inputs]
        self._nodes.append(helper.make_node(operator, sources, [name], domain=domain, **attributes))
        return name

    def map_parts(self, work: Callable[..., str], sources: list[str], sizes: str) -> str:
        """Cuts the sources' rows into parts of these sizes, and joins what `work` makes of each."""
        parts = [self.add("SplitToSequence", source, sizes) for source in sources]
        outer, self._nodes = self._nodes, []
        inputs = [next(self._names) for _ in sources]
        ends = [_declare(dict.fromkeys(e, TensorProto.FLOAT)) for e in (inputs, [work(*inputs)])]
        body, self._nodes = helper.make_graph(self._nodes, "part", *ends), outer
        results = self.add("SequenceMap", *parts, body=body)
        return self.add("ConcatFromSequence", results, axis=0)

    def _store(self, value: object) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(value), next(self._names)))
        return self._constants[-1].name

    def quantise(self, source: str, low: float, high: float) -> Quantised:
        scale = (high - low) / 255
        zero = round(-low / scale)
        name = self.add("QuantizeLinear", source, np.float32(scale), np.uint8(zero))
        return Quantised(name, scale, zero)

    def linear(self, source: Quantised, weight: np.ndarray, bias: np.ndarray) -> str:
        """`source @ weight.T + bias`, as floats."""
        columns, scales = _quantise_weight(weight)
        scale, zero = np.float32(source.scale), np.uint8(source.zero)
        return self.add(
            "MatMulIntegerToFloat", source.name, columns, scale, scales, zero, np.int8(0), bias
        )

    def rectified_linear(
        self, source: Quantised, weight: np.ndarray, bias: np.ndarray, high: float
    ) -> Quantised:
        """A linear layer and ReLU, which comes free as the clamp of the uint8 result."""
        columns, scales = _quantise_weight(weight)
        name = self.add(
            "QGemm",
            *(source.name, np.float32(source.scale), np.uint8(source.zero)),
            *(columns, scales, np.zeros(len(scales), np.int8)),
            np.round(bias / (scales * source.scale)).astype(np.int32),
            *(np.float32(high / 255), np.uint8(0)),
        )
        return Quantised(name, high / 255, 0)

    def add_and_norm(self, first: str, second: str, norm: nn.LayerNorm) -> str:
        gain, shift = array(norm.weight), array(norm.bias)
        return self.add(
            "LayerNormalization", self.add("Add", first, second), gain, shift, epsilon=norm.eps
        )

    def save(self, path: Path, inputs: dict[str, int], outputs: dict[str, int]) -> None:
        """`inputs` and `outputs` give each tensor's ONNX element type."""
        ends = _declare(inputs), _declare(outputs)
        graph = helper.make_graph(self._nodes, path.stem, *ends, self._constants)
        versions = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=versions, ir_version=9), path)


def _declare(tensors: dict[str, int]) -> list[onnx.ValueInfoProto]:
    return [helper.make_tensor_value_info(name, kind, None) for name, kind in tensors.items()]


def _quantise_weight(weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    scales = np.maximum(np.abs(weight).max(1), 1e-6) / _LARGEST_WEIGHT
    return np.round(weight / scales[:, None]).T.astype(np.int8).copy(), scales.astype(np.float32)
