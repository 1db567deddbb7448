"""Many quick fits on subsets of one set of pairs, as a simulation of labelling needs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import softmax

from tlink.classifier.gram import gram_matrix
from tlink.classifier.kernels.base import Floats
from tlink.classifier.labels import LabelledPair, views_of
from tlink.classifier.presets import preset_for
from tlink.classifier.svm import ExactLearner
from tlink.classifier.training import MAX_EXACT
from tlink.document import Relation
from tlink.document.links import LinkKind
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import LimitError

_NUMBERS = {relation: number for number, relation in enumerate(Relation)}


class SubsetLearner:
    """Computes the pairs' Gram matrix once. A row is a pair's place in `pairs`."""

    def __init__(
        self, pairs: Sequence[LabelledPair], preset: str = "default", kind: LinkKind = LinkKind.TIME
    ) -> None:
        if len(pairs) > MAX_EXACT:
            raise LimitError(
                f"{len(pairs):,} pairs are too many to compare; the most is {MAX_EXACT:,}"
            )
        kernel, cost = preset_for(TrainingOptions(preset), kind)
        gram = gram_matrix(kernel, views_of(kernel, pairs))
        self._learner = ExactLearner(gram, len(Relation), cost)

    def probabilities(
        self, labelled: ArrayLike, relations: Sequence[Relation], rows: ArrayLike
    ) -> Floats:
        """Fits on the `labelled` rows. Gives a column for each `Relation`, uncalibrated."""
        labels = np.array([_NUMBERS[relation] for relation in relations], np.intp)
        machine = self._learner.fit(np.asarray(labelled, np.intp), labels, np.ones(len(labels)))
        logits = machine.then(self._learner.rough_logits)
        return np.asarray(softmax(self._learner.scores(logits, np.asarray(rows, np.intp)), axis=1))
