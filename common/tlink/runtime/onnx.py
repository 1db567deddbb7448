"""Opens networks on ONNX Runtime. This is the only module that imports it."""

import os
from pathlib import Path
from typing import TypeAlias

# ONNX Runtime reads this as it is imported. Without it, it reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

Graph: TypeAlias = onnxruntime.InferenceSession


def open_graph(path: Path) -> Graph:
    """The network in this file, set to run on one thread of the processor."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are better spent on more documents
    options.enable_mem_pattern = False  # shapes change with every call
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return Graph(path, options, providers=["CPUExecutionProvider"])
