"""Simulates selection on a corpus, with the classifier as the learner."""

from collections.abc import Sequence

import numpy as np

from tlink.active.candidates import structure_of
from tlink.active.simulation import Example, Simulation, Split, folds_by_document, simulate
from tlink.active.strategies import STRATEGIES, strategy_named
from tlink.batching.parsing import Progress, no_progress, parse_all
from tlink.classifier.labels import Labelled, labelled_pairs
from tlink.classifier.subsets import SubsetLearner
from tlink.document import Document
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.formats.notes import Notes
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError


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
    return simulate(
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
