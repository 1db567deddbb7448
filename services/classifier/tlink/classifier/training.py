"""From labelled documents to a model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from tlink.batching.parsing import Progress, no_progress, parsed_batches
from tlink.classifier.cache import TileCache
from tlink.classifier.examples import Example, examples_of
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.model import Model, check_name
from tlink.classifier.presets import Preset, preset_for
from tlink.classifier.sources import pack_sources, sources_of
from tlink.classifier.svm import ExactLearner, Learner, NystromLearner, Rows, fit_calibrated
from tlink.document import Document, Relation
from tlink.formats.corpora.merge import fingerprint, merge_documents
from tlink.protocols.classifier import BUNDLED, TrainingOptions
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, LimitError, PreconditionError

if TYPE_CHECKING:
    from redis import Redis

MAX_EXACT = 14_000  # the matrix, and libsvm's copy of it, then take 2.4 GB
MAX_EXAMPLES = 200_000
MAX_WEIGHT = 100
LANDMARKS = 4096
_MAX_ENTRIES = 400_000_000  # against the landmarks: 1.6 GB


@dataclass(frozen=True)
class Gathered:
    """What there is to learn from: `own` from `sources`, `inherited` from the bundled model."""

    own: list[Example]
    inherited: list[Example]
    sentences: list[str]
    sources: list[Document]

    @property
    def examples(self) -> list[Example]:
        return [*self.inherited, *self.own]

    @property
    def skipped(self) -> Counter[str]:
        weights = [link.weight for document in self.sources for link in document.links]
        counted = sum(weight > 0 for weight in weights)
        across = counted - len(self.own)
        return +Counter(
            {"links of weight 0": len(weights) - counted, "links across sentences": across}
        )


@dataclass(frozen=True)
class Trained:
    """A model, and the links that it could not learn from, by reason."""

    model: Model
    skipped: Counter[str]


def train(
    documents: Iterable[Document],
    parser: DocumentParser,
    options: TrainingOptions = TrainingOptions(),  # noqa: B008
    *,
    name: str = "model",
    base: Model | None = None,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Trained:
    """Learn from the documents' links, and from the examples of `base` that they do not relabel.

    `base` stands for `options.base`, which only the caller knows how to find.
    """
    check_name(name)
    gathered = gather(documents, parser, preset_for(options), base, progress)
    model = fit_model(
        gathered.examples,
        replace(options, base=BUNDLED if gathered.inherited else None),
        name=name,
        parser=parser.model,
        sentences=gathered.sentences,
        sources=pack_sources(gathered.sources),
        cache=cache,
        progress=progress,
    )
    return Trained(model, gathered.skipped)


def refit(model: Model, parser: DocumentParser, cache: "Redis | None" = None) -> Model:
    """The model as this release and this parser would make it from its own documents."""
    return train([], parser, model.options, name=model.info.name, base=model, cache=cache).model


def gather(
    documents: Iterable[Document],
    parser: DocumentParser,
    preset: Preset,
    base: Model | None = None,
    progress: Progress = no_progress,
    parsed: list[Document] | None = None,
) -> Gathered:
    """`parsed` saves parsing the documents again, unless the base's have to be merged in."""
    new = [document for document in documents if document.links]
    earlier, bundled = _inheritance(base, preset)
    sources = merge_documents([new, earlier]) if earlier else new
    own = []
    for batch in [parsed] if parsed and not earlier else parsed_batches(sources, parser, progress):
        own += examples_of(preset.kernel, batch)
        if len(own) > MAX_EXAMPLES:
            raise LimitError(f"a model may have at most {MAX_EXAMPLES:,} examples")
    sentences = [fingerprint(example.sentence) for example in own]
    if bundled is None:
        return Gathered(own, [], sentences, sources)
    relabelled = {example.pair for example in own}
    inherited = [example for example in bundled.examples if example.pair not in relabelled]
    return Gathered(own, inherited, [*sentences, *bundled.info.sentences], sources)


def fit_model(
    examples: Sequence[Example],
    options: TrainingOptions,
    *,
    name: str,
    parser: str,
    sentences: Iterable[str] = (),
    sources: bytes | None = None,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Model:
    relations, labels = numbered_labels(examples)
    learner = learner_for(examples, preset_for(options), len(relations), cache, progress)
    machine = fit_calibrated(
        learner,
        np.arange(len(examples)),
        labels,
        np.array([example.weight for example in examples]),
        calibration_folds(examples),
        lambda fraction: progress("fitting", fraction),
    )
    coefficients = np.zeros((len(examples), len(relations)))
    coefficients[machine.support] = machine.coefficients
    return Model.build(
        name, options, parser, examples, coefficients, machine.intercept, sentences, sources
    )


def numbered_labels(examples: Sequence[Example]) -> tuple[list[Relation], Rows]:
    """The relations that occur, and each example's place among them."""
    present = {example.relation for example in examples}
    if not present:
        raise InputError(
            "there is nothing to learn from: no link joins an event and a time in one sentence"
        )
    if len(present) == 1:
        raise InputError(
            f"every label is {examples[0].relation}; add others, or start from the bundled model"
        )
    if max(example.weight for example in examples) > MAX_WEIGHT:
        raise InputError(f"a link's weight may be at most {MAX_WEIGHT}")
    relations = [relation for relation in Relation if relation in present]
    return relations, np.array([relations.index(example.relation) for example in examples])


def learner_for(
    examples: Sequence[Example],
    preset: Preset,
    classes: int,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Learner:
    """The exact SVM while its matrix fits in memory, and Nyström's approximation past that."""
    views = [example.views for example in examples]

    def report(fraction: float) -> None:
        progress("comparing", fraction)

    if len(views) <= MAX_EXACT:
        tiles = TileCache(cache, preset.kernel) if cache else None
        return ExactLearner(gram_matrix(preset.kernel, views, tiles, report), classes, preset.cost)
    count = min(LANDMARKS, _MAX_ENTRIES // len(views), len(views))
    landmarks = np.sort(np.random.default_rng(0).choice(len(views), count, replace=False))
    entries = cross_matrix(preset.kernel, views, [views[row] for row in landmarks], report)
    return NystromLearner(entries, landmarks, classes, preset.cost)


def calibration_folds(examples: Sequence[Example]) -> Rows:
    """By document, unless one document holds most of the examples. Large sets need fewer folds."""
    count = 5 if len(examples) < 3000 else 3
    names = [example.document for example in examples]
    if Counter(names).most_common(1)[0][1] > len(names) / 2:
        return np.arange(len(names)) % count
    return document_folds(names, count)


def document_folds(names: Sequence[str], count: int, seed: int = 0) -> Rows:
    """A fold for each name. Distinct names are dealt out in turn, in an order that looks random."""
    order = sorted(set(names), key=lambda name: (crc32(f"{seed} {name}".encode()), name))
    folds = {name: place % count for place, name in enumerate(order)}
    return np.array([folds[name] for name in names], np.intp)


def _inheritance(base: Model | None, preset: Preset) -> tuple[list[Document], Model | None]:
    """The documents that `base` learnt from, and the model whose examples came without theirs."""
    if base is None:
        return [], None
    sources = sources_of(base)
    inherited = base if sources is None else Model.load() if base.options.base else None
    if inherited and not (inherited.is_current and inherited.preset.kernel == preset.kernel):
        raise PreconditionError(
            f"{inherited.info.name} keeps no text, so its examples serve only the default preset "
            "without a tree kernel"
        )
    return sources or [], inherited
