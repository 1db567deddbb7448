"""From labelled documents to a model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from tlink.batching.parsing import Progress, no_progress
from tlink.classifier.cache import TileCache
from tlink.classifier.examples import Example
from tlink.classifier.files import SOURCES
from tlink.classifier.gathering import gather, with_wanted_links
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.lessons import Learnt, learn_corrections
from tlink.classifier.model import Model, check_model_name
from tlink.classifier.parts import Part, link_part
from tlink.classifier.presets import Preset, preset_for
from tlink.classifier.sources import pack_sources, successor_of
from tlink.classifier.svm import ExactLearner, Learner, NystromLearner, Rows, fit_calibrated
from tlink.document import Document, Relation
from tlink.document.links import LinkKind
from tlink.protocols.classifier import BUNDLED, TrainingOptions
from tlink.protocols.corrections import DateLearner
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError

if TYPE_CHECKING:
    from redis import Redis

MAX_EXACT = 14_000  # the matrix, and libsvm's copy of it, then take 2.4 GB
MAX_WEIGHT = 100
LANDMARKS = 4096
_MAX_ENTRIES = 400_000_000  # against the landmarks: 1.6 GB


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
    dates: DateLearner | None = None,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Trained:
    """Learn from the documents' labels, and from those of `base` that they do not relabel.

    `base` stands for `options.base`, which only the caller knows how to find. Labels that are
    added to a base keep its tree kernel and cost, unless the options choose others.
    """
    check_model_name(name)
    if (documents := list(documents)) and base and base.options.preset == options.preset:
        tree_kernel, cost = base.options.tree_kernel, base.options.cost
        options = replace(
            options, tree_kernel=options.tree_kernel or tree_kernel, cost=options.cost or cost
        )
    preset_for(options)  # refuses bad options before any work
    learnt = learn_corrections(documents, options, base, parser, dates, progress)
    linked = [with_wanted_links(document, options.parts) for document in documents]
    gathered = gather(linked, parser, options, base, progress)
    if learnt.parts and not gathered.own:
        gathered = replace(gathered, inherited=[], sentences=[])
    # A model without links of its own uses the bundled ones, and later labels are added to those.
    is_plain = options.preset == "default" and not options.tree_kernel
    has_bundled = gathered.inherited or (is_plain and not gathered.own)
    model = fit_model(
        gathered.examples,
        replace(options, base=BUNDLED if has_bundled else None),
        name=name,
        parser=parser.model,
        sentences=gathered.sentences,
        sources=pack_sources(gathered.sources, **learnt.sources),
        learnt=learnt,
        cache=cache,
        progress=progress,
    )
    return Trained(model, gathered.skipped + learnt.skipped)


def refit(
    model: Model,
    parser: DocumentParser,
    cache: "Redis | None" = None,
    dates: DateLearner | None = None,
) -> Model:
    """The model as this release and this parser would make it from its own documents."""
    if SOURCES not in model.files:
        return successor_of(model)
    name = model.info.name
    return train([], parser, model.options, name=name, base=model, dates=dates, cache=cache).model


def fit_model(
    examples: Sequence[Example],
    options: TrainingOptions,
    *,
    name: str,
    parser: str,
    sentences: Iterable[str] = (),
    sources: bytes | None = None,
    learnt: Learnt | None = None,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Model:
    """A model with a part for each kind among the examples, and those that were `learnt`."""
    learnt = learnt or Learnt()
    by_kind = {kind: [each for each in examples if each.kind is kind] for kind in LinkKind}
    kinds = [kind for kind in LinkKind if by_kind[kind]]
    parts = learnt.parts | {
        kind.value: fit_part(by_kind[kind], preset_for(options, kind), cache, progress)
        for kind in (kinds if kinds or learnt.parts else [LinkKind.TIME])
    }
    documents = [example.document for example in examples]
    documents += [document.id for own in learnt.sources.values() for document in own]
    sentences = [*sentences, *learnt.sentences]
    return Model.build(name, options, parser, parts, documents, sentences, sources)


def fit_part(
    examples: Sequence[Example],
    preset: Preset,
    cache: "Redis | None" = None,
    progress: Progress = no_progress,
) -> Part:
    """The calibrated SVM of examples of one kind."""
    relations, labels = numbered_labels(examples)
    learner = learner_for(examples, preset, len(relations), cache, progress)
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
    return link_part(preset.kernel, examples, coefficients, machine.intercept)


def numbered_labels(examples: Sequence[Example]) -> tuple[list[Relation], Rows]:
    """The relations that occur, and each example's place among them."""
    present = {example.relation for example in examples}
    if not present:
        raise InputError(
            "there is nothing to learn from: no link joins an event to a time in its sentence, "
            "to the date or to another event, and no document marks events, times or dates"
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
    """A fold for each example.

    By document, unless one document holds most of the examples. Large sets need fewer folds.
    """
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
