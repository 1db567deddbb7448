"""Turn the trained student into the bundled model's files."""

import hashlib
import json
import shutil
from pathlib import Path

import numpy as np
from onnx import TensorProto
from torch import nn

from tlink.parser.bundled.features import PIECES, WIDTH
from tlink.parser.checks import MAX_GIVEN_SENTENCE_WORDS
from training.parser.examples import Batch
from training.parser.graph import Graph, Quantised, array
from training.parser.heads import ARC, FARTHEST, LABEL, WordHeads
from training.parser.lemmas import learn_lemmas
from training.parser.student import (
    ATTENTION_HEADS,
    HIDDEN,
    LOWER_LAYERS,
    Layer,
    Student,
    vocabulary,
)
from training.parser.teach import Corpora

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
Ranges = dict[nn.Module, tuple[np.ndarray, np.ndarray]]
"""The lowest and highest value that each input channel of a linear layer takes."""


def calibrate(network: Student, batches: list[Batch]) -> Ranges:
    linear = [module for module in network.modules() if isinstance(module, nn.Linear)]
    return {
        module: (array(rows.amin(0).clamp(max=0)), array(rows.amax(0).clamp(min=0)))
        for module, rows in network.inputs_of(linear, batches).items()
    }


class Half(Graph):
    """One half of the network. Words run down the rows, so only attention sees sentences."""

    def __init__(self, network: Student, ranges: Ranges, source: str) -> None:
        super().__init__()
        self.network, self.ranges = network, ranges
        self.grid = self.add("Concat", self.add("Shape", source, end=2), [-1], axis=0)

    def rows(self, source: str, width: int = HIDDEN) -> str:
        return self.add("Reshape", source, [-1, width])

    def sentences(self, source: str, name: str = "") -> str:
        return self.add("Reshape", source, self.grid, name=name)

    def part(self, source: str, start: int, end: int, axis: int = -1, name: str = "") -> str:
        return self.add("Slice", source, [start], [end], [axis], name=name)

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
        ids = self.add("Add", self.rows("ids", WIDTH), firsts)
        vectors = self.add("Gather", np.round(table / scales[:, None]).astype(np.int8), ids)
        weights = self.add("Unsqueeze", self.add("Gather", scales, ids), [1])
        words = self.sentences(self.add("MatMul", weights, self.add("Cast", vectors, to=FLOAT)))
        positions = array(network.positions[None, : MAX_GIVEN_SENTENCE_WORDS + 1])
        positions = self.add("Slice", positions, [0], self.part(self.grid, 1, 2), [1])
        return self.rows(self.add_and_norm(words, positions, network.input_norm))

    def layer(self, hidden: str, layer: Layer) -> str:
        even = self.evening(layer.mix)
        weights = np.split(array(layer.projections.weight), 3)
        biases = np.split(array(layer.projections.bias), 3)
        weights[2], biases[2] = weights[2] / even[:, None], biases[2] / even
        source = self.input_of(hidden, layer.projections)
        parts = [self.sentences(self.linear(source, *p)) for p in zip(weights, biases, strict=True)]
        attended = self.rows(self.add("MultiHeadAttention", *parts, num_heads=ATTENTION_HEADS))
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
                self.add("ArgMax", self.sentences(scores), axis=-1, keepdims=0, name=name)
            else:
                self.sentences(self.add("Softmax", scores), name)

    def affine(self, source: str, linear: nn.Linear) -> str:
        product = self.add("MatMul", source, array(linear.weight).T.copy())
        return self.add("Add", product, array(linear.bias))

    def arcs(self, hidden: str) -> None:
        """Adds "arcs", each position's score for each head, and "roles", for labelling them."""
        heads = self.network.heads
        roles = self.sentences(self.add("Relu", self.dense(hidden, heads.roles)))
        child, parent = self.part(roles, 0, ARC), self.part(roles, ARC, 2 * ARC)
        self.part(roles, 2 * ARC, 2 * ARC + 2 * LABEL, name="roles")
        parent = self.add("Transpose", parent, perm=[0, 2, 1])
        arcs = self.add("MatMul", self.affine(child, heads.arc), parent)

        places = np.arange(MAX_GIVEN_SENTENCE_WORDS + 1)
        table = np.clip(places[None, :] - places[:, None], -FARTHEST, FARTHEST) + FARTHEST
        table[:, 0] = 2 * FARTHEST + 1
        length = self.part(self.grid, 1, 2)
        corner = self.add("Concat", length, length, axis=0)
        distances = self.add("Slice", table.astype(np.int8), [0, 0], corner)
        distances = self.add("Cast", distances, to=INTEGER)
        distances = self.add("Expand", distances, self.add("Shape", arcs))
        scores = self.affine(child, heads.distance)
        by_distance = self.add("GatherElements", scores, distances, axis=2)
        self.add("Add", arcs, by_distance, name="arcs")


def write_lower(network: Student, ranges: Ranges, path: Path) -> None:
    half = Half(network, ranges, "ids")
    hidden = half.embed()
    for layer in network.layers[:LOWER_LAYERS]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, network.lower_heads, "events", "times")
    half.sentences(hidden, "hidden")
    half.save(path, {"ids": INTEGER}, dict.fromkeys(["events", "times", "hidden"], FLOAT))


def write_upper(network: Student, ranges: Ranges, path: Path) -> None:
    half = Half(network, ranges, "lower")
    hidden = half.rows("lower")
    for layer in network.layers[LOWER_LAYERS:]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, network.heads.words, "events", "times", "tags")
    half.arcs(hidden)
    roles, source = network.heads.pair_roles, half.input_of(hidden, network.heads.roles)
    half.sentences(half.linear(source, array(roles.weight), array(roles.bias)), "vectors")
    outputs = dict.fromkeys(["events", "times", "vectors", "arcs", "roles"], FLOAT)
    half.save(path, {"lower": FLOAT}, outputs | {"tags": INTEGER})


def write_labeller(network: Student, ranges: Ranges, deprels: list[str], path: Path) -> None:
    """From the roles of words and of their heads, to the best relation other than "root"."""
    half = Half(network, ranges, "children")
    child = half.part("children", 0, LABEL)
    parent = half.part("parents", LABEL, 2 * LABEL)
    joined = half.add("Concat", child, parent, half.add("Mul", child, parent), axis=-1)
    barred = np.array([-1e4 * (deprel == "root") for deprel in deprels], np.float32)
    scores = half.add("Add", half.affine(joined, network.heads.deprels), barred)
    half.add("ArgMax", scores, axis=-1, keepdims=0, name="deprels")
    half.save(path, {"children": FLOAT, "parents": FLOAT}, {"deprels": INTEGER})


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
