"""Runs the parser and the models over labelled documents, and gathers the scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from tlink.batching.batches import batches
from tlink.batching.parsing import Progress, no_progress, parse_all
from tlink.classifier.evaluation.awareness import AwarenessScores
from tlink.classifier.evaluation.from_raw_text import FromRawText, trained_on
from tlink.classifier.evaluation.graph import GraphOutcome, GraphScores, graph_outcomes, score_graph
from tlink.classifier.evaluation.intervals import Interval, paired_test
from tlink.classifier.evaluation.mentions import EventScores, TimeScores
from tlink.classifier.evaluation.raw import (
    DateScores,
    MentionError,
    ScoreGain,
    WholeJobScores,
    judged_part,
)
from tlink.classifier.evaluation.relations import (
    LinkOutcome,
    RelationScores,
    outcomes_of,
    score_relations,
)
from tlink.document import Document
from tlink.document.links import GRAPH_KINDS, LinkKind, has_labels
from tlink.document.pairs import pairs_of
from tlink.formats.notes import Notes
from tlink.pipeline import Pipeline, PlaceEvents
from tlink.protocols.classifier import DocumentClassifier
from tlink.protocols.happenings import HappeningScores, ScoreHappenings
from tlink.protocols.labels import has_checked_dates
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError


class EvaluationRun(NamedTuple):
    """A model's outcomes, and the ids of the documents that it was trained on."""

    model: str
    trained_on: list[str]
    outcomes: list[LinkOutcome]
    graph: Sequence[GraphOutcome] = ()


@dataclass(frozen=True)
class Uncommon:
    """The pairs whose answer is not the `commonest`, and each model's coarse accuracy on them."""

    commonest: str
    count: int
    first: float
    second: float


@dataclass(frozen=True)
class Comparison:
    """A second model's scores on the same documents, and how the first differs from it."""

    model: str
    trained_on: list[str]
    relations: RelationScores | None
    difference: float | None = None
    difference_interval: Interval | None = None
    p_value: float | None = None
    date_links: GraphScores | None = None
    event_links: GraphScores | None = None
    uncommon: Uncommon | None = None
    events: EventScores | None = None
    times: TimeScores | None = None
    whole_job: WholeJobScores | None = None
    dates: DateScores | None = None
    gains: list[ScoreGain] | None = None


@dataclass(frozen=True)
class Evaluation:
    """A model's scores, as evaluation.proto explains them. A part that has no answers is None."""

    model: str
    documents: int
    trained_on: list[str]
    relations: RelationScores | None
    against: Comparison | None = None
    events: EventScores | None = None
    times: TimeScores | None = None
    date_links: GraphScores | None = None
    event_links: GraphScores | None = None
    awareness: AwarenessScores | None = None
    whole_job: WholeJobScores | None = None
    dates: DateScores | None = None
    mention_errors: list[MentionError] | None = None
    happenings: HappeningScores | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self, dict_factory=lambda fields: {k: v for k, v in fields if v is not None})


def evaluate(
    documents: Sequence[Document],
    parser: DocumentParser,
    classifier: DocumentClassifier,
    against: DocumentClassifier | None = None,
    *,
    own_values: bool = False,
    place_events: PlaceEvents | None = None,
    score_happenings: ScoreHappenings | None = None,
    progress: Progress = no_progress,
) -> tuple[Evaluation, list[LinkOutcome]]:
    """Scores a model, alone or against another.

    Links are scored given the documents' spans and, unless `own_values`, time values.

    With `place_events`, the whole pipeline's links and dates from the raw text are scored too.
    """
    if not any(d.events or d.times or has_checked_dates(d) for d in documents):
        raise InputError("there is nothing to score: the documents have no events, times or links")
    # In a review, only the dates were checked: the events and links are tlink's own.
    marked = [document for document in documents if not has_checked_dates(document)]
    _, parsed = parse_labelled(marked, parser, progress, own_values=own_values)
    first = run_model(parsed, classifier, GRAPH_KINDS)
    second = run_model(parsed, against, GRAPH_KINDS) if against else None
    has_links = bool(first.outcomes or first.graph)
    evaluation = summarise(len(documents), first, second if has_links else None)
    ours = FromRawText(documents, parser, classifier, place_events, progress)
    comparison = evaluation.against
    if against:
        theirs = FromRawText(documents, parser, against, place_events, progress)
        comparison = comparison or Comparison(against.info.id, [], None)
        seen = list(dict.fromkeys([*comparison.trained_on, *theirs.trained_on]))
        comparison = replace(comparison, trained_on=seen, gains=ours.gains(theirs), **theirs.scores)
    seen = list(dict.fromkeys([*evaluation.trained_on, *ours.trained_on]))
    scores: dict[str, Any] = {"awareness": ours.awareness, "mention_errors": ours.errors}
    scores |= ours.scores
    if place_events and score_happenings and any(e.happening for d in marked for e in d.events):
        pipeline = Pipeline(parser, classifier, place_events)
        scores["happenings"] = score_happenings(_with_given_events(marked, pipeline, progress))
    return replace(evaluation, trained_on=seen, against=comparison, **scores), first.outcomes


