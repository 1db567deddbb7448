"""The stages that annotate a document, joined. Every interface calls this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tlink.batching.parsing import parse_for
from tlink.document import Document
from tlink.document.links import ALL_KINDS, LinkKind
from tlink.protocols.classifier import DocumentClassifier
from tlink.protocols.corrections import Corrections
from tlink.protocols.parser import DocumentParser
from tlink.runtime.garbage import collection_put_off

PlaceEvents = Callable[[Document, Corrections], Document]
"""The chronology stage: gives a classified document its statuses, dates and statements."""


@dataclass(frozen=True, slots=True)
class Pipeline:
    """Parser, classifier and chronology. The first two may be clients of a server.

    Each stage returns new documents that carry its results. The parser's vectors stay on them
    until the last stage is done.
    """

    parser: DocumentParser
    classifier: DocumentClassifier
    place_events: PlaceEvents

    @collection_put_off()
    def annotate(self, documents: Sequence[Document]) -> list[Document]:
        """The documents with all that tlink can say of them."""
        corrections = self.classifier.corrections
        parsed = self.parser.adapted(corrections).parse(documents, all_trees=True, vectors=True)
        # Labels would add their pairs to those that tlink links.
        unlabelled = [replace(each, date_links=[], event_links=[], tlinks=[]) for each in parsed]
        classified = self.classifier.classify(unlabelled, ALL_KINDS)
        return [without_vectors(self.place_events(each, corrections)) for each in classified]

    def annotate_new(self, documents: Sequence[Document]) -> list[Document]:
        """As `annotate`, except that a document which has been annotated is kept as it is."""
        new = iter(self.annotate([each for each in documents if not each.is_annotated]))
        return [each if each.is_annotated else next(new) for each in documents]


def predict_links(
    parser: DocumentParser,
    classifier: DocumentClassifier,
    documents: Sequence[Document],
    kind: LinkKind = LinkKind.TIME,
) -> list[Document]:
    """The first two stages alone: the classifier's own links, for choosing pairs to label."""
    parsed = parse_for(classifier, parser, documents, kind)
    return list(map(without_vectors, classifier.classify(parsed, [kind])))


def without_vectors(document: Document) -> Document:
    """The document without the encoder's vectors, which are most of its size."""
    return replace(document, sentences=[each.without_vectors() for each in document.sentences])
