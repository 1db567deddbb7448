"""What each kernel and each source of labels is worth: `python -m training.classifier.compare`.

Five folds by document over everything that the bundled model learns from. No test set is read.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from tlink.classifier.evaluation.relations import LinkOutcome, score_relations
from tlink.classifier.examples import Example
from tlink.classifier.gathering import gather
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.kernels.base import Floats, KernelSum
from tlink.classifier.presets import preset_for
from tlink.classifier.svm import ExactLearner, fit_calibrated
from tlink.classifier.training import document_folds, numbered_labels
from tlink.cli.output import print_table
from tlink.document import Document, Link, Relation
from tlink.parser.parser import Parser
from tlink.protocols.classifier import TrainingOptions
from training.classifier.data import bundled_examples, of_times, source, undated
from training.corpora import is_development
from training.labels.load import model_labelled

EVERY_KERNEL = TrainingOptions(tree_kernel="pt")
FOLDS = 5


class Variant(NamedTuple):
    """The kinds of kernel that it sums, and whose labels it learns from."""

    kinds: str = "fragments cues vectors"
    sources: str = "expert model"


VARIANTS = {
    "the bundled model": Variant(),
    "with the PT kernel too": Variant("fragments cues vectors tree"),
    "without vectors": Variant("fragments cues"),
    "vectors alone": Variant("vectors"),
    "the PT kernel alone": Variant("tree"),
    "expert labels alone": Variant(sources="expert"),
    "expert labels, no vectors": Variant("fragments cues", "expert"),
    "model labels alone": Variant(sources="model"),
}


def scored_sets(parser: Parser) -> dict[str, list[Example]]:
    """The random pairs are those of documents whose labels the parser's encoder has not seen."""
    documents = {
        "TempEval-2": source("TempEval-2"),
        "undated": undated(source("TempEval-2")),
        "Dense": source("TimeBank-Dense"),
        "random pairs": [each for each in model_labelled(["random"]) if is_development(each.id)],
    }
    sets = {name: gather(of_times(d), parser, EVERY_KERNEL).own for name, d in documents.items()}
    return sets | {"Dense, not vague": [e for e in sets["Dense"] if e.relation != Relation.VAGUE]}


def held_out_links(
    variant: Variant, sources: Mapping[str, list[Example]], scored: list[Example]
) -> list[Link]:
    preset = preset_for(EVERY_KERNEL)
    examples = [example for name in variant.sources.split() for example in sources[name]]
    weights, (relations, labels) = np.array([e.weight for e in examples]), numbered_labels(examples)
    terms = [i for i, term in enumerate(preset.kernel.terms) if term.kind in variant.kinds.split()]
    kernel = KernelSum(tuple(preset.kernel.terms[i] for i in terms))
    views, asked = ([tuple(e.views[i] for i in terms) for e in own] for own in (examples, scored))
    learner = ExactLearner(gram_matrix(kernel, views), len(relations), preset.cost)
    entries = cross_matrix(kernel, asked, views)
    folds = document_folds([example.document for example in examples + scored], FOLDS)
    own, theirs = folds[: len(examples)], folds[len(examples) :]
    logits: Floats = np.zeros((len(scored), len(relations)))
    for fold in range(FOLDS):
        rows = np.flatnonzero(own != fold)
        machine = fit_calibrated(learner, rows, labels[rows], weights[rows], own[rows])
        part = entries[theirs == fold][:, machine.support]
        logits[theirs == fold] = part @ machine.coefficients + machine.intercept
    return [Link("", "", relations[p.argmax()], p.max(), 0) for p in softmax(logits, axis=1)]


def main() -> None:
    parser, nowhere, rows = Parser(), Document("", ""), []
    sources, sets = bundled_examples(parser, EVERY_KERNEL), scored_sets(parser)
    for name, variant in VARIANTS.items():
        links = iter(held_out_links(variant, sources, [e for own in sets.values() for e in own]))
        scores = [
            score_relations(
                [LinkOutcome(nowhere, Link("", "", e.relation.coarse), next(links)) for e in own]
            )
            for own in sets.values()
        ]
        rows.append(
            [name, *(f"{s.coarse_accuracy:.3f} ({s.calibration_error:.3f})" for s in scores)]
        )
    print("Coarse accuracy, and calibration error")
    print_table(["", *(f"{name}: {len(own)}" for name, own in sets.items())], rows)


if __name__ == "__main__":
    main()
