"""What each source of labels and each kernel is worth: `python -m training.classifier.compare`.

Five folds by document. A fold's documents are left out of every source. No test set is read.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from tlink.classifier.evaluation.relations import calibration_error
from tlink.classifier.examples import Example
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.kernels.base import Floats, KernelSum
from tlink.classifier.presets import preset_for
from tlink.classifier.svm import ExactLearner, calibrate
from tlink.classifier.training import document_folds, numbered_labels
from tlink.cli.output import print_table
from tlink.document import Document, Relation
from tlink.document.links import ALL_KINDS, GRAPH_KINDS, LinkKind, kind_named
from tlink.parser.parser import Parser
from tlink.protocols.classifier import TrainingOptions
from training.classifier.data import (
    WEIGHTS,
    Weights,
    corpus,
    examples_by_source,
    open_sources,
    undated,
    weighted,
    with_undated_copies,
)
from training.classifier.research import every_expert_label, research_corpus, timebank_and_aquaint
from training.labels.load import model_labelled

OPTIONS = TrainingOptions()
FOLDS = 5


class Variant(NamedTuple):
    """Whose labels it learns from, and the end of the name of a kernel that it does without."""

    weights: Weights
    without: str | None = None


def variants(kind: LinkKind, *, every: bool) -> dict[str, Variant]:
    bundled = WEIGHTS[kind]
    named = {"the bundled model": Variant(bundled)}
    if kind is LinkKind.TIME:
        named["research corpora instead"] = Variant({"every expert": 1, "silver": 1})
    if every:
        named["without vectors"] = Variant(bundled, "vectors")
        named["TempEval-2 alone"] = Variant({"TempEval-2": 1})
        named["seen labels count fully"] = Variant({**bundled, "seen": bundled["unseen"]})
    return named


def learnt_documents(kind: LinkKind) -> dict[str, list[Document]]:
    sources = open_sources()
    if kind is LinkKind.TIME:
        sources |= {"every expert": every_expert_label(), "silver": model_labelled()}
    return {name: with_undated_copies(documents) for name, documents in sources.items()}


def scored_documents(kind: LinkKind) -> dict[str, list[Document]]:
    """All but the last are news that experts labelled."""
    sets = {"TempEval-2": corpus("tempeval2/train")}
    if kind is LinkKind.TIME:
        sets["undated"] = undated(sets["TempEval-2"])
    if kind is LinkKind.DATE:
        sets["TempEval-2007"] = research_corpus("tempeval1/train")
    else:
        sets["TimeBank, AQUAINT"] = timebank_and_aquaint()
    return sets | {"model-labelled": open_sources()["unseen"]}


def examples_of_kind(
    sources: Mapping[str, list[Document]], kind: LinkKind, parser: Parser
) -> dict[str, list[Example]]:
    def alone(document: Document) -> Document:
        cleared: dict[str, list[object]] = {other: [] for other in ALL_KINDS if other is not kind}
        return replace(document, **cleared)  # type: ignore[arg-type]

    documents = {name: list(map(alone, own)) for name, own in sources.items()}
    return examples_by_source(documents, parser, OPTIONS)


def held_out_answers(
    learnt: list[Example], scored: list[Example], without: str | None
) -> Iterator[tuple[Relation, float]]:
    """Each scored pair's relation and confidence, by an SVM that has not learnt its document.

    The folds share one calibration. It has too few parameters to flatter them.
    """
    preset = preset_for(OPTIONS, learnt[0].kind)
    terms = preset.kernel.terms
    kept = [i for i, term in enumerate(terms) if not (without and term.kind.endswith(without))]
    kernel = KernelSum(tuple(terms[i] for i in kept))
    views, asked = ([tuple(e.views[i] for i in kept) for e in own] for own in (learnt, scored))
    weights, (relations, labels) = np.array([e.weight for e in learnt]), numbered_labels(learnt)
    learner = ExactLearner(gram_matrix(kernel, views), len(relations), preset.cost)
    entries = cross_matrix(kernel, asked, views)
    folds = document_folds([example.document for example in learnt + scored], FOLDS)
    own, theirs = np.split(folds, [len(learnt)])
    scores: Floats = np.zeros((len(folds), len(learner.rough_logits)))
    own_scores, their_scores = np.split(scores, [len(learnt)])
    for fold in range(FOLDS):
        rows = np.flatnonzero(own != fold)
        machine = learner.fit(rows, labels[rows], weights[rows])
        own_scores[own == fold] = learner.scores(machine, np.flatnonzero(own == fold))
        part = entries[theirs == fold][:, machine.support]
        their_scores[theirs == fold] = part @ machine.coefficients + machine.intercept
    matrix, bias = calibrate(own_scores, labels, weights, learner.rough_logits)
    return ((relations[p.argmax()], p.max()) for p in softmax(their_scores @ matrix + bias, axis=1))


def score(examples: list[Example], answers: Iterator[tuple[Relation, float]]) -> str:
    """Takes as many answers as there are examples."""
    marked = [
        (confidence, relation is example.relation.coarse)
        for example, (relation, confidence) in zip(examples, answers, strict=False)
    ]
    return f"{np.mean([right for _, right in marked]):.3f} ({calibration_error(marked):.3f})"


def compare(kind: LinkKind, parser: Parser, *, every: bool) -> None:
    sources = examples_of_kind(learnt_documents(kind), kind, parser)
    sets = examples_of_kind(scored_documents(kind), kind, parser)
    scored, rows = [example for own in sets.values() for example in own], []
    for name, (weights, without) in variants(kind, every=every).items():
        answers = held_out_answers(weighted(sources, kind, weights), scored, without)
        rows.append([name, *(score(own, answers) for own in sets.values())])
    print(f"Coarse accuracy of {kind.words}, and calibration error")
    print_table(["", *(f"{name}: {len(own)}" for name, own in sets.items())], rows)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument(
        "kinds",
        nargs="*",
        type=kind_named,
        default=[LinkKind.TIME],
        help=f"links (the default), {' or '.join(GRAPH_KINDS)}",
    )
    options.add_argument("--every", action="store_true", help="also try each part and weight")
    given, parser = options.parse_args(), Parser()
    for kind in given.kinds:
        compare(kind, parser, every=given.every)


if __name__ == "__main__":
    main()
