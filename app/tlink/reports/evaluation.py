"""The evaluation report: the scores, and each error with its sentence, trees and reasons."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tlink.classifier.evaluation.relations import Outcome
from tlink.classifier.evaluation.runs import Evaluation
from tlink.document.pairs import Pair, pairs_of
from tlink.document.trees import Tree, path_tree, time_tree
from tlink.protocols.classifier import DocumentClassifier, Influence
from tlink.reports.page import write_report
from tlink.reports.score_tables import cautions, score_tables, verdict

MAX_ERRORS = 500
_LETTER, _GAP, _ROW = 7.8, 14, 40  # pixels, for 13-pixel monospace


class Node(NamedTuple):
    label: str
    x: float
    y: float
    below: list["Node"]


@dataclass
class Drawing:
    nodes: list[Node] = field(default_factory=list)
    width: float = 0
    height: float = 0


class Error(NamedTuple):
    """`text` is the sentence in pieces, each with its kind: "event", "time" or ""."""

    outcome: Outcome
    text: list[tuple[str, str]]
    path: Drawing
    time: Drawing
    influences: list[Influence]


def write_evaluation(
    path: Path,
    evaluation: Evaluation,
    outcomes: Sequence[Outcome],
    classifier: DocumentClassifier | None,
) -> None:
    """Without a `classifier`, as after cross-validation, errors come without their reasons."""
    wrong = [o for o in outcomes if not o.right and o.prediction.level is not None]
    surest = sorted(range(len(wrong)), key=lambda i: -(wrong[i].prediction.confidence or 0))
    shown = [wrong[place] for place in sorted(surest[:MAX_ERRORS])]
    kinds = defaultdict(list)
    for error in _errors(shown, classifier):
        kinds[error.outcome.answer.relation, error.outcome.prediction.relation].append(error)
    write_report(
        path,
        "evaluation.html",
        evaluation=evaluation,
        cautions=list(cautions(evaluation)),
        verdict=evaluation.against and verdict(evaluation.model, evaluation.against),
        tables=list(score_tables(evaluation)),
        kinds=sorted(kinds.items(), key=lambda kind: -len(kind[1])),
        shown=len(shown),
        wrong=len(wrong),
    )


def _errors(outcomes: Sequence[Outcome], classifier: DocumentClassifier | None) -> Iterator[Error]:
    groups = [list(group) for _, group in groupby(outcomes, lambda outcome: id(outcome.document))]
    documents = [replace(group[0].document, links=[o.answer for o in group]) for group in groups]
    explained = classifier.explain(documents) if classifier else [[] for _ in documents]
    for group, document, explanations in zip(groups, documents, explained, strict=True):
        pairs = {pair.ids: pair for pair in pairs_of(document)}
        reasons = {(each.link.event, each.link.time): each.influences for each in explanations}
        for outcome in group:
            ends = outcome.answer.event, outcome.answer.time
            trees = draw(path_tree(pairs[ends])), draw(time_tree(pairs[ends]))
            yield Error(outcome, _pieces(document.text, pairs[ends]), *trees, reasons.get(ends, []))


def _pieces(text: str, pair: Pair) -> list[tuple[str, str]]:
    pieces, done = [], pair.sentence.start
    marked = [(pair.event.start, pair.event.end, "event"), (pair.time.start, pair.time.end, "time")]
    for start, end, kind in sorted(marked):
        pieces += [("", text[done:start]), (kind, text[max(start, done) : end])]
        done = max(done, end)
    return [*pieces, ("", text[done : pair.sentence.end])]


def draw(tree: Tree) -> Drawing:
    """Leaves from left to right, and each other node above the middle of its children."""
    drawing = Drawing()

    def place(tree: Tree, depth: int) -> Node:
        left, needed = drawing.width, len(tree.label) * _LETTER + _GAP
        spare = needed - sum(len(child.label) * _LETTER + _GAP for child in tree.children)
        drawing.width += max(spare / 2, 0)  # centres narrow children under a wide label
        below = [place(child, depth + 1) for child in tree.children]
        x = max(left + needed / 2, (below[0].x + below[-1].x) / 2 if below else 0)
        drawing.width = max(drawing.width, x + needed / 2)
        drawing.height = max(drawing.height, depth * _ROW + 22)
        drawing.nodes.append(Node(tree.label, round(x, 1), depth * _ROW + 15, below))
        return drawing.nodes[-1]

    place(tree, 0)
    return drawing
