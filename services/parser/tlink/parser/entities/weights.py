"""The two small networks behind entities. `python -m training.entities` makes their weights."""

from dataclasses import dataclass
from functools import reduce
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

WEIGHTS = Path(__file__).parent / "weights.npz"
Floats = NDArray[np.float32]

PERSON, ORGANISATION, OTHER, FEMALE = range(4)
"""The columns of `EntityWeights.kinds`. Three compete, and the last tells a woman from a man."""


@dataclass(frozen=True, slots=True)
class EntityWeights:
    """One hidden layer for what a word refers to, and one for what a pronoun stands for."""

    word_layer: Floats
    word_bias: Floats
    word_output: Floats
    feature_table: Floats
    antecedent_output: Floats

    def kinds(self, hidden: Floats) -> Floats:
        """Each word's log-odds of what it refers to, from the encoder's vectors of the words."""
        return np.maximum(hidden @ self.word_layer + self.word_bias, 0) @ self.word_output

    def antecedent_scores(self, features: NDArray[np.intp]) -> Floats:
        """A score for each row of feature numbers."""
        layer = reduce(np.add, (self.feature_table.take(column, 0) for column in features.T))
        scores: Floats = np.maximum(layer, 0) @ self.antecedent_output
        return scores


def read_weights(path: Path = WEIGHTS) -> EntityWeights:
    """Loads the weights, by default the bundled ones."""
    with np.load(path) as arrays:
        return EntityWeights(**{name: arrays[name].astype(np.float32) for name in arrays})
