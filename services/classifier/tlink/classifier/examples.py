"""Labelled pairs as a model keeps them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from tlink.classifier.kernels.base import KernelSum, Views
from tlink.classifier.labels import labelled_pairs
from tlink.document import Document, Relation
from tlink.document.pairs import Pair, pairs_of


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
    views = views_of(kernel, [(label.document, label.pair) for label in labelled])
    return [
        Example(
            document.id,
            pair.event.text,
            pair.time.text,
            document.text[pair.sentence.start : pair.sentence.end],
            relation,
            weight,
            view,
        )
        for (document, pair, relation, weight), view in zip(labelled, views, strict=True)
    ]


def views_of(kernel: KernelSum, pairs: Sequence[tuple[Document, Pair]]) -> list[Views]:
    """The views of some pairs, each of which also depends on the other pairs of its sentence."""

    def of_document(document: Document, wanted: list[Pair]) -> Iterator[Views]:
        sentences = {pair.sentence.start for pair in wanted}
        context = [pair for pair in pairs_of(document) if pair.sentence.start in sentences]
        views = dict(zip(map(ends, context), kernel.views(document, context), strict=True))
        return (views[ends(pair)] for pair in wanted)

    runs = (list(run) for _, run in groupby(pairs, lambda item: id(item[0])))
    return [view for run in runs for view in of_document(run[0][0], [pair for _, pair in run])]


def ends(pair: Pair) -> tuple[str, str]:
    return pair.event.id, pair.time.id
