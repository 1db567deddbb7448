"""From a document's links to the pairs that they label."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from tlink.classifier.kernels.base import KernelSum, Views
from tlink.classifier.pairing import PairedSentence, Pairing
from tlink.document import Document, Link, Relation
from tlink.document.links import LinkKind, labels_of


class LabelledPair(NamedTuple):
    """A pair with its label. `pair` is one of the sentence's, of the kind that was asked for."""

    sentence: PairedSentence[Any]
    pair: Any
    relation: Relation
    weight: float


def labelled_pairs(
    documents: Iterable[Document], kind: LinkKind = LinkKind.TIME
) -> list[LabelledPair]:
    """The parsed documents' labels that name a pair. Of several for a pair, the last counts."""
    labelled = []
    for document in documents:
        links = {link.ids: link for link in labels_of(document, kind)}
        for sentence in Pairing(document).sentences(kind) if links else ():
            for pair in sentence.pairs:
                if link := links.get(pair.ids):
                    weight = link.weight if isinstance(link, Link) else 1.0
                    labelled.append(LabelledPair(sentence, pair, link.relation, weight))
    return labelled


def views_of(kernel: KernelSum, labelled: Sequence[LabelledPair]) -> list[Views]:
    """What the kernel sees of each labelled pair."""
    sentences = list({id(label.sentence): label.sentence for label in labelled}.values())
    pairs = (id(pair) for sentence in sentences for pair in sentence.pairs)
    views = dict(zip(pairs, kernel.views(sentences), strict=True))
    return [views[id(label.pair)] for label in labelled]
