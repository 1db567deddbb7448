"""How well the events of a corpus are grouped by the happening that they tell."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from tlink.document.model import Document


@dataclass(frozen=True)
class HappeningScores:
    """evaluation.proto explains each field."""

    count: int
    conll_f1: float
    timeline_conll_f1: float
    pair_precision: float
    pair_recall: float


ScoreHappenings = Callable[[Iterable[Document]], HappeningScores]
"""Takes documents that were annotated with their own events, which name their `happening`."""
