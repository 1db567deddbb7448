"""The evaluation report: the scores, and each error with its sentence, trees and reasons."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from tlink.classifier.evaluation.from_raw_text import MAX_LISTED_ERRORS
from tlink.classifier.evaluation.relations import LinkOutcome
from tlink.classifier.evaluation.runs import Evaluation
from tlink.document import Document, Sentence
from tlink.document.pairs import pairs_of
from tlink.document.trees import Tree, path_tree, time_tree
from tlink.protocols.classifier import DocumentClassifier, Influence
from tlink.reports.page import write_report
from tlink.reports.score_tables import cautions, score_tables, verdict

MAX_EXPLAINED = 500
_LETTER, _GAP, _ROW = 7.8, 14, 40  # pixels, for 13-pixel monospace


class DrawnNode(NamedTuple):
    """A tree's node with its place in the drawing."""

    label: str
    x: float
    y: float
    below: list["DrawnNode"]


@dataclass
class Drawing:
    """A tree, laid out for SVG."""

    nodes: list[DrawnNode] = field(default_factory=list)
    width: float = 0
    height: float = 0


class Reasons(NamedTuple):
    """The trees of a pair, and the training examples that weighed most in its prediction."""

    path: Drawing
    time: Drawing
    influences: list[Influence]


class Error(NamedTuple):
    """A wrong prediction, as the report shows it.

    `text` is its sentences in pieces, each with its kind: "event", "time" or "".
    """

    outcome: LinkOutcome
    text: list[tuple[str, str]]
    reasons: Reasons | None


def write_evaluation(
    path: Path,
    evaluation: Evaluation,
    outcomes: Sequence[LinkOutcome],
    classifier: DocumentClassifier | None,
    corpora: Sequence[str] = (),
) -> None:
    """Lists every error, grouped as in the confusion matrix. `corpora` names what was scored.

    Without a `classifier`, as after cross-validation, errors come without training examples.
    """
    wrong = [outcome for outcome in outcomes if not outcome.right]
    surest = sorted(wrong, key=lambda outcome: -(outcome.prediction.confidence or 0))
    within = [outcome for outcome in surest if outcome.prediction.level is not None]
    chosen = set(map(id, within[:MAX_EXPLAINED]))
    reasons = dict(_reasons([outcome for outcome in wrong if id(outcome) in chosen], classifier))
    kinds = defaultdict(list)
    for outcome in surest:
        error = Error(outcome, _pieces(outcome), reasons.get(id(outcome)))
        kinds[outcome.answer.relation, outcome.prediction.relation].append(error)
    write_report(
        path,
        "evaluation.html",
        evaluation=evaluation,
        corpora=corpora,
        cautions=list(cautions(evaluation)),
        verdict=evaluation.against and verdict(evaluation.model, evaluation.against),
        tables=list(score_tables(evaluation)),
        kinds=sorted(kinds.items(), key=lambda kind: -len(kind[1])),
        explained=len(reasons),
        most_listed=MAX_LISTED_ERRORS,
        within=len(within),
        wrong=len(wrong),
    )


def _reasons(
    outcomes: Sequence[LinkOutcome], classifier: DocumentClassifier | None
) -> Iterator[tuple[int, Reasons]]:
    """By the `id` of each outcome. Those of one document come together, and within a sentence."""
    groups = [list(group) for _, group in groupby(outcomes, lambda outcome: id(outcome.document))]
    documents = [replace(group[0].document, links=[o.answer for o in group]) for group in groups]
    explained = classifier.explain(documents) if classifier else [[] for _ in documents]
    for group, document, explanations in zip(groups, documents, explained, strict=True):
        pairs = {pair.ids: pair for pair in pairs_of(document)}
        examples = {each.link.ids: each.influences for each in explanations}
        for outcome in group:
            ends = outcome.answer.event, outcome.answer.time
            trees = draw(path_tree(pairs[ends])), draw(time_tree(pairs[ends]))
            yield id(outcome), Reasons(*trees, examples.get(ends, []))


def _pieces(outcome: LinkOutcome) -> list[tuple[str, str]]:
    """The sentence of the event and the time or, if they have two, both with a gap between."""
    document, link = outcome.document, outcome.answer
    event = next(each for each in document.events if each.id == link.event)
    time = next(each for each in document.times if each.id == link.time)
    marked = sorted([(event.start, event.end, "event"), (time.start, time.end, "time")])
    first, last = (_sentence_at(document, start) for start, _, _ in marked)
    text, pieces, done = document.text, [], first.start
    for (start, end, kind), sentence in zip(marked, (first, last), strict=True):
        if sentence is not first and done < sentence.start:
            pieces.append(("", f"{text[done : first.end]} … "))
            done = sentence.start
        pieces += [("", text[done:start]), (kind, text[max(start, done) : end])]
        done = max(done, end)
    return [*pieces, ("", text[done : last.end])]


def _sentence_at(document: Document, offset: int) -> Sentence:
    place = bisect_right(document.sentences, offset, key=lambda sentence: sentence.start)
    return document.sentences[max(place - 1, 0)]


def draw(tree: Tree) -> Drawing:
    """Leaves from left to right, and each other node above the middle of its children."""
    drawing = Drawing()

    def place(tree: Tree, depth: int) -> DrawnNode:
        left, needed = drawing.width, len(tree.label) * _LETTER + _GAP
        spare = needed - sum(len(child.label) * _LETTER + _GAP for child in tree.children)
        drawing.width += max(spare / 2, 0)  # centres narrow children under a wide label
        below = [place(child, depth + 1) for child in tree.children]
        x = max(left + needed / 2, (below[0].x + below[-1].x) / 2 if below else 0)
        drawing.width = max(drawing.width, x + needed / 2)
        drawing.height = max(drawing.height, depth * _ROW + 22)
        drawing.nodes.append(DrawnNode(tree.label, round(x, 1), depth * _ROW + 15, below))
        return drawing.nodes[-1]

    place(tree, 0)
    return drawing
