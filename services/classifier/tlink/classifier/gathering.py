"""From labelled documents, and a base model, to the examples of each kind of link."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tlink.batching.parsing import Progress, no_progress, parsed_batches
from tlink.classifier.examples import Example, examples_of
from tlink.classifier.model import Model
from tlink.classifier.presets import Preset, kinds_learnt, preset_for
from tlink.classifier.sources import sources_of, successor_of
from tlink.document import Document
from tlink.document.links import GRAPH_KINDS, LinkKind, has_labels, labels_of, links_of
from tlink.formats.corpora.merge import fingerprint, merge_documents
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.labels import has_checked_dates
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import LimitError, PreconditionError

MAX_EXAMPLES = 200_000
_FEW = 50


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


def gather(
    documents: Iterable[Document],
    parser: DocumentParser,
    options: TrainingOptions,
    base: Model | None = None,
    progress: Progress = no_progress,
    parsed: list[Document] | None = None,
) -> Gathered:
    """Parses the labelled documents, and collects their examples and the base's.

    `parsed` saves parsing the documents again, unless the base's have to be merged in.
    """
    kinds = kinds_learnt(options)
    new = [document for document in documents if has_labels(document, kinds)]
    earlier, bundled = _inheritance(base, preset_for(options), parser.model)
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
        if kind in bundled.links
        for example in bundled.links[kind].examples
        if example.pair not in relabelled
    ]
    sentences = [fingerprint(example.sentence) for example in own]
    return Gathered(own, inherited, [*sentences, *bundled.info.sentences], sources)


def with_wanted_links(document: Document, parts: Sequence[str]) -> Document:
    """The document without the links that it is not to teach.

    Someone who checked a document's dates has not thereby checked tlink's own links.
    """
    changes: dict[str, Any] = {kind: [] for kind in LinkKind if parts and kind not in parts}
    if has_checked_dates(document):
        changes.setdefault("links", [link for link in document.links if link.confidence is None])
    return replace(document, **changes)


def _stray_kinds(found: dict[LinkKind, list[Example]]) -> list[LinkKind]:
    """A corpus of one kind may hold a few links of another, too few to replace a bundled part."""
    most = max(map(len, found.values()))

    def is_stray(own: list[Example]) -> bool:
        is_few = len(own) < min(_FEW, most / _FEW)
        return len(own) < most and (is_few or len({each.relation for each in own}) < 2)

    return [kind for kind, own in found.items() if is_stray(own)]


def _inheritance(
    base: Model | None, preset: Preset, parser: str
) -> tuple[list[Document], Model | None]:
    """The documents that `base` learnt from, and the model whose examples came without theirs."""
    if base is None:
        return [], None
    sources = sources_of(base)
    if sources is None and base.needs_refitting(parser):  # its vectors are not this parser's
        base = successor_of(base)
    inherited = base if sources is None else Model.load() if base.options.base else None
    if inherited and not (
        inherited.is_current and preset_for(inherited.options).kernel == preset.kernel
    ):
        raise PreconditionError(
            f"{inherited.info.name} keeps no text, so its examples serve only the default preset "
            "without a tree kernel"
        )
    return sources or [], inherited
