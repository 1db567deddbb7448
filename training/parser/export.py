"""Turn the trained student into the bundled model's files."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto
from torch import nn

from tlink.document.vectors import SCALE
from tlink.parser.bundled.features import PIECES
from tlink.parser.checks import MAX_GIVEN_SENTENCE_WORDS
from training.parser.examples import Batch
from training.parser.graph import Graph, Quantised, array
from training.parser.heads import ARC, FARTHEST, LABEL, WordHeads
from training.parser.lemmas import learn_lemmas
from training.parser.sources import Corpora
from training.parser.student import (
    HEAD_WIDTH,
    LOWER_LAYERS,
    Layer,
    Student,
    vocabulary,
)

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
POSITIONS = MAX_GIVEN_SENTENCE_WORDS + 1
Ranges = dict[nn.Module, tuple[np.ndarray, np.ndarray]]
"""The lowest and highest value that each input channel of a linear layer takes."""


def calibrate(network: Student, batches: list[Batch]) -> Ranges:
    linear = [module for module in network.modules() if isinstance(module, nn.Linear)]
    return {
        module: (array(rows.amin(0).clamp(max=0)), array(rows.amax(0).clamp(min=0)))
        for module, rows in network.inputs_of(linear, batches).items()
    }


class Half(Graph):
    """One half of the network, on sentences laid end to end with a row for each position.

    Attention and arcs go a sentence at a time, and all else a row at a time. So sentences of any
    lengths share a batch with no padding, and none can change another's result.
    """

    def __init__(self, network: Student, ranges: Ranges) -> None:
        super().__init__()
        self.network, self.ranges = network, ranges

    def columns(self, source: str, start: int, end: int, name: str = "") -> str:
        return self.add("Slice", source, [start], [end], [1], name=name)

    def input_of(self, source: str, linear: nn.Module, divisor: object = 1.0) -> Quantised:
        low, high = self.ranges[linear]
        return self.quantise(source, float((low / divisor).min()), float((high / divisor).max()))

    def dense(self, source: str, linear: nn.Linear) -> str:
        return self.linear(self.input_of(source, linear), array(linear.weight), array(linear.bias))

    def evening(self, linear: nn.Linear) -> np.ndarray:
        """Divisors that even out a layer's input channels, when folded into the layer before."""
        low, high = self.ranges[linear]
        reach = np.maximum(np.maximum(high, -low), 0.05)
        return np.sqrt(reach / np.abs(array(linear.weight)).max(0)).astype(np.float32)

    def embed(self) -> str:
        network = self.network
        tables = [array(network.pieces.weight) / PIECES]
        tables += [array(network.shapes.weight), array(network.endings.weight)]
        firsts = [0] * PIECES + [len(tables[0]), len(tables[0]) + len(tables[1])]
        table = np.concatenate(tables)
        scales = np.maximum(np.abs(table).max(1), 1e-8) / 127
        ids = self.add("Add", "ids", firsts)
        vectors = self.add("Gather", np.round(table / scales[:, None]).astype(np.int8), ids)
        weights = self.add("Unsqueeze", self.add("Gather", scales, ids), [1])
        words = self.add("MatMul", weights, self.add("Cast", vectors, to=FLOAT))
        positions = self.add("Gather", array(network.positions[:POSITIONS]), "positions")
        return self.add_and_norm(self.add("Squeeze", words, [1]), positions, network.input_norm)

    def attend(self, queries: str, keys: str, values: str) -> str:
        """On one sentence's arrays, each `[position, head, channel]`, read in place by head."""
        by_head = {"transBatchA": 1, "transBatchB": 1}
        scores = self.add("FusedMatMul", queries, keys, transB=1, alpha=HEAD_WIDTH**-0.5, **by_head)
        attended = self.add("FusedMatMul", self.add("Softmax", scores), values, transBatchB=1)
        return self.add("Transpose", attended, perm=[1, 0, 2])

    def layer(self, hidden: str, layer: Layer) -> str:
        even, source = self.evening(layer.mix), self.input_of(hidden, layer.projections)
        weights, biases = (np.split(array(each), 3) for each in layer.projections.parameters())
        weights[2], biases[2] = weights[2] / even[:, None], biases[2] / even  # only the values
        projected = [
            self.add("Reshape", self.linear(source, weight, bias), [0, -1, HEAD_WIDTH])
            for weight, bias in zip(weights, biases, strict=True)
        ]
        attended = self.add("Flatten", self.map_parts(self.attend, projected, "lengths"))
        source = self.input_of(attended, layer.mix, even)
        mixed = self.linear(source, array(layer.mix.weight) * even, array(layer.mix.bias))
        hidden = self.add_and_norm(mixed, hidden, layer.mix_norm)

        even = self.evening(layer.contract)
        active = self.rectified_linear(
            self.input_of(hidden, layer.expand),
            array(layer.expand.weight) / even[:, None],
            array(layer.expand.bias) / even,
            float((self.ranges[layer.contract][1] / even).max()),
        )
        update = self.linear(
            active, array(layer.contract.weight) * even, array(layer.contract.bias)
        )
        return self.add_and_norm(update, hidden, layer.norm)

    def word_heads(self, hidden: str, linear: WordHeads, *wanted: str) -> None:
        """Adds outputs: "events" and "times" as probabilities, and the best of the "tags"."""
        source, start = self.input_of(hidden, linear), 0
        for name, size in linear.sizes.items():
            rows = slice(start, start := start + size)
            if name not in wanted:
                continue
            scores = self.linear(source, array(linear.weight[rows]), array(linear.bias[rows]))
            if name == "tags":
                self.add("ArgMax", scores, axis=-1, keepdims=0, name=name)
            else:
                self.add("Softmax", scores, name=name)

    def affine(self, source: str, linear: nn.Linear) -> str:
        product = self.add("MatMul", source, array(linear.weight).T.copy())
        return self.add("Add", product, array(linear.bias))

    def arcs(self, hidden: str) -> None:
        """Adds "roles", for labelling, and "arcs": each row's score for each position of its
        sentence as its head. Rows are filled up with minus infinity."""
        heads = self.network.heads
        roles = self.add("Relu", self.dense(hidden, heads.roles))
        child, parent = self.columns(roles, 0, ARC), self.columns(roles, ARC, 2 * ARC)
        self.columns(roles, 2 * ARC, 2 * ARC + 2 * LABEL, name="roles")
        longest = self.add("ReduceMax", "lengths")

        def products(children: str, parents: str) -> str:
            scores = self.add("FusedMatMul", children, parents, transB=1)
            missing = self.add("Sub", longest, self.add("Shape", scores, start=1))
            padding = self.add("Concat", [0, 0, 0], missing, axis=0)
            return self.add("Pad", scores, padding, np.float32("-inf"))

        arcs = self.map_parts(products, [self.affine(child, heads.arc), parent], "lengths")
        places = np.arange(POSITIONS)
        table = np.clip(places[None, :] - places[:, None], -FARTHEST, FARTHEST) + FARTHEST
        table[:, 0] = 2 * FARTHEST + 1
        distances = self.add("Gather", table.astype(np.int8), "positions")
        distances = self.add("Cast", self.add("Slice", distances, [0], longest, [1]), to=INTEGER)
        scores = self.affine(child, heads.distance)
        self.add("Add", arcs, self.add("GatherElements", scores, distances, axis=1), name="arcs")


