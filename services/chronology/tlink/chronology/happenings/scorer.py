"""The chance that two tellings are of one happening, from boosted decision trees.

`training/happenings` fits them.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from tlink.chronology.happenings.blocking import candidate_pairs
from tlink.chronology.happenings.features import Profiles
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import WORDS_FILE, Floats
from tlink.runtime.stopping import checkpoint

SCORER_FILE = WORDS_FILE.with_name("pairs.onnx")
_PAIRS_AT_ONCE = 4096


class Pair(NamedTuple):
    """Two tellings by their places, and the chance that they are of one happening."""

    first: int
    second: int
    chance: float


class Scorer:
    """Threads may share one."""

    def __init__(self, path: Path = SCORER_FILE) -> None:
        from tlink.runtime.onnx import open_graph

        self._graph = open_graph(path)

    def chances(self, features: Floats) -> Floats:
        chances: Floats = self._graph.run(["probabilities"], {"features": features})[0][:, 1]
        return chances

    def score(self, tellings: Tellings) -> list[Pair]:
        """The pairs that are worth scoring, with their chances."""
        if not tellings.items:
            return []
        profiles, pairs = Profiles(tellings), list[Pair]()
        firsts, seconds = candidate_pairs(profiles)
        for start in range(0, len(firsts), _PAIRS_AT_ONCE):
            checkpoint()
            first, second = (each[start : start + _PAIRS_AT_ONCE] for each in (firsts, seconds))
            chances = self.chances(profiles.describe(first, second))
            pairs += map(Pair, first.tolist(), second.tolist(), chances.tolist())
        return pairs


@cache
def bundled_scorer() -> Scorer:
    return Scorer()
