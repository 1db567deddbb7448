"""From a document's links to the pairs that they label."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tlink.classifier.kernels.base import KernelSum, PairedSentence, Views, paired_sentences
from tlink.document import Document, Relation
from tlink.document.pairs import Pair


class Labelled(NamedTuple):
    sentence: PairedSentence
    pair: Pair
    relation: Relation
    weight: float


def labelled_pairs(documents: Iterable[Document]) -> list[Labelled]:
    """The parsed documents' links within one sentence. Of several for a pair, the last counts."""
    labelled = []
    for document in documents:
        links = {(link.event, link.time): link for link in document.links}
        for sentence in paired_sentences(document) if links else ():
            for pair in sentence.pairs:
                if link := links.get(pair.ids):
                    labelled.append(Labelled(sentence, pair, link.relation, link.weight))
    return labelled


def views_of(kernel: KernelSum, labelled: Sequence[Labelled]) -> list[Views]:
    sentences = list({id(label.sentence): label.sentence for label in labelled}.values())
    pairs = (id(pair) for sentence in sentences for pair in sentence.pairs)
    views = dict(zip(pairs, kernel.views(sentences), strict=True))
    return [views[id(label.pair)] for label in labelled]