def write_lower(network: Student, ranges: Ranges, path: Path) -> None:
    half = Half(network, ranges)
    hidden = half.embed()
    for layer in network.layers[:LOWER_LAYERS]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, network.lower_heads, "events", "times")
    half.add("Identity", hidden, name="hidden")
    inputs = dict.fromkeys(["ids", "positions", "lengths"], INTEGER)
    half.save(path, inputs, dict.fromkeys(["events", "times", "hidden"], FLOAT))


def write_upper(network: Student, ranges: Ranges, path: Path) -> None:
    half, hidden = Half(network, ranges), "hidden"
    for layer in network.layers[LOWER_LAYERS:]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, network.heads.words, "events", "times", "tags")
    half.arcs(hidden)
    roles, source = network.heads.pair_roles, half.input_of(hidden, network.heads.roles)
    vectors = half.linear(source, array(roles.weight), array(roles.bias))
    half.add("QuantizeLinear", vectors, np.float32(1 / SCALE), np.int8(0), name="vectors")
    inputs = {"hidden": FLOAT, "positions": INTEGER, "lengths": INTEGER}
    outputs = dict.fromkeys(["events", "times", "arcs", "roles"], FLOAT)
    half.save(path, inputs, outputs | {"tags": INTEGER, "vectors": TensorProto.INT8})


def write_labeller(network: Student, ranges: Ranges, deprels: list[str], path: Path) -> None:
    """From each row's roles and the row of its head, to the best relation other than "root"."""
    half = Half(network, ranges)
    child = half.columns("roles", 0, LABEL)
    parent = half.add("Gather", half.columns("roles", LABEL, 2 * LABEL), "parents")
    joined = half.add("Concat", child, parent, half.add("Mul", child, parent), axis=-1)
    barred = np.array([-1e4 * (deprel == "root") for deprel in deprels], np.float32)
    scores = half.add("Add", half.affine(joined, network.heads.deprels), barred)
    half.add("ArgMax", scores, axis=-1, keepdims=0, name="deprels")
    half.save(path, {"roles": FLOAT, "parents": INTEGER}, {"deprels": INTEGER})


def export(student: Student, batches: list[Batch], corpora: Corpora, folder: Path) -> None:
    """`batches` are a sample of text, on which the activations' ranges are fixed."""
    labels, ranges = corpora.labels, calibrate(student, batches)
    folder.mkdir(parents=True, exist_ok=True)
    write_lower(student, ranges, folder / "lower.onnx")
    write_upper(student, ranges, folder / "upper.onnx")
    write_labeller(student, ranges, labels.deprels, folder / "labeller.onnx")
    shutil.copyfile(vocabulary(), folder / "vocabulary.txt")
    (folder / "lemmas.json").write_text(json.dumps(learn_lemmas(corpora.sentences), sort_keys=True))
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.onnx")):
        digest.update(path.read_bytes())
    description = {"name": f"bundled-{digest.hexdigest()[:12]}", "events": labels.events}
    (folder / "model.json").write_text(json.dumps(description | vars(labels)) + "\n")
