"""Runs the bundled network over sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import onnxruntime
import orjson
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.parser.bundled.features import START, WIDTH, WordFeatures
from tlink.parser.bundled.lemmas import Lemmatizer
from tlink.parser.bundled.spanning import best_trees
from tlink.runtime.errors import PreconditionError

MODEL_FOLDER = Path(__file__).parent / "model"

Floats = NDArray[np.float32]

_BATCH_POSITIONS = 384  # larger batches fall out of the processor's cache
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
    vectors: Floats | None = None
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
        readings: dict[int, Reading] = {}
        for batch in _batches(sentences):
            members = [sentences[index] for index in batch]
            hints = np.array([suspected[index] for index in batch])
            readings.update(zip(batch, self._read_batch(members, hints, all_trees), strict=True))
        return [readings[index] for index in range(len(sentences))]

    def _read_batch(
        self, sentences: list[Sentence], suspected: NDArray[np.bool_], all_trees: bool
    ) -> list[Reading]:
        words = (chain(START, *map(self._features.ids, sentence.words)) for sentence in sentences)
        ids = np.fromiter(chain.from_iterable(words), np.int64).reshape(len(sentences), -1, WIDTH)
        events, times, hidden = self._lower.run(None, {"ids": ids})
        readings = [Reading(row) for row in events[:, 1:]]
        timed = suspected | (times[:, 1:, 0].min(1) < 1 - _TIME_SUSPECTED)
        rows = np.flatnonzero(timed | all_trees)
        if not len(rows):
            return readings

        outputs = self._upper.run(None, {"lower": hidden[rows]})
        upper_events, upper_times, vectors, arcs, roles, tags = outputs
        parsed = self._parse([sentences[row] for row in rows], tags, arcs, roles)
        for place, (row, sentence) in enumerate(zip(rows, parsed, strict=True)):
            reading = readings[row]
            reading.parsed, reading.vectors = sentence, vectors[place, 1:]
            if timed[row]:  # the others must get the same events with a tree as without
                reading.events = (reading.events + upper_events[place, 1:]) / 2
                reading.times = (times[row, 1:] + upper_times[place, 1:]) / 2
        return readings

    def _parse(
        self, sentences: list[Sentence], tags: NDArray[np.int64], arcs: Floats, roles: Floats
    ) -> Iterator[Sentence]:
        heads = best_trees(arcs)
        parents = roles[np.arange(len(heads))[:, None], heads]
        (labels,) = self._labeller.run(None, {"children": roles, "parents": parents})
        deprels = self._deprels[labels]
        deprels[heads == 0] = "root"
        columns = (*self._tags[:, tags], heads - 1, deprels)
        for sentence, upos, xpos, *tree in zip(
            sentences, *(column[:, 1:].tolist() for column in columns), strict=True
        ):
            lemmas = list(map(self._lemmatizer.lemma, sentence.words, xpos))
            yield Sentence(
                sentence.words, sentence.starts, sentence.ends, lemmas, upos, xpos, *tree
            )


def _batches(sentences: Sequence[Sentence]) -> Iterator[list[int]]:
    """Indices of equally long sentences. With no padding, neighbours cannot change a result."""
    by_length: dict[int, list[int]] = {}
    for index, sentence in enumerate(sentences):
        by_length.setdefault(len(sentence.words), []).append(index)
    for length, indices in by_length.items():
        size = max(_BATCH_POSITIONS // (length + 1), 1)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are better spent on more documents
    options.enable_mem_pattern = False  # shapes change with every call
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
