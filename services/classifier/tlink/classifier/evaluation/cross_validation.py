"""Scores a way of training by cross-validation, alone or against a rival."""

from collections.abc import Sequence

from tlink.batching.parsing import Progress, no_progress
from tlink.classifier.evaluation.folds import cross_validate
from tlink.classifier.evaluation.relations import LinkOutcome
from tlink.classifier.evaluation.runs import (
    Evaluation,
    EvaluationRun,
    parse_labelled,
    run_model,
    summarise,
)
from tlink.classifier.gathering import gather
from tlink.classifier.model import Model
from tlink.document import Document
from tlink.protocols.classifier import DocumentClassifier, TrainingOptions
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError


def evaluate_by_folds(
    documents: Sequence[Document],
    parser: DocumentParser,
    options: TrainingOptions,
    folds: int,
    *,
    base: Model | None = None,
    against: TrainingOptions | DocumentClassifier | None = None,
    own_values: bool = False,
    progress: Progress = no_progress,
) -> tuple[Evaluation, list[LinkOutcome]]:
    """Cross-validates the training that `options` describe.

    `base` stands for `options.base`. A rival way of training gets the same folds.
    """
    if folds < 2:
        raise InputError("cross-validation needs at least 2 folds")
    linked, parsed = parse_labelled(documents, parser, progress, own_values=own_values)

    def run(options: TrainingOptions, base: Model | None) -> EvaluationRun:
        examples = gather(linked, parser, options, base, progress, parsed).examples
        known = base.info.sentences if base else ()
        return cross_validate(parsed, examples, options, folds, progress=progress, known=known)

    first, second = run(options, base), None
    if isinstance(against, TrainingOptions):
        second = run(against, None)
    elif against:
        second = run_model(parsed, against, sorted({outcome.kind for outcome in first.graph}))
    return summarise(len(linked), first, second), first.outcomes
