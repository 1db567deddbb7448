"""The scores of predicted relations. evaluation.proto explains each field."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.classifier.evaluation.intervals import Interval, bootstrap, interval
from tlink.document import Document, Link, Relation
from tlink.document.links import AnyLink
from tlink.protocols.classifier import DocumentClassifier

MAIN = (Relation.BEFORE, Relation.AFTER, Relation.OVERLAP)
ACROSS = "across"
_BINS = 10


@dataclass(frozen=True)
class Outcome:
    """A labelled link of a parsed document, and the model's link for the same pair."""

    document: Document
    answer: AnyLink
    prediction: AnyLink

    @property
    def right(self) -> bool:
        return self.answer.relation is self.prediction.relation

    @property
    def coarsely_right(self) -> bool:
        return self.answer.relation.coarse is self.prediction.relation.coarse


@dataclass(frozen=True)
class LinkOutcome(Outcome):
    """The outcome of a link between an event and a time."""

    answer: Link
    prediction: Link


@dataclass(frozen=True)
class LabelScores:
    """Precision, recall and F1, against `count` answers."""

    count: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class LevelScores:
    """The accuracy on the pairs of one Level, and how often each label is their answer."""

    count: int
    accuracy: float
    coarse_accuracy: float
    labels: dict[str, int]


@dataclass(frozen=True)
class RelationScores:
    """All the scores of event-time links."""

    count: int
    across_sentences: int
    accuracy: float
    accuracy_interval: Interval
    coarse_accuracy: float
    coarse_accuracy_interval: Interval
    macro_precision: float
    macro_recall: float
    macro_f1: float
    macro_f1_interval: Interval
    majority_label: str
    majority_accuracy: float
    calibration_error: float
    by_label: dict[str, LabelScores]
    by_level: dict[str, LevelScores]
    confusion: dict[str, dict[str, int]]


def outcomes_of(
    parsed: Sequence[Document], classifier: DocumentClassifier
) -> Iterator[LinkOutcome]:
    """Pairs each labelled link with the model's.

    One for each link. One across sentences gets the model's commonest label, and no Level.
    """
    labels = classifier.info.labels
    commonest = Relation(max(sorted(labels), key=labels.__getitem__, default=Relation.OVERLAP))
    for document, predicted in zip(parsed, classifier.classify(parsed), strict=True):
        links = {(link.event, link.time): link for link in predicted.links}
        for answer in document.links:
            guess = Link(answer.event, answer.time, commonest)
            yield LinkOutcome(document, answer, links.get((answer.event, answer.time), guess))


def score_relations(outcomes: Sequence[LinkOutcome]) -> RelationScores:
    """Scores the outcomes of event-time links."""
    right = [outcome.right for outcome in outcomes]
    coarsely_right = [outcome.coarsely_right for outcome in outcomes]
    answers = np.array([outcome.answer.relation.coarse.value for outcome in outcomes])
    predictions = np.array([outcome.prediction.relation.coarse.value for outcome in outcomes])
    others = [r for r in Relation if r not in MAIN and (r in answers or r in predictions)]
    tallies = {r: _tallies(answers == r, predictions == r) for r in (*MAIN, *others)}
    by_label = {r.value: label_scores(*tally.sum(0).tolist()) for r, tally in tallies.items()}
    majority, most = Counter(sorted(answers.tolist())).most_common(1)[0]
    return RelationScores(
        count=len(outcomes),
        across_sentences=sum(outcome.prediction.level is None for outcome in outcomes),
        accuracy=float(np.mean(right)),
        accuracy_interval=interval(right),
        coarse_accuracy=float(np.mean(coarsely_right)),
        coarse_accuracy_interval=interval(coarsely_right),
        macro_precision=float(np.mean([by_label[r].precision for r in MAIN])),
        macro_recall=float(np.mean([by_label[r].recall for r in MAIN])),
        macro_f1=float(np.mean([by_label[r].f1 for r in MAIN])),
        macro_f1_interval=bootstrap(np.hstack([tallies[r] for r in MAIN]), mean_f1),
        majority_label=majority,
        majority_accuracy=most / len(outcomes),
        calibration_error=calibration_error((o.prediction.confidence, o.right) for o in outcomes),
        by_label=by_label,
        by_level=_by_level(outcomes),
        confusion=_confusion(outcomes),
    )


def label_scores(right: int, predicted: int, expected: int) -> LabelScores:
    """Precision, recall and F1 from the three counts."""
    f1 = 2 * right / max(predicted + expected, 1)
    return LabelScores(expected, right / max(predicted, 1), right / max(expected, 1), f1)


def mean_f1(sums: NDArray[np.float64]) -> NDArray[np.float64]:
    """The mean F1 of each row, whose columns are each label's right, predicted and expected."""
    scores = 2 * sums[:, 0::3] / np.maximum(sums[:, 1::3] + sums[:, 2::3], 1)
    return np.asarray(scores.mean(1))


def calibration_error(predictions: Iterable[tuple[float | None, bool]]) -> float:
    """The expected calibration error of confidences, each given with whether it was right."""
    gaps: dict[int, list[float]] = defaultdict(list)
    for confidence, right in predictions:
        if confidence is not None:
            gaps[min(int(confidence * _BINS), _BINS - 1)].append(confidence - right)
    return sum(abs(sum(gap)) for gap in gaps.values()) / max(sum(map(len, gaps.values())), 1)


def _tallies(expected: NDArray[np.bool_], predicted: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return np.column_stack([expected & predicted, predicted, expected])


def _by_level(outcomes: Iterable[LinkOutcome]) -> dict[str, LevelScores]:
    levels = defaultdict(list)
    for outcome in outcomes:
        levels[outcome.prediction.level].append(outcome)
    return {
        ACROSS if level is None else str(level): LevelScores(
            len(own),
            sum(outcome.right for outcome in own) / len(own),
            sum(outcome.coarsely_right for outcome in own) / len(own),
            _counted(outcome.answer.relation for outcome in own),
        )
        for level, own in sorted(levels.items(), key=lambda item: (item[0] is None, item[0]))
    }


def _confusion(outcomes: Sequence[LinkOutcome]) -> dict[str, dict[str, int]]:
    return {
        name: _counted(o.prediction.relation for o in outcomes if o.answer.relation == name)
        for name in _counted(outcome.answer.relation for outcome in outcomes)
    }


def _counted(relations: Iterable[Relation]) -> dict[str, int]:
    counts = Counter(relations)
    return {relation.value: counts[relation] for relation in Relation if counts[relation]}
