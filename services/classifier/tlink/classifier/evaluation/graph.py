"""The scores of date links and event links. evaluation.proto explains each field."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tlink.classifier.evaluation.intervals import Interval, bootstrap, interval
from tlink.classifier.evaluation.relations import Outcome, calibration_error, label_scores, mean_f1
from tlink.document import Document, Relation
from tlink.document.links import LinkKind, has_labels, labels_of, links_of
from tlink.protocols.classifier import DocumentClassifier


@dataclass(frozen=True)
class GraphOutcome(Outcome):
    """The outcome of a date link or an event link."""

    kind: LinkKind


@dataclass(frozen=True)
class GraphScores:
    """The scores of one kind of link.

    In `precision`, `recall` and `f1`, VAGUE means "no answer", as MATRES is scored.
    """

    count: int
    accuracy: float
    accuracy_interval: Interval
    coarse_accuracy: float
    precision: float
    recall: float
    f1: float
    f1_interval: Interval
    calibration_error: float


def graph_outcomes(
    parsed: Sequence[Document], classifier: DocumentClassifier, kind: LinkKind
) -> Iterator[GraphOutcome]:
    """One for each label of the kind whose events are in sentences."""
    labelled = [document for document in parsed if has_labels(document, [kind])]
    predictions = classifier.classify(labelled, [kind]) if labelled else []
    for document, predicted in zip(labelled, predictions, strict=True):
        links = {link.ids: link for link in links_of(predicted, kind)}
        for answer in labels_of(document, kind):
            if answer.ids in links:
                yield GraphOutcome(document, answer, links[answer.ids], kind)


def score_graph(outcomes: Sequence[GraphOutcome], kind: LinkKind) -> GraphScores | None:
    """The scores of the outcomes of one kind, if there are any."""
    own = [outcome for outcome in outcomes if outcome.kind is kind]
    if not own:
        return None
    right = np.array([outcome.right for outcome in own])
    given = np.array([outcome.prediction.relation is not Relation.VAGUE for outcome in own])
    expected = np.array([outcome.answer.relation is not Relation.VAGUE for outcome in own])
    tallies = np.column_stack([right & expected, given, expected])
    scores = label_scores(*tallies.sum(0).tolist())
    return GraphScores(
        count=len(own),
        accuracy=float(right.mean()),
        accuracy_interval=interval(right),
        coarse_accuracy=float(np.mean([outcome.coarsely_right for outcome in own])),
        precision=scores.precision,
        recall=scores.recall,
        f1=scores.f1,
        f1_interval=bootstrap(tallies, mean_f1),
        calibration_error=calibration_error((o.prediction.confidence, o.right) for o in own),
    )
