"""The bundled dating network, on ONNX Runtime. `training/chronology/network.py` defines it."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from tlink.chronology.dating.candidates import Candidates
from tlink.chronology.dating.scales import renumbered
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.weighing import Readings
from tlink.document.model import ROOT, Status
from tlink.document.vectors import story_vectors
from tlink.runtime.onnx import open_graph

MODEL_FOLDER = Path(__file__).parents[1] / "bundled"
STATUSES = list(Status)

Floats = NDArray[np.float32]


class Opinions(NamedTuple):
    """For each event: the probability of each pair of slots, of each status, and of being key."""

    periods: Floats
    statuses: Floats
    importance: Floats


class Network:
    """Threads may share one."""

    def __init__(self, folder: Path = MODEL_FOLDER) -> None:
        description = orjson.loads((folder / "model.json").read_bytes())
        self.name: str = description["name"]
        self.calibration: list[float] = description["calibration"]
        self._context, self._readings, self._events = (
            open_graph(folder / f"{part}.onnx") for part in ("context", "readings", "events")
        )

    def read(self, story: Story) -> tuple[Floats, Floats]:
        """For each of the story's rows, its vector in the light of the whole document, and the
        chance that its word names something that a chronology would list."""
        places = np.array(list(story.rows), np.int64).reshape(-1, 2)
        sentences = story.sentences
        nodes, chances = self._context.run(
            None,
            {
                "words": story_vectors(sentences[index].story[word] for index, word in story.rows),
                "owners": places[:, 0],
                "sentences": story_vectors(sentence.story[ROOT] for sentence in sentences),
                "features": story.sentence_features(),
            },
        )
        return nodes, chances

    def listed(self, nodes: Floats, chances: Floats) -> Floats:
        """The chance that this chronology lists each row's word, which a user's labels may move."""
        return chances

    def weigh(self, story: Story, nodes: Floats, readings: Readings, features: Floats) -> Floats:
        """The probability of each of a time's readings."""
        row = story.rows[readings.mention.sentence, readings.mention.head]
        inputs: dict[str, Any] = {
            "time": nodes[row : row + 1],
            "references": nodes[readings.reference_rows()][None],
            "features": features[None],
        }
        chances: Floats = self._readings.run(None, inputs)[0][0]
        return chances

    def judge(
        self, nodes: Floats, rows: list[int], candidates: Candidates, statuses: list[Status]
    ) -> Opinions:
        """`rows` are the events' rows, and `statuses` what the rules make of their clauses."""
        used, slots = renumbered(candidates.rows)
        inputs = {
            "events": nodes[rows],
            "anchors": nodes[used],
            "slots": slots,
            "features": candidates.features,
            "allowed": candidates.allowed,
            "periods": candidates.periods,
            "ties": candidates.ties,
            "voices": candidates.voices,
            "ruled": np.array([STATUSES.index(status) for status in statuses], np.int64),
        }
        return Opinions(*self._events.run(None, inputs))
