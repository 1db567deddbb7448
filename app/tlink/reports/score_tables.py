"""An evaluation as tables and sentences, for the terminal and for the HTML report."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tlink.classifier.evaluation.graph import GraphScores
from tlink.classifier.evaluation.intervals import Interval
from tlink.classifier.evaluation.relations import RelationScores
from tlink.classifier.evaluation.runs import Comparison, Evaluation
from tlink.document import Relation
from tlink.document.links import GRAPH_KINDS, LinkKind

_SIGNIFICANCE = 0.05
_FEWER_OTHERS = 0.05
_ERRORS_SHOWN = 10


class ScoreTable(NamedTuple):
    """A table of scores under a title."""

    title: str
    header: list[str]
    rows: list[list[object]]
    is_confusion: bool = False


def score_tables(evaluation: Evaluation) -> Iterator[ScoreTable]:
    """A table for each part of the evaluation that has answers."""
    if scores := evaluation.relations:
        header, rows = ["", "score", "95% interval"], _headline(scores)
        if evaluation.against and evaluation.against.relations:
            header.append(evaluation.against.model)
            others = _headline(evaluation.against.relations)
            rows = [[*row, other[1]] for row, other in zip(rows, others, strict=True)]
        yield ScoreTable(f"Relations: {scores.count:,} pairs", header, rows)
        yield from _details(scores)
    for kind in GRAPH_KINDS:
        yield from _graph_table(evaluation, kind)
    header, rows = ["", "answers", "F1", "95% interval"], list(_raw_rows(evaluation))
    if graph := evaluation.awareness:
        rows.append(["temporal awareness", graph.count, graph.f1, _span(graph.f1_interval)])
    yield from _beside(
        ScoreTable("Found in the raw text", header, rows), evaluation.against, _raw_rows
    )
    header, rows = ["", "answers", "score", "95% interval"], list(_job_rows(evaluation))
    title = "The whole job, from the raw text"
    yield from _beside(ScoreTable(title, header, rows), evaluation.against, _job_rows)
    if groups := evaluation.happenings:
        rows = [
            ["CoNLL F1, likeliest grouping", groups.conll_f1],
            ["CoNLL F1, as a timeline merges", groups.timeline_conll_f1],
            ["precision of its merged pairs", groups.pair_precision],
            ["recall of its merged pairs", groups.pair_recall],
        ]
        yield ScoreTable(f"Happenings: {groups.count:,} events", ["", "score"], rows)
    errors = Counter((e.kind, e.error, e.text.lower()) for e in evaluation.mention_errors or ())
    if errors:
        commonest = errors.most_common(_ERRORS_SHOWN)
        rows = [[" ".join(words.split()), kind, error, n] for (kind, error, words), n in commonest]
        yield ScoreTable(
            "The commonest errors in events and times", ["words", "kind", "error", "n"], rows
        )


def _raw_rows(scores: Evaluation | Comparison) -> Iterator[list[object]]:
    if events := scores.events:
        yield ["events", events.count, events.f1, _span(events.f1_interval)]
    if times := scores.times:
        yield ["times, strict", times.count, times.strict_f1, _span(times.strict_f1_interval)]
        yield ["times, relaxed", times.count, times.relaxed_f1, _span(times.relaxed_f1_interval)]
        yield ["time values", times.count, times.value_f1, _span(times.value_f1_interval)]


def _job_rows(scores: Evaluation | Comparison) -> Iterator[list[object]]:
    if job := scores.whole_job:
        yield ["links made", job.count, job.found, ""]
        yield ["links made rightly", job.count, job.accuracy, _span(job.accuracy_interval)]
    if dates := scores.dates:
        yield ["dates right", dates.count, dates.accuracy, _span(dates.accuracy_interval)]
        yield ["F1 of what is listed", "", dates.listing_f1, ""]


def _beside(
    table: ScoreTable,
    against: Comparison | None,
    rows_of: Callable[[Comparison], Iterator[list[object]]],
) -> Iterator[ScoreTable]:
    """The table if it has rows, with a column for the other model's scores."""
    others = {row[0]: row[2] for row in rows_of(against)} if against else {}
    if against and others:
        rows = [[*row, others.get(row[0], "")] for row in table.rows]
        yield ScoreTable(table.title, [*table.header, against.model], rows)
    elif table.rows:
        yield table


