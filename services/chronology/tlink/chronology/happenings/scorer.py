"""The chance that two tellings are of one happening, from boosted decision trees.

`training/happenings` fits them.
"""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tlink.chronology.happenings.blocking import candidate_pairs
from tlink.chronology.happenings.chorus import in_chorus
from tlink.chronology.happenings.features import Profiles
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.words import WORDS_FILE, Floats, Ints
from tlink.runtime.cores import on_all_cores
from tlink.runtime.stopping import checkpoint

SCORER_FILE = WORDS_FILE.with_name("pairs.onnx")
_PAIRS_AT_ONCE = 4096
_UNLIKELY = 0.2
"""A telling with no likelier pair joins nothing, so its pairs need not be kept."""


class Scored(NamedTuple):
    """Pairs of tellings by their places, and the chances that they are of one happening.

    `chorus` has a row for each pair that is in one, which need not be among those.
    """

    first: Ints = np.zeros(0, np.int32)
    second: Ints = np.zeros(0, np.int32)
    chances: Floats = np.zeros(0, np.float32)
    chorus: Ints = np.zeros((0, 2), np.int32)


def sifted(profiles: Profiles, first: Ints, second: Ints, chances: Floats) -> Scored:
    """The pairs that may matter, and the chorus."""
    may_join = np.zeros(len(profiles.tellings), bool)
    may_join[first[chances >= _UNLIKELY]] = may_join[second[chances >= _UNLIKELY]] = True
    kept = may_join[first] & may_join[second]
    chorus = in_chorus(profiles.tellings, profiles.documents, first, second, chances)
    in_a_chorus = np.column_stack((first[chorus], second[chorus]))
    return Scored(first[kept], second[kept], chances[kept], in_a_chorus)


class Scorer:
    """Threads may share one."""

    def __init__(self, path: Path = SCORER_FILE) -> None:
        from tlink.runtime.onnx import open_graph

        self._graph = open_graph(path)

    def chances(self, features: Floats) -> Floats:
        chances: Floats = self._graph.run(["probabilities"], {"features": features})[0][:, 1]
        return chances

    def score(self, tellings: Tellings) -> Scored:
        """The pairs that are worth scoring, with their chances."""
        if not tellings:
            return Scored()
        profiles = Profiles(tellings)
        first, second = candidate_pairs(profiles)
        return sifted(profiles, first, second, self.chances_of(profiles, first, second))

    def chances_of(self, profiles: Profiles, first: Ints, second: Ints) -> Floats:
        """Those of the pairs of tellings at these places."""

        def chances_from(start: int) -> Floats:
            checkpoint()
            some = slice(start, start + _PAIRS_AT_ONCE)
            return self.chances(profiles.describe(first[some], second[some]))

        starts = range(0, len(first), _PAIRS_AT_ONCE)
        return np.concatenate([np.zeros(0, np.float32), *on_all_cores(chances_from, starts)])


@cache
def bundled_scorer() -> Scorer:
    return Scorer()
