"""Fits the pair scorer."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from skl2onnx import to_onnx
from skl2onnx.common.data_types import FloatTensorType
from sklearn.ensemble import HistGradientBoostingClassifier

from tlink.chronology.happenings.bags import overlap
from tlink.chronology.happenings.blocking import candidate_pairs
from tlink.chronology.happenings.evaluation import event_tellings
from tlink.chronology.happenings.features import LIKENESSES, Profiles
from tlink.document import Document

_UNRELATED_OF_A_GENRE = 2_000


class Examples(NamedTuple):
    features: NDArray[np.float32]
    are_same: NDArray[np.bool_]


def labelled_pairs(documents: Sequence[Document]) -> Examples:
    """The pairs that would be scored among a corpus's events."""
    tellings, gold = event_tellings(documents)
    profiles, happenings = Profiles(tellings), np.array(gold)
    first, second = candidate_pairs(profiles)
    return Examples(profiles.describe(first, second), happenings[first] == happenings[second])


def unrelated_pairs(documents: Sequence[Document]) -> Examples:
    """Pairs across documents that are each about another matter.

    Accident reports and opinions share far more of their wording than news stories do, and without
    these the scorer would take that for one story.
    """
    profiles = Profiles(event_tellings(documents)[0])
    first, second = candidate_pairs(profiles)
    across = np.flatnonzero(profiles.documents[first] != profiles.documents[second])
    sentences = (profiles.tellings["sentence"][places[across]] for places in (first, second))
    likeness = overlap(*(profiles.sentences.take(each)["words"] for each in sentences))
    # Set phrases are the hardest, so like sentences are the likeliest to be chosen.
    luck = np.random.default_rng(0).random(len(across))
    chosen = across[np.argsort(luck / (likeness + 0.1) ** 2)[:_UNRELATED_OF_A_GENRE]]
    return Examples(profiles.describe(first[chosen], second[chosen]), np.zeros(len(chosen), bool))


def fit(parts: Iterable[Examples]) -> HistGradientBoostingClassifier:
    features, are_same = map(np.concatenate, zip(*parts, strict=True))
    trees = HistGradientBoostingClassifier(
        max_iter=120,
        max_depth=5,
        min_samples_leaf=50,
        max_features=0.4,
        max_bins=48,
        monotonic_cst=[int(column < LIKENESSES) for column in range(features.shape[1])],
        early_stopping=False,
        random_state=0,
    )
    return trees.fit(features, are_same)


def export(trees: HistGradientBoostingClassifier, path: Path) -> None:
    inputs = [("features", FloatTensorType([None, trees.n_features_in_]))]
    graph = to_onnx(trees, initial_types=inputs, options={"zipmap": False}, target_opset=17)
    path.write_bytes(graph.SerializeToString())
