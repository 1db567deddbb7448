"""Runs the bundled network over sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
import orjson
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.parser.bundled.features import START, WIDTH, WordFeatures
from tlink.parser.bundled.lemmas import Lemmatizer
from tlink.parser.bundled.packing import Packing
from tlink.parser.bundled.spanning import best_trees
from tlink.runtime.errors import PreconditionError

MODEL_FOLDER = Path(__file__).parent / "model"

Floats = NDArray[np.float32]

_BATCH_POSITIONS = 512  # larger batches fall out of the processor's cache
_TIME_SUSPECTED = 0.03


@dataclass(slots=True)
class Reading:
    """What the network makes of a sentence. Arrays have a row for each word.

    `events` holds probabilities for `Encoder.event_labels`, and `times` for outside, beginning and
    inside. `times` is None when the sentence is taken to hold no time, and `vectors` and `parsed`
    are None when it needed no tree.
    """

    events: Floats
    times: Floats | None = None
    vectors: NDArray[np.int8] | None = None
    parsed: Sentence | None = None


class Encoder:
    """The network, in two halves. Only sentences that need a tree go through the upper one."""

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        if not (folder / "model.json").is_file():
            raise PreconditionError(
                f"the parser's model is missing from {folder}: install tlink again, "
                "or rebuild it with `make parser-model`"
            )
        description = orjson.loads((folder / "model.json").read_bytes())
        self.name: str = description["name"]
        self.event_labels: list[str] = description["events"]
        self._tags = np.array([tag.split() for tag in description["tags"]], dtype=object).T
        self._deprels = np.array(description["deprels"], dtype=object)
        self._features = WordFeatures(folder / "vocabulary.txt")
        self._lemmatizer = Lemmatizer(orjson.loads((folder / "lemmas.json").read_bytes()))
        self._lower, self._upper, self._labeller = (
            _session(folder / f"{part}.onnx") for part in ("lower", "upper", "labeller")
        )

    def read(
        self, sentences: Sequence[Sentence], suspected: Sequence[bool], *, all_trees: bool
    ) -> list[Reading]:
        """`suspected` marks sentences that may hold a time whatever the lower half thinks."""
        return [
            reading
            for batch in _batches(sentences)
            for reading in self._read_batch(sentences[batch], suspected[batch], all_trees)
        ]

    def _read_batch(
        self, sentences: Sequence[Sentence], suspected: Sequence[bool], all_trees: bool
    ) -> list[Reading]:
        packing = _pack(sentences)
        ids = b"".join(START + b"".join(map(self._features.ids, s.words)) for s in sentences)
        inputs = {"ids": np.frombuffer(ids, np.int64).reshape(-1, WIDTH), **_layout(packing)}
        events, times, hidden = self._lower.run(None, inputs)
        readings = [Reading(events[words]) for words in packing.words]
        times[packing.roots, 0] = 1
        timed = (np.minimum.reduceat(times[:, 0], packing.roots) < 1 - _TIME_SUSPECTED) | suspected
        rising = timed | all_trees
        if not (chosen := rising.nonzero()[0].tolist()):
            return readings

        if len(chosen) < len(sentences):
            rows = rising.repeat(packing.lengths)
            events, times, hidden = events[rows], times[rows], hidden[rows]
            sentences = [sentences[index] for index in chosen]
            packing = _pack(sentences)
        outputs = self._upper.run(None, {"hidden": hidden, **_layout(packing)})
        upper_events, upper_times, arcs, roles, tags, vectors = outputs
        events, times = (events + upper_events) / 2, (times + upper_times) / 2
        parsed = self._parse(sentences, packing, tags, arcs, roles)
        for index, words, sentence in zip(chosen, packing.words, parsed, strict=True):
            reading = readings[index]
            reading.parsed, reading.vectors = sentence, vectors[words]
            if timed[index]:  # the others must get the same events with a tree as without
                reading.events, reading.times = events[words], times[words]
        return readings

    def _parse(
        self,
        sentences: Sequence[Sentence],
        packing: Packing,
        tags: NDArray[np.int64],
        arcs: Floats,
        roles: Floats,
    ) -> Iterator[Sentence]:
        heads = best_trees(arcs, packing)
        (labels,) = self._labeller.run(
            None, {"roles": roles, "parents": heads + packing.root_of_row}
        )
        deprels = self._deprels[labels]
        deprels[heads == 0] = "root"
        columns = [*self._tags[:, tags].tolist(), (heads - 1).tolist(), deprels.tolist()]
        for sentence, words in zip(sentences, packing.words, strict=True):
            upos, xpos, *tree = (column[words] for column in columns)
            lemmas = list(map(self._lemmatizer.lemma, sentence.words, xpos))
            yield Sentence(
                sentence.words, sentence.starts, sentence.ends, lemmas, upos, xpos, *tree
            )


def _batches(sentences: Sequence[Sentence]) -> Iterator[slice]:
    start = positions = 0
    for end, sentence in enumerate(sentences, 1):
        positions += len(sentence.words) + 1
        if positions >= _BATCH_POSITIONS or end == len(sentences):
            yield slice(start, end)
            start, positions = end, 0


def _pack(sentences: Sequence[Sentence]) -> Packing:
    return Packing([len(sentence.words) for sentence in sentences])


def _layout(packing: Packing) -> dict[str, NDArray[np.int64]]:
    return {"positions": packing.positions, "lengths": packing.lengths}


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are better spent on more documents
    options.enable_mem_pattern = False  # shapes change with every call
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
