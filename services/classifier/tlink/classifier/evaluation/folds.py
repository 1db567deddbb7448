"""Cross-validation by document."""

from collections.abc import Sequence

from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.runs import Run, run_model
from tlink.classifier.examples import Example
from tlink.classifier.training import document_folds, fit_model
from tlink.document import Document
from tlink.formats.merge import document_name
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import InputError
from tlink.runtime.parsing import Progress, quietly


def cross_validate(
    parsed: Sequence[Document],
    examples: Sequence[Example],
    options: TrainingOptions,
    folds: int,
    seed: int = 0,
    progress: Progress = quietly,
) -> Run:
    """Each document's outcomes, in order, from a model of the examples outside its fold.

    The examples may come from further corpora, whose copies of a fold's documents are left out.
    """
    if len(parsed) < folds:
        raise InputError(f"{folds} folds need as many documents with links, not {len(parsed)}")
    fold_of = document_folds([document.id for document in parsed], folds, seed)
    outcomes = []
    for fold in range(folds):
        progress("cross-validating", fold / folds)
        held_out = [document for document, own in zip(parsed, fold_of, strict=True) if own == fold]
        ids = {document.id for document in held_out}
        kept = _apart(examples, ids, {document.id for document in parsed})
        model = fit_model(kept, options, name=f"fold-{fold}", parser="")
        outcomes += run_model(held_out, Classifier(model)).outcomes
    places = {id(document): place for place, document in enumerate(parsed)}
    outcomes.sort(key=lambda outcome: places[id(outcome.document)])
    return Run(f"{options.preset} preset, {folds} folds", [], outcomes)


def _apart(examples: Sequence[Example], held_out: set[str], scored: set[str]) -> list[Example]:
    """Scored documents have ids of their own. Other corpora may spell the same name another way."""
    names = set(map(document_name, held_out))
    others = {example.document for example in examples} - scored
    unwanted = held_out | {other for other in others if document_name(other) in names}
    return [example for example in examples if example.document not in unwanted]
