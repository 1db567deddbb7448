"""Runs the bundled network over sentences."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.parser.bundled.features import START, WIDTH, WordFeatures
from tlink.parser.bundled.lemmas import Lemmatizer
from tlink.parser.bundled.network import Array, Batch, HalfNetwork, pack
from tlink.parser.bundled.spanning import best_trees
from tlink.runtime.errors import PreconditionError
from tlink.runtime.onnx import open_graph

MODEL_FOLDER = Path(__file__).parent / "model"
STORY_GRAPH = Path(__file__).parent / "story.onnx"
"""A small network on top of the encoder, trained together with the chronology's."""

Floats = NDArray[np.float32]
Narrate = Callable[[dict[str, Array]], list[Array]]
"""From what the encoder made of a batch, to the two arrays of `StoryVectors` for its rows."""

_TIME_SUSPECTED = 0.03


class StoryVectors(NamedTuple):
    """Each word's vector for dating, and the chance that it names a happening. Row 0 is the whole
    sentence's."""

    vectors: NDArray[np.int8]
    happenings: Floats


@dataclass(slots=True)
class EncoderOutput:
    """What the network makes of a sentence. Arrays have a row for each word.

    `events` holds probabilities for `Encoder.event_labels`, and `times` for outside, beginning and
    inside. `times` is None when the sentence is taken to hold no time, and `vectors` and `parsed`
    are None when it needed no tree. `hidden` is what the lower half makes of each word.
    """

    events: Floats
    hidden: Floats
    times: Floats | None = None
    vectors: NDArray[np.int8] | None = None
    parsed: Sentence | None = None
    story: StoryVectors | None = None


class _Lower(NamedTuple):
    """What the lower half makes of a sentence. Only `hidden` has the root's row."""

    events: Floats
    times: Floats
    hidden: Floats
    suspects_time: bool


class _Upper(NamedTuple):
    """`columns` are the words' universal tags, Penn tags, heads and relations."""

    events: Floats
    times: Floats
    vectors: NDArray[np.int8]
    columns: list[list[Any]]
    story: StoryVectors | None


class Encoder:
    """The network, in two halves. Only sentences that need a tree go through the upper one."""

    def __init__(self, folder: Path = MODEL_FOLDER, narrate: Narrate | None = None) -> None:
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
        self._lower = HalfNetwork(folder / "lower.onnx", "ids")
        self._upper = HalfNetwork(folder / "upper.onnx", "hidden")
        self._labeller = open_graph(folder / "labeller.onnx")
        self._narrate = narrate or partial(open_graph(STORY_GRAPH).run, None)

    def read(
        self,
        sentences: Sequence[Sentence],
        suspected: Sequence[bool],
        *,
        all_trees: bool,
        story: bool = False,
    ) -> list[EncoderOutput]:
        """`suspected` marks sentences that may hold a time whatever the lower half thinks."""
        lower, batches = self._read_lower(sentences)
        timed = [hint or half.suspects_time for hint, half in zip(suspected, lower, strict=True)]
        rising = [index for index, is_timed in enumerate(timed) if is_timed or all_trees]
        if len(rising) < len(sentences):
            batches = pack([lower[index].hidden for index in rising])
        upper = self._read_upper(batches, story)
        readings = [EncoderOutput(half.events, half.hidden[1:]) for half in lower]
        for index, (events, times, vectors, columns, told) in zip(rising, upper, strict=True):
            reading = readings[index]
            reading.parsed, reading.vectors = self._parsed(sentences[index], *columns), vectors
            reading.story = told
            if timed[index]:  # the others must get the same events with a tree as without
                reading.events = (lower[index].events + events) / 2
                reading.times = (lower[index].times + times) / 2
        return readings

    def _ids(self, sentence: Sentence) -> NDArray[np.int64]:
        packed = START + b"".join(map(self._features.ids, sentence.words))
        return np.frombuffer(packed, np.int64).reshape(-1, WIDTH)

    def _read_lower(self, sentences: Sequence[Sentence]) -> tuple[list[_Lower], list[Batch]]:
        """What the lower half makes of each sentence, and the `hidden` of them all in batches."""
        batches = pack(list(map(self._ids, sentences)))
        halves, hidden_batches = [], []
        for (packing, _), outputs in zip(batches, self._lower.run(batches), strict=True):
            events, times, hidden = outputs
            hidden_batches.append((packing, hidden))
            is_suspect = (times[:, 0] < 1 - _TIME_SUSPECTED) & (packing.positions > 0)
            has_suspect = np.logical_or.reduceat(is_suspect, packing.roots).tolist()
            for words, suspects_time in zip(packing.words, has_suspect, strict=True):
                rows = slice(words.start - 1, words.stop)
                halves.append(_Lower(events[words], times[words], hidden[rows], suspects_time))
        return halves, hidden_batches

    def _read_upper(self, batches: list[Batch], story: bool) -> Iterator[_Upper]:
        for (packing, lower), outputs in zip(batches, self._upper.run(batches), strict=True):
            events, times, arcs, roles, tags, vectors = outputs
            heads = best_trees(arcs, packing)
            parents = heads + packing.root_of_row
            (labels,) = self._labeller.run(None, {"roles": roles, "parents": parents})
            deprels = self._deprels[labels]
            deprels[heads == 0] = "root"
            columns = [*self._tags[:, tags].tolist(), (heads - 1).tolist(), deprels.tolist()]
            told: list[Array] = []
            if story:
                tree = {"deprels": (labels + 1) * (heads != 0), "parents": parents}
                read = {"lower": lower, "upper": vectors, "tags": tags}
                told = self._narrate(read | tree | {"roots": packing.root_of_row})
            for words in packing.words:
                own = [column[words] for column in columns]
                rows = slice(words.start - 1, words.stop)
                of_story = StoryVectors(told[0][rows], told[1][rows]) if told else None
                yield _Upper(events[words], times[words], vectors[words], own, of_story)

    def _parsed(self, bare: Sentence, upos: list[str], xpos: list[str], *tree: Any) -> Sentence:
        lemmas = self._lemmatizer.lemmas(bare.words, xpos)
        return Sentence(bare.words, bare.starts, bare.ends, lemmas, upos, xpos, *tree)
