"""Simulates selection on a corpus, with the classifier as the learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tlink.active import simulation
from tlink.active.candidates import structure_of
from tlink.active.sentence_simulation import SHARES as WORD_SHARES
from tlink.active.simulation import SimulatedPair, Simulation, Split, folds_by_document
from tlink.active.strategies import STRATEGIES, strategy_named
from tlink.api.corpora import load_corpus, warn_skipped
from tlink.api.inputs import FilePath, Inputs
from tlink.api.reporting import Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import Services
from tlink.batching.parsing import Progress, no_progress, parse_all
from tlink.classifier.labels import LabelledPair, labelled_pairs
from tlink.classifier.subsets import SubsetLearner
from tlink.document import Document
from tlink.document.links import GRAPH_KINDS, LinkKind, has_labels, kind_named, labels_of
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.formats.notes import Notes
from tlink.protocols.corrections import EVENTS, TIMES
from tlink.protocols.parser import DocumentParser
from tlink.reports.layout import Part, Table
from tlink.runtime.errors import InputError

_SCORED = {
    EVENTS: "F1 on {:,} events",
    TIMES: "F1 on the {:,} times that the bundled parser misses",
}


@dataclass(frozen=True, slots=True, repr=False)
class LearningCurves(Result, Simulation):
    """Each strategy's accuracy, by the number of labels that were bought."""

    def save(self, plot: FilePath) -> None:
        """Draws the curves in a .png, .svg or .pdf file."""
        from tlink.reports.curves import save_curves

        save_curves(self, Path(plot))

    def parts(self) -> Iterator[Part]:
        full, paper = self.full, self.no_level_0
        # Whole sentences are bought, so the strategies' numbers of words differ a little.
        steps = [round(share * full.labels) for share in WORD_SHARES]
        cells = [
            {
                steps[n] if self.task in _SCORED else p.labels: (
                    f"{p.accuracy:.3f} ±{p.high - p.accuracy:.3f}"
                )
                for n, p in enumerate(curve)
            }
            for curve in self.curves.values()
        ]
        rows = [
            [labels, f"{labels / full.labels:.0%}".rjust(5), *(row.get(labels) for row in cells)]
            for labels in sorted(set().union(*cells))
        ]
        unit = "words" if self.task in _SCORED else "labels"
        scored = _SCORED.get(self.task, "Coarse accuracy on {:,} pairs").format(self.tested)
        yield f"{scored}, with the 95% interval over {self.seeds} seeds:"
        yield from ("", Table([unit.title(), "Share", *self.curves], rows), "")
        yield f"All {full.labels:,} {unit} give {full.accuracy:.3f}."
        if paper and self.task == LinkKind.TIME:
            yield f"The {paper.labels:,} above Level 0 alone give {paper.accuracy:.3f}."
        if full.others is not None:
            yield f"On the pairs whose answer is not the commonest, all give {full.others:.3f}."
        if full.others == 0:
            yield "They teach only the commonest answer, so no share of them is enough."
            return
        also = "" if full.others is None else ", and within three on those pairs"
        yield f"Share of the {unit} that comes within one point of them all{also}:"
        for name, share in self.needed.items():
            yield f"  {name}: {'not reached' if share is None else format(share, '.0%')}"


