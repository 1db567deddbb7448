"""Labelled pairs as a model keeps them."""

from collections.abc import Iterable
from typing import NamedTuple

from tlink.classifier.kernels.base import KernelSum, Views
from tlink.classifier.labels import labelled_pairs, views_of
from tlink.document import Document, Relation


class Example(NamedTuple):
    """`event`, `time` and `sentence` are text, for people to know the example by."""

    document: str
    event: str
    time: str
    sentence: str
    relation: Relation
    weight: float
    views: Views

    @property
    def pair(self) -> tuple[str, str, str, Views]:
        """The same for two labels of one pair."""
        return self.document, self.event, self.time, self.views


def examples_of(kernel: KernelSum, documents: Iterable[Document]) -> list[Example]:
    """The parsed documents' links within one sentence, but for those of weight 0."""
    labelled = [label for label in labelled_pairs(documents) if label.weight > 0]
    return [
        Example(
            sentence.document.id,
            pair.event.text,
            pair.time.text,
            sentence.document.text[pair.sentence.start : pair.sentence.end],
            relation,
            weight,
            views,
        )
        for (sentence, pair, relation, weight), views in zip(
            labelled, views_of(kernel, labelled), strict=True
        )
    ]
