"""Turn a checkpoint into the bundled model's files."""

import argparse
import hashlib
import json
import random
import shutil
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from onnx import TensorProto
from torch import nn

from tlink.parser.bundled.encoder import MODEL_FOLDER
from tlink.parser.bundled.features import PIECES, WIDTH, WordFeatures
from tlink.parser.checks import MAX_GIVEN_SENTENCE_WORDS
from training.corpora import expert_timeml
from training.parser import examples as data
from training.parser.graph import Graph, Quantised, array
from training.parser.lemmas import learn_lemmas
from training.parser.network import (
    ARC,
    ATTENTION_HEADS,
    BASE,
    FARTHEST,
    HIDDEN,
    LABEL,
    LOWER_LAYERS,
    Layer,
    Network,
)

FLOAT, INTEGER = TensorProto.FLOAT, TensorProto.INT64
Ranges = dict[nn.Module, tuple[np.ndarray, np.ndarray]]
"""The lowest and highest value that each input channel of a linear layer takes."""


@torch.no_grad()
def calibrate(network: Network, batches: list[data.Batch]) -> Ranges:
    ranges: Ranges = {}

    def record(module: nn.Module, inputs: tuple[torch.Tensor]) -> None:
        values = inputs[0].flatten(0, 1).numpy()
        low, high = ranges.get(module, (0, 0))
        ranges[module] = np.minimum(low, values.min(0)), np.maximum(high, values.max(0))

    for module in network.modules():
        if isinstance(module, nn.Linear):
            module.register_forward_pre_hook(record)
    for batch in batches:
        network(batch.ids, batch.present)
    return ranges


class Half(Graph):
    """One half of the network. Words run down the rows, so only attention sees sentences."""

    def __init__(self, network: Network, ranges: Ranges, source: str) -> None:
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

    def word_heads(self, hidden: str, half: str) -> None:
        """Adds the outputs "events" and "times" (probabilities) and, on top, "tags"."""
        linear, start = self.network.heads[half], 0
        source = self.input_of(hidden, linear)
        for name, size in self.network.sizes.items():
            rows = slice(start, start := start + size)
            if name == "tags" and half == "lower":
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
        roles = self.sentences(self.add("Relu", self.dense(hidden, heads["roles"])))
        child, parent = self.part(roles, 0, ARC), self.part(roles, ARC, 2 * ARC)
        self.part(roles, 2 * ARC, 2 * ARC + 2 * LABEL, name="roles")
        parent = self.add("Transpose", parent, perm=[0, 2, 1])
        arcs = self.add("MatMul", self.affine(child, heads["arc"]), parent)

        places = np.arange(MAX_GIVEN_SENTENCE_WORDS + 1)
        table = np.clip(places[None, :] - places[:, None], -FARTHEST, FARTHEST) + FARTHEST
        table[:, 0] = 2 * FARTHEST + 1
        length = self.part(self.grid, 1, 2)
        corner = self.add("Concat", length, length, axis=0)
        distances = self.add("Slice", table.astype(np.int8), [0, 0], corner)
        distances = self.add("Cast", distances, to=INTEGER)
        distances = self.add("Expand", distances, self.add("Shape", arcs))
        scores = self.affine(child, heads["distance"])
        by_distance = self.add("GatherElements", scores, distances, axis=2)
        self.add("Add", arcs, by_distance, name="arcs")


def write_lower(network: Network, ranges: Ranges, path: Path) -> None:
    half = Half(network, ranges, "ids")
    hidden = half.embed()
    for layer in network.layers[:LOWER_LAYERS]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, "lower")
    half.sentences(hidden, "hidden")
    half.save(path, {"ids": INTEGER}, dict.fromkeys(["events", "times", "hidden"], FLOAT))


def write_upper(network: Network, ranges: Ranges, path: Path) -> None:
    half = Half(network, ranges, "lower")
    hidden = half.rows("lower")
    for layer in network.layers[LOWER_LAYERS:]:
        hidden = half.layer(hidden, layer)
    half.word_heads(hidden, "upper")
    half.arcs(hidden)
    half.sentences(hidden, "hidden")
    outputs = dict.fromkeys(["events", "times", "hidden", "arcs", "roles"], FLOAT)
    half.save(path, {"lower": FLOAT}, outputs | {"tags": INTEGER})


def write_labeller(network: Network, ranges: Ranges, deprels: list[str], path: Path) -> None:
    """From the roles of words and of their heads, to the best relation other than "root"."""
    half = Half(network, ranges, "children")
    child = half.part("children", 0, LABEL)
    parent = half.part("parents", LABEL, 2 * LABEL)
    joined = half.add("Concat", child, parent, half.add("Mul", child, parent), axis=-1)
    barred = np.array([-1e4 * (deprel == "root") for deprel in deprels], np.float32)
    scores = half.add("Add", half.affine(joined, network.heads["deprels"]), barred)
    half.add("ArgMax", scores, axis=-1, keepdims=0, name="deprels")
    half.save(path, {"children": FLOAT, "parents": FLOAT}, {"deprels": INTEGER})


def export(checkpoint: Path, folder: Path) -> None:
    saved = torch.load(checkpoint, weights_only=True)
    tags, deprels = saved["tags"], saved["deprels"]
    network = Network(len(tags), len(deprels), len(data.EVENT_LABELS)).eval()
    weights = {k.removeprefix("module."): v for k, v in saved["average"].items() if "." in k}
    network.load_state_dict(weights)

    folder.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(hf_hub_download(BASE, "vocab.txt"), folder / "vocabulary.txt")
    features, rng = WordFeatures(folder / "vocabulary.txt"), random.Random(0)
    sentences = data.treebank("train")
    samples = (
        data.syntax_examples(rng.sample(sentences, 400), tags, deprels),
        data.mention_examples(rng.sample(expert_timeml(development=False), 10)),
    )
    groups = [members for sample in samples for members in data.group(sample, 400, rng)]
    ranges = calibrate(network, [data.pad(members, features) for members in groups])

    write_lower(network, ranges, folder / "lower.onnx")
    write_upper(network, ranges, folder / "upper.onnx")
    write_labeller(network, ranges, deprels, folder / "labeller.onnx")
    (folder / "lemmas.json").write_text(json.dumps(learn_lemmas(sentences), sort_keys=True))
    digest = hashlib.sha256()
    for path in sorted(folder.glob("*.onnx")):
        digest.update(path.read_bytes())
    labels = {"tags": tags, "deprels": deprels, "events": data.EVENT_LABELS}
    description = {"name": f"bundled-{digest.hexdigest()[:12]}", **labels}
    (folder / "model.json").write_text(json.dumps(description) + "\n")


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("checkpoint", type=Path)
    options.add_argument("--out", type=Path, default=MODEL_FOLDER)
    arguments = options.parse_args()
    export(arguments.checkpoint, arguments.out)
