"""From a document's links to the pairs that they label."""

from collections.abc import Iterable
from typing import NamedTuple

from tlink.document import Document, Relation
from tlink.document.pairs import Pair, pairs_of


class Labelled(NamedTuple):
    document: Document
    pair: Pair
    relation: Relation
    weight: float


def labelled_pairs(documents: Iterable[Document]) -> list[Labelled]:
    """The parsed documents' links within one sentence. Of several for a pair, the last counts."""
    labelled = []
    for document in documents:
        links = {(link.event, link.time): link for link in document.links}
        for pair in pairs_of(document) if links else ():
            if link := links.get((pair.event.id, pair.time.id)):
                labelled.append(Labelled(document, pair, link.relation, link.weight))
    return labelled
