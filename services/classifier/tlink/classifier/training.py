"""From labelled documents to a model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any
from zlib import crc32

import numpy as np

from tlink.batching.parsing import Progress, no_progress, parsed_batches
from tlink.classifier.cache import TileCache
from tlink.classifier.examples import Example, examples_of
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.lessons import Learnt, learn_corrections
from tlink.classifier.model import Model, check_name
from tlink.classifier.parts import Part, link_part
from tlink.classifier.presets import Preset, kinds_learnt, preset_for
from tlink.classifier.sources import pack_sources, sources_of
from tlink.classifier.svm import ExactLearner, Learner, NystromLearner, Rows, fit_calibrated
from tlink.document import Document, Relation
from tlink.document.links import GRAPH_KINDS, LinkKind, has_labels, labels_of, links_of
from tlink.formats.corpora.merge import fingerprint, merge_documents
from tlink.protocols.classifier import BUNDLED, TrainingOptions
from tlink.protocols.corrections import DateLearner
from tlink.protocols.labels import has_checked_dates
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, LimitError, PreconditionError

if TYPE_CHECKING:
    from redis import Redis

MAX_EXACT = 14_000  # the matrix, and libsvm's copy of it, then take 2.4 GB
MAX_EXAMPLES = 200_000
MAX_WEIGHT = 100
LANDMARKS = 4096
_FEW = 50
_MAX_ENTRIES = 400_000_000  # against the landmarks: 1.6 GB


@dataclass(frozen=True)
class Gathered:
    """What there is to learn from: `own` from `sources`, `inherited` from the bundled model."""

    own: list[Example]
    inherited: list[Example]
    sentences: list[str]
    sources: list[Document]
    stray: Sequence[Example] = ()

    @property
    def examples(self) -> list[Example]:
        return [*self.inherited, *self.own]

    @property
    def skipped(self) -> Counter[str]:
        """The sources' links that are not among the examples, by reason."""
        learnt = Counter(example.kind for example in (*self.own, *self.stray))
        weights = [link.weight for document in self.sources for link in document.links]
        counted = sum(weight > 0 for weight in weights)
        skipped = Counter({"links of weight 0": len(weights) - counted})
        skipped["links across sentences"] = counted - learnt[LinkKind.TIME]
        for kind in GRAPH_KINDS:
            labels = sum(len(labels_of(document, kind)) for document in self.sources)
            links = sum(len(links_of(document, kind)) for document in self.sources)
            skipped[f"{kind.words} that are predictions, having a confidence"] = links - labels
            skipped[f"{kind.words} that the preset does not learn"] = labels - learnt[kind]
        skipped.update(f"{each.kind.words}, too few or too alike to learn" for each in self.stray)
        return +skipped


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
    check_name(name)
    if (documents := list(documents)) and base and base.options.preset == options.preset:
        tree_kernel, cost = base.options.tree_kernel, base.options.cost
        options = replace(
            options, tree_kernel=options.tree_kernel or tree_kernel, cost=options.cost or cost
        )
    preset_for(options)  # refuses bad options before any work
    learnt = learn_corrections(documents, options, base, parser, dates, progress)
    linked = [_with_wanted_links(document, options.parts) for document in documents]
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
    name = model.info.name
    return train([], parser, model.options, name=name, base=model, dates=dates, cache=cache).model


def gather(
    documents: Iterable[Document],
    parser: DocumentParser,
    options: TrainingOptions,
    base: Model | None = None,
    progress: Progress = no_progress,
    parsed: list[Document] | None = None,
) -> Gathered:
    """`parsed` saves parsing the documents again, unless the base's have to be merged in."""
    kinds = kinds_learnt(options)
    new = [document for document in documents if has_labels(document, kinds)]
    earlier, bundled = _inheritance(base, preset_for(options))
    sources = merge_documents([new, earlier]) if earlier else new
    is_whole = any(has_labels(each, [k for k in kinds if k in GRAPH_KINDS]) for each in sources)
    batches = parsed_batches(sources, parser, progress, all_trees=is_whole)
    found: dict[LinkKind, list[Example]] = {kind: [] for kind in kinds}
    for batch in [parsed] if parsed and not earlier else batches:
        for kind, examples in found.items():
            examples += examples_of(preset_for(options, kind).kernel, batch, kind)
            if len(examples) > MAX_EXAMPLES:
                raise LimitError(f"a model may have at most {MAX_EXAMPLES:,} {kind.words}")
    own = [example for kind in kinds for example in found[kind]]
    if bundled is None:
        strays = _stray_kinds(found)
        stray = [example for kind in strays for example in found[kind]]
        own = [example for example in own if example.kind not in strays]
        return Gathered(own, [], [fingerprint(each.sentence) for each in own], sources, stray)
    relabelled = {example.pair for example in own}
    inherited = [
        example
        for kind in [kind for kind in kinds if found[kind]] or [LinkKind.TIME]
        for example in bundled.links[kind].examples
        if example.pair not in relabelled
    ]
    sentences = [fingerprint(example.sentence) for example in own]
    return Gathered(own, inherited, [*sentences, *bundled.info.sentences], sources)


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


def _with_wanted_links(document: Document, parts: Sequence[str]) -> Document:
    """Someone who checked a document's dates has not thereby checked tlink's own links."""
    changes: dict[str, Any] = {kind: [] for kind in LinkKind if parts and kind not in parts}
    if has_checked_dates(document):
        changes.setdefault("links", [link for link in document.links if link.confidence is None])
    return replace(document, **changes)


def _inheritance(base: Model | None, preset: Preset) -> tuple[list[Document], Model | None]:
    """The documents that `base` learnt from, and the model whose examples came without theirs."""
    if base is None:
        return [], None
    sources = sources_of(base)
    inherited = base if sources is None else Model.load() if base.options.base else None
    if inherited and not (
        inherited.is_current and preset_for(inherited.options).kernel == preset.kernel
    ):
        raise PreconditionError(
            f"{inherited.info.name} keeps no text, so its examples serve only the default preset "
            "without a tree kernel"
        )
    return sources or [], inherited
