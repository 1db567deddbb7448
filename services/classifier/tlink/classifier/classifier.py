"""From parsed documents to links. The default preset imports nothing heavier than NumPy."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.examples import Example
from tlink.classifier.kernels.base import Floats, PairedSentence, Views, blocks_of, paired_sentences
from tlink.classifier.model import Model
from tlink.document import Document, Link
from tlink.document.pairs import Pair, asked_about
from tlink.protocols.classifier import Explanation, Influence, ModelInfo
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, PreconditionError
from tlink.runtime.stopping import checkpoint

_log = logging.getLogger(__name__)


class Classifier:
    """The in-process `DocumentClassifier`. Threads may share one."""

    def __init__(self, model: Model, info: ModelInfo | None = None) -> None:
        """`info` stands in for the model's own, when that was refitted from a stored one."""
        if not model.is_current:
            raise PreconditionError(
                f"{model.source}: another release made it, so it must be refitted"
            )
        self.model, self.info, self.relations = model, info or model.info, model.relations
        self._kernel, self.needs_vectors = model.preset.kernel, model.info.needs_vectors
        self._support = np.flatnonzero(model.coefficients.any(1))
        views = model.views
        with model.reporting_damage():
            support = [views[row] for row in self._support]
            self._score = self._kernel.scorer(support, model.coefficients[self._support])

    @classmethod
    def load(
        cls, path: str | PathLike[str] | None = None, parser: DocumentParser | None = None
    ) -> "Classifier":
        """The classifier of the model in a folder, or of the bundled one."""
        return cls.of(Model.load(path), parser)

    @classmethod
    def of(cls, model: Model, parser: DocumentParser | None = None) -> "Classifier":
        """The classifier of a model, which is refitted if it was made with another parser."""
        if parser is not None and model.needs_refitting(parser.model):
            from tlink.classifier.training import refit

            _log.warning(
                "%s was made with another parser or release, so it is refitted for this run. "
                "To keep the result, train with it as the base and no corpus.",
                model.source,
            )
            model = refit(model, parser)
        return cls(model)

    def classify(self, documents: Sequence[Document]) -> list[Document]:
        sentences = list(map(self._sentences, documents))
        pairs = list(map(_pairs, sentences))
        views = self._kernel.views(list(chain.from_iterable(sentences)))
        links = self._links(chain.from_iterable(pairs), self._softmax(views))
        return [
            replace(
                document,
                links=list(islice(links, len(own))),
                models=document.models | {"classifier": self.info.id},
            )
            for document, own in zip(documents, pairs, strict=True)
        ]

    def probabilities(self, documents: Sequence[Document]) -> Floats:
        """A row for each of `classify`'s links, in order, and a column for each relation."""
        sentences = [sentence for each in documents for sentence in self._sentences(each)]
        return self._softmax(self._kernel.views(sentences))

    def explain(self, documents: Sequence[Document], count: int = 3) -> list[list[Explanation]]:
        chosen: list[list[tuple[Pair, Views]]] = []
        for document in documents:
            sentences, is_asked = self._sentences(document), asked_about(document)
            seen = zip(_pairs(sentences), self._kernel.views(sentences), strict=True)
            chosen.append([(pair, views) for pair, views in seen if is_asked(pair)])
        explanations = self._explanations(list(chain.from_iterable(chosen)), count)
        return [list(islice(explanations, len(own))) for own in chosen]

    def _sentences(self, document: Document) -> list[PairedSentence]:
        sentences = paired_sentences(document)
        theirs, ours = document.models.get("parser"), self.info.parser
        if self.needs_vectors and sentences and theirs and ours and theirs != ours:
            raise InputError(
                f"document {document.id!r} was parsed by {theirs}, but {self.info.id} reads the "
                f"vectors of {ours}: use the same release of tlink for both"
            )
        return sentences

    def _softmax(self, views: Sequence[Views]) -> Floats:
        logits = np.empty((len(views), len(self.relations)))
        for block in blocks_of(len(views)):
            checkpoint()
            logits[block] = self._score(views[block]) + self.model.intercept
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return np.asarray(odds / odds.sum(1, keepdims=True))

    def _links(self, pairs: Iterator[Pair], probabilities: Floats) -> Iterator[Link]:
        best, confidences = probabilities.argmax(1).tolist(), probabilities.max(1).round(4).tolist()
        for pair, label, confidence in zip(pairs, best, confidences, strict=True):
            yield Link(pair.event.id, pair.time.id, self.relations[label], confidence, pair.level)

    def _explanations(
        self, pairs: Sequence[tuple[Pair, Views]], count: int
    ) -> Iterator[Explanation]:
        examples = [self.model.examples[row] for row in self._support]
        coefficients = self.model.coefficients[self._support]
        most = sum(term.weight for term in self._kernel.terms)
        for block in blocks_of(len(pairs)):
            views = [view for _, view in pairs[block]]
            probabilities = self._softmax(views)
            links = self._links((pair for pair, _ in pairs[block]), probabilities)
            rows = self._kernel.prepare(views)
            entries = np.hstack([self._kernel.matrix(rows, part) for part in self._support_blocks])
            rankings = np.argsort(-probabilities, kind="stable")
            for link, row, (best, second, *_) in zip(links, entries, rankings, strict=True):
                pulls = row * (coefficients[:, best] - coefficients[:, second])
                influences = [
                    _influence(examples[place], row[place] / most, pulls[place])
                    for place in _largest(pulls, count)
                ]
                yield Explanation(link, self.relations[second], influences)

    @cached_property
    def _support_blocks(self) -> list[list[Any]]:
        views = [self.model.views[row] for row in self._support]
        return [self._kernel.prepare(views[block]) for block in blocks_of(len(views))]


def _largest(values: Floats, count: int) -> NDArray[np.intp]:
    """Their places, without sorting the rest. Of equal values, the earlier comes first."""
    count = min(count, len(values))
    places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]


def _pairs(sentences: Iterable[PairedSentence]) -> list[Pair]:
    return [pair for sentence in sentences for pair in sentence.pairs]


def _influence(e: Example, similarity: float, contribution: float) -> Influence:
    figures = round(float(similarity), 4), round(float(contribution), 4)
    return Influence(e.document, e.event, e.time, e.sentence, e.relation, *figures)
