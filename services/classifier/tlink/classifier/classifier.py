"""From parsed documents to links. The default preset imports nothing heavier than NumPy."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from typing import Any

from tlink.classifier.kernels.base import Floats, Views
from tlink.classifier.model import Model
from tlink.classifier.pairing import AnyPair, PairedSentence, Pairing
from tlink.classifier.predictor import Predictor
from tlink.document import Document
from tlink.document.links import LinkKind, labels_of
from tlink.protocols.classifier import Explanation
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, PreconditionError
from tlink.runtime.parts import batched_by_size

_PAIRS_AT_ONCE = 4_000  # a pair's views take kilobytes, and a document may have 500,000 pairs


class Classifier:
    """The in-process `DocumentClassifier`. Threads may share one."""

    def __init__(self, model: Model, stored: Model | None = None) -> None:
        """Refuses a model of another release.

        If it was refitted from a `stored` one, it keeps that id: documents name the parser too.
        """
        if not model.is_current:
            raise PreconditionError(
                f"{model.source}: another release made it, so it must be refitted"
            )
        known_as = (stored or model).info
        self.model = model
        self.info = replace(model.info, id=known_as.id, created=known_as.created)
        self.corrections = replace(model.corrections, model=self.info.id)
        self.needs_vectors = model.info.needs_vectors
        self._predictors = {kind: Predictor(part) for kind, part in model.links.items()}

    @classmethod
    def load(
        cls, path: str | PathLike[str] | None = None, parser: DocumentParser | None = None
    ) -> "Classifier":
        """The classifier of a saved model, or of the bundled one, refitted if `parser` needs it."""
        model = Model.load(path)
        if parser is None or not model.needs_refitting(parser.model):
            return cls(model)
        from tlink.classifier.training import refit

        return cls(refit(model, parser), model)

    def classify(
        self, documents: Sequence[Document], kinds: Sequence[LinkKind] = (LinkKind.TIME,)
    ) -> list[Document]:
        """The documents again, with a link for every pair of these kinds."""
        pairings = list(map(Pairing, documents))
        changes: list[dict[str, Any]] = [
            {"models": document.models | {"classifier": self.info.id}} for document in documents
        ]
        for kind in kinds:
            sentences = [self._sentences(pairing, kind) for pairing in pairings]
            every, predictor = list(chain.from_iterable(sentences)), self.predictor(kind)
            links = (
                link
                for some in batched_by_size(every, lambda each: len(each.pairs), _PAIRS_AT_ONCE)
                for link in predictor.links(
                    _pairs(some), predictor.probabilities(predictor.kernel.views(some))
                )
            )
            for change, own in zip(changes, sentences, strict=True):
                change[kind.value] = list(islice(links, sum(len(each.pairs) for each in own)))
        return [replace(each, **change) for each, change in zip(documents, changes, strict=True)]

    def probabilities(
        self, documents: Sequence[Document], kind: LinkKind = LinkKind.TIME
    ) -> Floats:
        """A row for each of `classify`'s links, and a column for each of the kind's relations."""
        sentences = [one for each in documents for one in self._sentences(Pairing(each), kind)]
        predictor = self.predictor(kind)
        return predictor.probabilities(predictor.kernel.views(sentences))

    def explain(
        self, documents: Sequence[Document], count: int = 3, kind: LinkKind = LinkKind.TIME
    ) -> list[list[Explanation]]:
        """For each document, why the pairs that its labels name (or all) are so predicted."""
        predictor = self.predictor(kind)
        chosen: list[list[tuple[AnyPair, Views]]] = []
        for document in documents:
            sentences = self._sentences(Pairing(document), kind)
            named = {link.ids for link in labels_of(document, kind)}
            seen = zip(_pairs(sentences), predictor.kernel.views(sentences), strict=True)
            chosen.append([(pair, views) for pair, views in seen if not named or pair.ids in named])
        every = list(chain.from_iterable(chosen))
        explanations = predictor.explanations([p for p, _ in every], [v for _, v in every], count)
        return [list(islice(explanations, len(own))) for own in chosen]

    def predictor(self, kind: LinkKind) -> Predictor:
        """The model's own or, for a kind that it never learnt, the bundled model's."""
        if kind not in self._predictors:
            self._predictors[kind] = Predictor(self._bundled.links[kind])
        return self._predictors[kind]

    @cached_property
    def _bundled(self) -> Model:
        return Model.load()

    def _sentences(self, pairing: Pairing, kind: LinkKind) -> list[PairedSentence[Any]]:
        sentences, document = pairing.sentences(kind), pairing.document
        maker = self.info if kind in self.model.links else self._bundled.info
        theirs, ours = document.models.get("parser"), maker.parser
        reads_vectors = sentences and self.predictor(kind).kernel.needs_vectors
        if reads_vectors and theirs and ours and theirs != ours:
            raise InputError(
                f"document {document.id!r} was parsed by {theirs}, but {maker.id} reads the "
                f"vectors of {ours}: use the same release of tlink for both"
            )
        return sentences


def _pairs(sentences: Iterable[PairedSentence[Any]]) -> list[AnyPair]:
    return [pair for sentence in sentences for pair in sentence.pairs]