def _with_given_events(
    documents: Sequence[Document], pipeline: Pipeline, progress: Progress
) -> Iterator[Document]:
    """The documents annotated, with just their events in the sentences that were judged."""
    done = 0
    for batch in batches(judged_part(document, document) for document in documents):
        yield from pipeline.annotate(batch)
        progress("merging", (done := done + len(batch)) / len(documents))


def parse_labelled(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress, *, own_values: bool
) -> tuple[list[Document], list[Document]]:
    """The documents that have labels, and their parses, with as many trees as those need."""
    labelled = [without_values(d) if own_values else d for d in documents if has_labels(d)]
    is_whole = any(has_labels(document, GRAPH_KINDS) for document in labelled)
    return labelled, parse_all(labelled, parser, progress, all_trees=is_whole)


def run_model(
    parsed: Sequence[Document], classifier: DocumentClassifier, graph: Sequence[LinkKind] = ()
) -> EvaluationRun:
    """The outcomes of the event-time links, and of the `graph`'s kinds."""
    info, outcomes = classifier.info, list(outcomes_of(parsed, classifier))
    others = [each for kind in graph for each in graph_outcomes(parsed, classifier, kind)]
    return EvaluationRun(info.id, trained_on(parsed, info), outcomes, others)


def summarise(
    documents: int, first: EvaluationRun, second: EvaluationRun | None = None
) -> Evaluation:
    """Scores one run, or compares two.

    The two runs' outcomes are for the same links, in the same order.

    They are compared on the event-time links or, if there are none, on the others.
    """
    if not (first.outcomes or first.graph):
        if second:
            raise InputError("two models can be compared only on documents with links")
        return Evaluation(first.model, documents, [], None)
    comparison = None
    if second:
        right = ([o.coarsely_right for o in run.outcomes or run.graph] for run in (first, second))
        test = paired_test(*right)
        comparison = Comparison(
            second.model, second.trained_on, _relations(second), *test, **_graph_scores(second)
        )
        comparison = replace(comparison, uncommon=_uncommon(first, second))
    return Evaluation(
        first.model,
        documents,
        first.trained_on,
        _relations(first),
        comparison,
        **_graph_scores(first),
    )


def _uncommon(first: EvaluationRun, second: EvaluationRun) -> Uncommon | None:
    answers = [outcome.answer.relation.coarse for outcome in first.outcomes or first.graph]
    commonest = Counter(sorted(answers)).most_common(1)[0][0]
    if not (count := len(answers) - answers.count(commonest)):
        return None
    ours, theirs = (
        sum(
            outcome.coarsely_right
            for outcome in run.outcomes or run.graph
            if outcome.answer.relation.coarse is not commonest
        )
        for run in (first, second)
    )
    return Uncommon(commonest.value, count, ours / count, theirs / count)


def _relations(run: EvaluationRun) -> RelationScores | None:
    return score_relations(run.outcomes) if run.outcomes else None


def _graph_scores(run: EvaluationRun) -> dict[str, Any]:
    return {kind.value: score_graph(run.graph, kind) for kind in GRAPH_KINDS}


def without_values(document: Document) -> Document:
    """Clears the times' types and values, for the parser to work out as in users' text."""
    return replace(document, times=[replace(t, type=None, value=None) for t in document.times])


def within_sentences(
    documents: Sequence[Document],
    parser: DocumentParser,
    notes: Notes,
    progress: Progress = no_progress,
) -> list[Document]:
    """The documents without their links across sentences, which are counted in `notes`."""
    kept, parses = [], parse_all(documents, parser, progress, vectors=False)
    for document, parsed in zip(documents, parses, strict=True):
        pairs = {pair.ids for pair in pairs_of(parsed)}
        links = [link for link in document.links if (link.event, link.time) in pairs]
        notes.skip("links across sentences", len(document.links) - len(links))
        kept.append(replace(document, links=links))
    return kept
