"""Simulates selection on a corpus, with the classifier as the learner."""

from collections.abc import Iterable, Sequence

import numpy as np

from tlink.active.candidates import structure_of
from tlink.active.simulation import Example, Simulation, Split, folds_by_document, simulate
from tlink.active.strategies import STRATEGIES, strategy_named
from tlink.classifier.labels import Labelled, labelled_pairs
from tlink.classifier.subsets import SubsetLearner
from tlink.document import Document
from tlink.formats.merge import document_name, fingerprint
from tlink.formats.notes import Notes
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError


def simulate_corpus(
    documents: Sequence[Document],
    parser: DocumentParser,
    *,
    test: Sequence[Document] | None = None,
    folds: int = 5,
    seeds: Iterable[int] = range(5),
    strategies: Sequence[str] = tuple(STRATEGIES),
    preset: str = "default",
    notes: Notes | None = None,
) -> Simulation:
    """Scores on `test`, or else by cross-validation. What is left out is counted in `notes`."""
    notes = notes or Notes()
    chosen = [strategy_named(name) for name in strategies]
    documents = _apart_from(test or (), documents, notes)
    pool = _labelled(documents, parser, "corpus", notes)
    held_out = [] if test is None else _labelled(test, parser, "test corpus", notes)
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
    )


def _apart_from(
    test: Sequence[Document], documents: Sequence[Document], notes: Notes
) -> list[Document]:
    """Corpora share documents, and one that is trained on would flatter the curves."""
    names = {document_name(document.id) for document in test}
    texts = {fingerprint(document.text) for document in test}
    kept = [
        document
        for document in documents
        if document_name(document.id) not in names and fingerprint(document.text) not in texts
    ]
    if documents and not kept:
        raise InputError("every document is in the test corpus too; leave --test out to use folds")
    notes.skip("documents that the test corpus holds too", len(documents) - len(kept))
    return kept


def _labelled(
    documents: Sequence[Document], parser: DocumentParser, role: str, notes: Notes
) -> list[Labelled]:
    linked = [document for document in documents if document.links]
    pairs = labelled_pairs(parser.parse(linked, all_trees=False, vectors=True))
    if not pairs:
        raise InputError(f"the {role} has no labelled event-time pair within a sentence")
    notes.skip("links across sentences", sum(len(each.links) for each in linked) - len(pairs))
    return pairs
