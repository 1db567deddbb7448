"""Simulates selection on a corpus, with the classifier as the learner."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tlink.active import simulation
from tlink.active.candidates import structure_of
from tlink.active.simulation import Example, Simulation, Split, folds_by_document
from tlink.active.strategies import STRATEGIES, strategy_named
from tlink.api.corpora import load_corpus, warn_skipped
from tlink.api.inputs import Inputs, Place
from tlink.api.reporting import Reporter
from tlink.api.results import Result, fields_of
from tlink.api.services import Services
from tlink.batching.parsing import Progress, no_progress, parse_all
from tlink.classifier.labels import Labelled, labelled_pairs
from tlink.classifier.subsets import SubsetLearner
from tlink.document import Document
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.formats.notes import Notes
from tlink.protocols.parser import DocumentParser
from tlink.reports.layout import Part, Table
from tlink.runtime.errors import InputError


@dataclass(frozen=True, slots=True, repr=False)
class LearningCurves(Result, Simulation):
    """Each strategy's accuracy, by the number of labels that were bought."""

    def save(self, plot: Place) -> None:
        """Draws the curves in a .png, .svg or .pdf file."""
        from tlink.reports.curves import save_curves

        save_curves(self, Path(plot))

    def parts(self) -> Iterator[Part]:
        full, paper = self.full, self.no_level_0
        cells = [
            {p.labels: f"{p.accuracy:.3f} ±{p.high - p.accuracy:.3f}" for p in curve}
            for curve in self.curves.values()
        ]
        rows = [
            [labels, f"{labels / full.labels:.0%}".rjust(5), *(row.get(labels) for row in cells)]
            for labels in sorted(set().union(*cells))
        ]
        yield (
            f"Coarse accuracy on {self.tested:,} pairs, "
            f"with the 95% interval over {self.seeds} seeds:"
        )
        yield from ("", Table(["Labels", "Share", *self.curves], rows), "")
        yield f"All {full.labels:,} labels give {full.accuracy:.3f}."
        yield f"The {paper.labels:,} above Level 0 alone give {paper.accuracy:.3f}."
        yield "Share of the labels that comes within one point of them all:"
        for name, share in self.needed.items():
            yield f"  {name}: {'not reached' if share is None else format(share, '.0%')}"


def simulate(
    *corpora: Inputs,
    test: Inputs | None = None,
    folds: int = 5,
    seeds: int = 5,
    strategies: Sequence[str] = tuple(STRATEGIES),
    preset: str = "default",
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> LearningCurves:
    """Hides a corpus's labels and buys them back in rounds, to see the saving before paying.

    It scores on `test`, or else by cross-validation. A `server` only parses.
    """
    reporter = reporter or Reporter()
    if folds < 2 or seeds < 1:
        raise InputError("a simulation needs at least 2 `folds`, and `seeds` of 1 or more")
    pool = load_corpus(corpora, None, reporter)
    held_out = load_corpus(test, None, reporter) if test else None
    with Services(server, engine) as services, reporter.stages() as progress:
        curves = simulate_corpus(
            pool.documents,
            services.parser,
            test=held_out.documents if held_out else None,
            folds=folds,
            seeds=seeds,
            strategies=list(dict.fromkeys(strategies)),
            preset=preset,
            notes=pool,
            progress=progress,
        )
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
    notes: Notes | None = None,
    progress: Progress = no_progress,
) -> Simulation:
    """Scores on `test`, or else by cross-validation. What is left out is counted in `notes`."""
    notes = notes or Notes()
    chosen = [strategy_named(name) for name in strategies]
    parsed = parse_all([each for each in documents if each.links], parser, progress)
    held_out: list[Labelled] = []
    if test is not None:
        parsed_test = parse_all([each for each in test if each.links], parser, progress)
        parsed = _apart_from(parsed_test, parsed, notes)
        held_out = _labelled(parsed_test, "test corpus", notes)
    pool = _labelled(parsed, "corpus", notes)
    pairs = pool + held_out
    examples = [
        Example(x.sentence.document.id, x.pair.level, structure_of(x.pair), x.relation)
        for x in pairs
    ]
    given = [Split(np.arange(len(pool)), np.arange(len(pool), len(pairs)))]
    return simulation.simulate(
        examples,
        SubsetLearner(pairs, preset),
        chosen,
        lambda seed: given if held_out else folds_by_document(examples, folds, seed),
        seeds,
        lambda done: progress("simulating", done),
    )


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


def _labelled(parsed: Sequence[Document], role: str, notes: Notes) -> list[Labelled]:
    pairs = labelled_pairs(parsed)
    if not pairs:
        raise InputError(f"the {role} has no labelled event-time pair within a sentence")
    notes.skip("links across sentences", sum(len(each.links) for each in parsed) - len(pairs))
    return pairs
