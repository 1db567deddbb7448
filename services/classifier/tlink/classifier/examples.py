"""Labelled pairs as a model keeps them."""

from collections.abc import Iterable
from typing import NamedTuple

from tlink.classifier.kernels.base import KernelSum, Views
from tlink.classifier.labels import labelled_pairs, views_of
from tlink.classifier.pairing import wording_of
from tlink.document import Document, Relation
from tlink.document.links import LinkKind


class Example(NamedTuple):
    """A labelled pair, with what the kernels see of it.

    `event`, `time` and `sentence` are text, for people to know the example by.

    `time` is the pair's other end, whatever its kind.
    """

    document: str
    event: str
    time: str
    sentence: str
    relation: Relation
    weight: float
    views: Views
    kind: LinkKind = LinkKind.TIME

    @property
    def pair(self) -> tuple[str, str, str, Views]:
        """The same for two labels of one pair."""
        return self.document, self.event, self.time, self.views


def examples_of(
    kernel: KernelSum, documents: Iterable[Document], kind: LinkKind = LinkKind.TIME
) -> list[Example]:
    """The parsed documents' labelled pairs of one kind, but for those of weight 0."""
    labelled = [label for label in labelled_pairs(documents, kind) if label.weight > 0]
    return [
        Example(document.id, *wording_of(pair, document), relation, weight, views, kind)
        for ((document, _, _), pair, relation, weight), views in zip(
            labelled, views_of(kernel, labelled), strict=True
        )
    ]