def cautions(evaluation: Evaluation) -> Iterator[str]:
    """The reasons, if any, to doubt an evaluation's scores."""
    for run in (evaluation, evaluation.against):
        if run and (seen := run.trained_on):
            yield (
                f"{run.model} was trained on {len(seen):,} of these documents, such as {seen[0]}, "
                "so its scores are too high"
            )
    if evaluation.relations and (across := evaluation.relations.across_sentences):
        yield (
            f"{across:,} of the links span sentences. tlink links within a sentence, so these are "
            "answered with the model's commonest label; `same_sentence` leaves them out"
        )


def verdict(model: str, against: Comparison) -> str:
    """A sentence on the links, and one on each other score in which the two differ at all."""
    findings = [_on_links(model, against)]
    for gain in (each for each in against.gains or () if any(each.interval)):
        (low, high), other = gain.interval, against.model
        finding = f"{model} is {'better' if low > 0 else 'worse'} than {other}"
        if low <= 0 <= high:
            finding = f"These documents cannot tell {model} from {other}"
        findings.append(
            f"{finding}: {gain.score} {gain.difference:+.3f} "
            f"(95% interval {low:+.3f} to {high:+.3f})."
        )
    return " ".join(filter(None, findings)) or f"{model} and {against.model} score the same."


def _on_links(model: str, against: Comparison) -> str:
    difference, p, rest = against.difference, against.p_value, against.uncommon
    if difference is None or p is None or against.difference_interval is None:
        return ""
    if p >= _SIGNIFICANCE:
        finding = f"These pairs cannot tell {model} from {against.model}"
    elif difference > 0 and rest and (rest.first < rest.second - _FEWER_OTHERS or not rest.first):
        finding = f"{model} is right more often than {against.model} only on {rest.commonest}"
    else:
        finding = f"{model} is {'better' if difference > 0 else 'worse'} than {against.model}"
    low, high = against.difference_interval
    others = rest and (
        f" Of the {rest.count:,} pairs that are not {rest.commonest}, it gets {rest.first:.0%} "
        f"right, against {rest.second:.0%}."
    )
    return (
        f"{finding}: coarse accuracy {difference:+.3f} "
        f"(95% interval {low:+.3f} to {high:+.3f}; paired t-test p = {p:.2g}).{others or ''}"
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


def _graph_table(evaluation: Evaluation, kind: LinkKind) -> Iterator[ScoreTable]:
    scores: GraphScores | None = getattr(evaluation, kind)
    if scores:
        header, rows = ["", "score", "95% interval"], _graph_rows(scores)
        if evaluation.against and (others := getattr(evaluation.against, kind)):
            header.append(evaluation.against.model)
            rows = [[*row, other[1]] for row, other in zip(rows, _graph_rows(others), strict=True)]
        yield ScoreTable(f"{kind.words.capitalize()}: {scores.count:,} pairs", header, rows)


def _graph_rows(scores: GraphScores) -> list[list[object]]:
    return [
        ["accuracy", scores.accuracy, _span(scores.accuracy_interval)],
        ["coarse accuracy", scores.coarse_accuracy, ""],
        ["F1, with VAGUE as no answer", scores.f1, _span(scores.f1_interval)],
        ["calibration error", scores.calibration_error, ""],
    ]


def _details(scores: RelationScores) -> Iterator[ScoreTable]:
    yield ScoreTable(
        "By coarse label",
        ["label", "pairs", "precision", "recall", "F1"],
        [[name, s.count, s.precision, s.recall, s.f1] for name, s in scores.by_label.items()],
    )
    answers = list(scores.confusion)
    yield ScoreTable(
        "By Level, with the number of each answer",
        ["Level", "pairs", "accuracy", "coarse", *answers],
        [
            [level, s.count, s.accuracy, s.coarse_accuracy, *(s.labels.get(a, 0) for a in answers)]
            for level, s in scores.by_level.items()
        ],
    )
    predicted = [r.value for r in Relation if any(r in row for row in scores.confusion.values())]
    yield ScoreTable(
        "Confusion: a row for each answer, a column for each prediction",
        ["answer", *predicted],
        [[name, *(row.get(p, 0) for p in predicted)] for name, row in scores.confusion.items()],
        is_confusion=True,
    )


def _span(interval: Interval | None) -> str:
    return f"{interval[0]:.3f} to {interval[1]:.3f}" if interval else ""
