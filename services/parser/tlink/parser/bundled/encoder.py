"""Runs the bundled network over sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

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


class _Lower(NamedTuple):
    """What the lower half makes of a sentence. Only `hidden` has the root's row."""

    events: Floats
    times: Floats
    hidden: Floats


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
        ids = [self._ids(sentence.words) for sentence in sentences]
        lower = [
            _Lower(events[words], times[words], hidden[words.start - 1 : words.stop])
            for packing, (events, times, hidden) in _run(self._lower, "ids", ids)
            for words in packing.words
        ]
        timed = [
            hint or half.times[:, 0].min() < 1 - _TIME_SUSPECTED
            for hint, half in zip(suspected, lower, strict=True)
        ]
        readings = [Reading(half.events) for half in lower]
        rising = [index for index, is_timed in enumerate(timed) if is_timed or all_trees]
        places = iter(rising)
        for packing, outputs in _run(self._upper, "hidden", [lower[i].hidden for i in rising]):
            events, times, arcs, roles, tags, vectors = outputs
            columns = self._columns(packing, tags, arcs, roles)
            for words, index in zip(packing.words, places, strict=False):
                reading = readings[index]
                reading.parsed = self._parsed(sentences[index], *(c[words] for c in columns))
                reading.vectors = vectors[words]
                if timed[index]:  # the others must get the same events with a tree as without
                    reading.events = (lower[index].events + events[words]) / 2
                    reading.times = (lower[index].times + times[words]) / 2
        return readings

    def _ids(self, words: list[str]) -> NDArray[np.int64]:
        packed = START + b"".join(map(self._features.ids, words))
        return np.frombuffer(packed, np.int64).reshape(-1, WIDTH)

    def _columns(
        self, packing: Packing, tags: NDArray[np.int64], arcs: Floats, roles: Floats
    ) -> list[list[Any]]:
        """The universal tag, Penn tag, head and relation of each row."""
        heads = best_trees(arcs, packing)
        parents = heads + packing.root_of_row
        (labels,) = self._labeller.run(None, {"roles": roles, "parents": parents})
        deprels = self._deprels[labels]
        deprels[heads == 0] = "root"
        return [*self._tags[:, tags].tolist(), (heads - 1).tolist(), deprels.tolist()]

    def _parsed(self, bare: Sentence, upos: list[str], xpos: list[str], *tree: Any) -> Sentence:
        lemmas = list(map(self._lemmatizer.lemma, bare.words, xpos))
        return Sentence(bare.words, bare.starts, bare.ends, lemmas, upos, xpos, *tree)


def _run(
    half: onnxruntime.InferenceSession, name: str, sentences: list[NDArray[Any]]
) -> list[tuple[Packing, list[NDArray[Any]]]]:
    """Each batch's packing and outputs, from each sentence's rows of the input `name`."""
    batches = list(_batches(sentences))
    packings = [Packing([len(rows) - 1 for rows in batch]) for batch in batches]
    inputs = [
        {name: np.concatenate(batch), "positions": packing.positions, "lengths": packing.lengths}
        for batch, packing in zip(batches, packings, strict=True)
    ]
    # Back to back: any NumPy call between them would hand the interpreter to another thread.
    return list(zip(packings, [half.run(None, batch) for batch in inputs], strict=True))


def _batches(sentences: list[NDArray[Any]]) -> Iterator[list[NDArray[Any]]]:
    start = positions = 0
    for end, rows in enumerate(sentences, 1):
        positions += len(rows)
        if positions >= _BATCH_POSITIONS or end == len(sentences):
            yield sentences[start:end]
            start, positions = end, 0


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are better spent on more documents
    options.enable_mem_pattern = False  # shapes change with every call
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
