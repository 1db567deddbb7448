"""An evaluation as tables and sentences, for the terminal and for the HTML report."""

from collections.abc import Iterator
from typing import NamedTuple

from tlink.classifier.evaluation.graph import GraphScores
from tlink.classifier.evaluation.intervals import Interval
from tlink.classifier.evaluation.relations import RelationScores
from tlink.classifier.evaluation.runs import Comparison, Evaluation
from tlink.document import Relation
from tlink.document.links import GRAPH_KINDS, LinkKind

_SIGNIFICANCE = 0.05


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[object]]
    is_confusion: bool = False


def score_tables(evaluation: Evaluation) -> Iterator[Table]:
    if scores := evaluation.relations:
        header, rows = ["", "score", "95% interval"], _headline(scores)
        if evaluation.against and evaluation.against.relations:
            header.append(evaluation.against.model)
            others = _headline(evaluation.against.relations)
            rows = [[*row, other[1]] for row, other in zip(rows, others, strict=True)]
        yield Table(f"Relations: {scores.count:,} pairs", header, rows)
        yield from _details(scores)
    for kind in GRAPH_KINDS:
        yield from _graph_table(evaluation, kind)
    mentions: list[list[object]] = []
    if events := evaluation.events:
        mentions.append(["events", events.count, events.f1, _span(events.f1_interval)])
    if times := evaluation.times:
        mentions += [
            ["times, strict", times.count, times.strict_f1, _span(times.strict_f1_interval)],
            ["times, relaxed", times.count, times.relaxed_f1, _span(times.relaxed_f1_interval)],
            ["time values", times.count, times.value_f1, _span(times.value_f1_interval)],
        ]
    if graph := evaluation.awareness:
        mentions.append(["temporal awareness", graph.count, graph.f1, _span(graph.f1_interval)])
    if mentions:
        yield Table("Found in the raw text", ["", "answers", "F1", "95% interval"], mentions)
    if groups := evaluation.happenings:
        rows = [
            ["CoNLL F1, likeliest grouping", groups.conll_f1],
            ["CoNLL F1, as a timeline merges", groups.timeline_conll_f1],
            ["precision of its merged pairs", groups.pair_precision],
            ["recall of its merged pairs", groups.pair_recall],
        ]
        yield Table(f"Happenings: {groups.count:,} events", ["", "score"], rows)


def cautions(evaluation: Evaluation) -> Iterator[str]:
    for run in (evaluation, evaluation.against):
        if run and (seen := run.trained_on):
            yield (
                f"{run.model} was trained on {len(seen):,} of these documents, such as {seen[0]}, "
                "so its relation scores are too high"
            )
    if evaluation.relations and (across := evaluation.relations.across_sentences):
        yield (
            f"{across:,} of the links span sentences. tlink links within a sentence, so these are "
            "answered with the model's commonest label; `same_sentence` leaves them out"
        )


def verdict(model: str, against: Comparison) -> str:
    if against.p_value >= _SIGNIFICANCE:
        finding = f"These pairs cannot tell {model} from {against.model}"
    else:
        finding = (
            f"{model} is {'better' if against.difference > 0 else 'worse'} than {against.model}"
        )
    low, high = against.difference_interval
    return (
        f"{finding}: coarse accuracy {against.difference:+.3f} "
        f"(95% interval {low:+.3f} to {high:+.3f}; paired t-test p = {against.p_value:.2g})."
    )


def _headline(scores: RelationScores) -> list[list[object]]:
    return [
        ["accuracy", scores.accuracy, _span(scores.accuracy_interval)],
        ["coarse accuracy", scores.coarse_accuracy, _span(scores.coarse_accuracy_interval)],
        [f"always {scores.majority_label}", scores.majority_accuracy, ""],
        ["macro precision", scores.macro_precision, ""],
        ["macro recall", scores.macro_recall, ""],
        ["macro F1", scores.macro_f1, _span(scores.macro_f1_interval)],
        ["calibration error", scores.calibration_error, ""],
    ]


def _graph_table(evaluation: Evaluation, kind: LinkKind) -> Iterator[Table]:
    scores: GraphScores | None = getattr(evaluation, kind)
    if scores:
        header, rows = ["", "score", "95% interval"], _graph_rows(scores)
        if evaluation.against and (others := getattr(evaluation.against, kind)):
            header.append(evaluation.against.model)
            rows = [[*row, other[1]] for row, other in zip(rows, _graph_rows(others), strict=True)]
        yield Table(f"{kind.words.capitalize()}: {scores.count:,} pairs", header, rows)


def _graph_rows(scores: GraphScores) -> list[list[object]]:
    return [
        ["accuracy", scores.accuracy, _span(scores.accuracy_interval)],
        ["coarse accuracy", scores.coarse_accuracy, ""],
        ["F1, with VAGUE as no answer", scores.f1, _span(scores.f1_interval)],
        ["calibration error", scores.calibration_error, ""],
    ]


def _details(scores: RelationScores) -> Iterator[Table]:
    yield Table(
        "By coarse label",
        ["label", "pairs", "precision", "recall", "F1"],
        [[name, s.count, s.precision, s.recall, s.f1] for name, s in scores.by_label.items()],
    )
    answers = list(scores.confusion)
    yield Table(
        "By Level, with the number of each answer",
        ["Level", "pairs", "accuracy", "coarse", *answers],
        [
            [level, s.count, s.accuracy, s.coarse_accuracy, *(s.labels.get(a, 0) for a in answers)]
            for level, s in scores.by_level.items()
        ],
    )
    predicted = [r.value for r in Relation if any(r in row for row in scores.confusion.values())]
    yield Table(
        "Confusion: a row for each answer, a column for each prediction",
        ["answer", *predicted],
        [[name, *(row.get(p, 0) for p in predicted)] for name, row in scores.confusion.items()],
        is_confusion=True,
    )


def _span(interval: Interval | None) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else ""