def simulate(
    *corpora: Inputs,
    test: Inputs | None = None,
    task: str = LinkKind.TIME,
    folds: int = 5,
    seeds: int = 5,
    strategies: Sequence[str] = tuple(STRATEGIES),
    preset: str = "default",
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> LearningCurves:
    """Hides a corpus's labels and buys them back in rounds, to see the saving before paying.

    It scores on `test`, or else by cross-validation. `task` is "events", "times" or a kind of link.
    For links, a `server` only parses.
    """
    reporter = reporter or Reporter()
    if folds < 2 or seeds < 1:
        raise InputError("a simulation needs at least 2 `folds`, and `seeds` of 1 or more")
    pool = load_corpus(corpora, None, reporter)
    held_out = load_corpus(test, None, reporter) if test else None
    with Services(server, engine) as services, reporter.stages() as progress:
        names = [strategy_named(name).name for name in dict.fromkeys(strategies)]
        options: dict[str, Any] = {"folds": folds, "seeds": seeds, "progress": progress}
        options |= {"test": held_out.documents if held_out else None, "notes": pool}
        if task in _SCORED:
            from tlink.api.sentence_simulation import simulate_mentions
            from tlink.parser.loading import load_parser

            # Sentences have no Levels, so every other strategy is the default one.
            names = list(dict.fromkeys(n if n == "random" else "default" for n in names))
            parser = load_parser(engine)
            curves = simulate_mentions(pool.documents, parser, task, strategies=names, **options)
        else:
            options |= {"strategies": names, "preset": preset, "kind": kind_named(task)}
            curves = simulate_corpus(pool.documents, services.parser, **options)
    warn_skipped(pool.skipped + held_out.skipped if held_out else pool.skipped, reporter)
    return LearningCurves(**fields_of(curves))


def simulate_corpus(
    documents: Sequence[Document],
    parser: DocumentParser,
    *,
    test: Sequence[Document] | None = None,
    folds: int = 5,
    seeds: int = 5,
    strategies: Sequence[str] = tuple(STRATEGIES),
    preset: str = "default",
    kind: LinkKind = LinkKind.TIME,
    notes: Notes | None = None,
    progress: Progress = no_progress,
) -> Simulation:
    """Simulates buying the labels of a corpus's links.

    Scores on `test`, or else by cross-validation. What is left out is counted in `notes`.
    """
    notes = notes or Notes()
    chosen = [strategy_named(name) for name in strategies]

    def parse(some: Sequence[Document]) -> list[Document]:
        labelled = [each for each in some if has_labels(each, [kind])]
        return parse_all(labelled, parser, progress, all_trees=kind in GRAPH_KINDS)

    parsed = parse(documents)
    held_out: list[LabelledPair] = []
    if test is not None:
        parsed_test = parse(test)
        parsed = _apart_from(parsed_test, parsed, notes)
        held_out = _labelled(parsed_test, "test corpus", kind, notes)
    pool = _labelled(parsed, "corpus", kind, notes)
    pairs = pool + held_out
    examples = [_example(labelled, kind) for labelled in pairs]
    given = [Split(np.arange(len(pool)), np.arange(len(pool), len(pairs)))]
    curves = simulation.simulate(
        examples,
        SubsetLearner(pairs, preset, kind),
        chosen,
        lambda seed: given if held_out else folds_by_document(examples, folds, seed),
        seeds,
        lambda done: progress("simulating", done),
    )
    return replace(curves, task=kind.value)


def _example(labelled: LabelledPair, kind: LinkKind) -> SimulatedPair:
    """Only an event and a time have a Level, and a structure that others share."""
    name, pair = labelled.sentence.document.id, labelled.pair
    if kind is LinkKind.TIME:
        return SimulatedPair(name, pair.level, structure_of(pair), labelled.relation)
    return SimulatedPair(name, 1, f"{name} {pair.ids}", labelled.relation)


def _apart_from(
    test: Sequence[Document], documents: Sequence[Document], notes: Notes
) -> list[Document]:
    """Corpora share documents, and one that is trained on would flatter the curves.

    A name alone proves nothing, since each of two corpora may number its documents from 1.
    """
    texts = {fingerprint(document.text) for document in test}
    sentences = {sentence for document in test for sentence in _named_sentences(document)}
    kept = [
        document
        for document in documents
        if fingerprint(document.text) not in texts
        and sentences.isdisjoint(_named_sentences(document))
    ]
    if documents and not kept:
        raise InputError("every document is in the test corpus too; leave `test` out to use folds")
    notes.skip("documents that the test corpus holds too", len(documents) - len(kept))
    return kept


def _named_sentences(parsed: Document) -> list[tuple[str, str]]:
    name = document_name(parsed.id)
    return [(name, fingerprint(parsed.text[s.start : s.end])) for s in parsed.sentences]


def _labelled(
    parsed: Sequence[Document], role: str, kind: LinkKind, notes: Notes
) -> list[LabelledPair]:
    pairs = labelled_pairs(parsed, kind)
    if not pairs:
        wanted = "event-time pair within a sentence" if kind is LinkKind.TIME else kind.words
        raise InputError(f"the {role} has no labelled {wanted}")
    given = sum(len(labels_of(each, kind)) for each in parsed)
    notes.skip("links across sentences", given - len(pairs))
    return pairs
