"""Writes the trained network as ONNX graphs: one for the parser, and three for the chronology."""

import hashlib
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import Tensor, nn

from tlink.chronology.dating.network import MODEL_FOLDER
from tlink.parser.bundled.encoder import STORY_GRAPH
from training.chronology.examples import Example
from training.chronology.network import DatingNetwork
from training.chronology.story_graph import write_story

_SAMPLE = 40
"""About how many documents fix the ranges of the int8 graph."""


class _Finished(nn.Module):
    """A part of the network, whose outputs go through `finish` on their way out."""

    def __init__(self, part: nn.Module, finish: Callable[..., object]) -> None:
        super().__init__()
        self.part, self.finish = part, finish

    def forward(self, *inputs: Tensor) -> object:
        outputs = self.part(*inputs)
        return self.finish(*outputs) if isinstance(outputs, tuple) else self.finish(outputs)


def _write(
    part: nn.Module, finish: Callable[..., object], inputs: dict[str, Tensor], path: Path
) -> None:
    """The first axis of each input may have any size; of a time's readings, the second."""
    axis = int(path.stem == "readings")
    axes = {name: [0, 1] if name == "ties" else [axis] for name in inputs if name != "time"}
    free = {name: {each: f"{name}_{each}" for each in own} for name, own in axes.items()}
    torch.onnx.export(
        _Finished(part, finish).eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        dynamic_axes=free,
        opset_version=18,
        dynamo=False,
    )


def _words_of(example: Example) -> dict[str, Tensor]:
    return example.words | {"lower": example.words["lower"].float()}


@torch.no_grad()
def export(network: DatingNetwork, examples: list[Example]) -> None:
    """One of the examples is traced through each part."""
    example = next(each for each in examples if each.readings and each.events)
    MODEL_FOLDER.mkdir(exist_ok=True)

    sample = examples[:: max(len(examples) // _SAMPLE, 1)]
    write_story(network.words, list(map(_words_of, sample)), STORY_GRAPH)

    vectors, _ = network.words(**_words_of(example))
    context = {"words": vectors, "owners": example.owners}
    context |= {"sentences": vectors[example.sentence_rows], "features": example.sentence_features}
    path = MODEL_FOLDER / "context.onnx"
    _write(network.context, lambda nodes, entries: (nodes, entries.sigmoid()), context, path)

    nodes, _ = network.context(**context)
    asked = {name: rows[:1] for name, rows in example.readings.items()}
    readings = {"time": nodes[asked["times"]], "references": nodes[asked["references"]]}
    readings["features"] = asked["features"]
    _write(network.readings, torch.exp, readings, MODEL_FOLDER / "readings.onnx")

    def as_chances(_: Tensor, periods: Tensor, statuses: Tensor, key: Tensor) -> tuple[Tensor, ...]:
        return periods.exp(), statuses.exp(), key.sigmoid()

    asked = example.events
    events = {"events": nodes[asked["events"]], "anchors": nodes[asked["anchors"]]}
    events |= {"slots": asked["slots"], "features": asked["features"].float()}
    events |= {name: asked[name] for name in ("allowed", "periods", "ties", "voices", "ruled")}
    _write(network.events, as_chances, events, MODEL_FOLDER / "events.onnx")


def describe(calibration: Sequence[float]) -> None:
    """Writes model.json, whose name for the model changes with any of its numbers."""
    weights = [round(float(weight), 4) for weight in calibration]
    digest = hashlib.sha256(str(weights).encode())
    for path in [STORY_GRAPH, *sorted(MODEL_FOLDER.glob("*.onnx"))]:
        digest.update(path.read_bytes())
    description = {"name": f"bundled-{digest.hexdigest()[:12]}", "calibration": weights}
    (MODEL_FOLDER / "model.json").write_text(json.dumps(description) + "\n")
