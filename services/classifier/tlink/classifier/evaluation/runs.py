"""Runs the parser and the models over labelled documents, and gathers the scores."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

from tlink.batching.batches import batches
from tlink.batching.parsing import Progress, no_progress, parse_all, parsed_batches
from tlink.classifier.evaluation.awareness import AwarenessScores, score_awareness
from tlink.classifier.evaluation.graph import GraphOutcome, GraphScores, graph_outcomes, score_graph
from tlink.classifier.evaluation.intervals import Interval, paired_test
from tlink.classifier.evaluation.mentions import EventScores, TimeScores, score_events, score_times
from tlink.classifier.evaluation.relations import (
    Outcome,
    RelationScores,
    outcomes_of,
    score_relations,
)
from tlink.document import Document, Event, Time
from tlink.document.links import GRAPH_KINDS, LinkKind, has_labels
from tlink.document.pairs import pairs_of
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.formats.notes import Notes
from tlink.pipeline import Pipeline, PlaceEvents
from tlink.protocols.classifier import DocumentClassifier, ModelInfo
from tlink.protocols.happenings import HappeningScores, ScoreHappenings
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError

_TELLING_WORDS = 12  # a shorter sentence may well be in two documents


class Run(NamedTuple):
    """A model's outcomes, and the ids of the documents that it was trained on."""

    model: str
    trained_on: list[str]
    outcomes: list[Outcome]
    graph: Sequence[GraphOutcome] = ()


@dataclass(frozen=True)
class Comparison:
    model: str
    trained_on: list[str]
    relations: RelationScores | None
    difference: float
    difference_interval: Interval
    p_value: float
    date_links: GraphScores | None = None
    event_links: GraphScores | None = None


@dataclass(frozen=True)
class Evaluation:
    """evaluation.proto explains each field. A part that has no answers is None."""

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
) -> tuple[Evaluation, list[Outcome]]:
    """Links are scored given the documents' spans and, unless `own_values`, time values.

    With `place_events`, the whole pipeline's graph of the raw text is scored too.
    """
    if not any(document.events or document.times for document in documents):
        raise InputError("there is nothing to score: the documents have no events, times or links")
    _, parsed = parse_labelled(documents, parser, progress, own_values=own_values)
    first = run_model(parsed, classifier, GRAPH_KINDS)
    second = run_model(parsed, against, GRAPH_KINDS) if against else None
    raw = [Document(document.id, document.text, document.date) for document in documents]
    tagged = parsed_batches(raw, parser, lambda _, done: progress("tagging", done), vectors=False)
    found = (replace(document, sentences=[]) for batch in tagged for document in batch)
    compared = [
        (judged_part(gold, gold), judged_part(ours, gold))
        for gold, ours in zip(documents, found, strict=True)
    ]
    evaluation = summarise(len(documents), first, second)
    events, times = score_events(compared), score_times(compared)
    awareness = None
    if place_events:
        pipeline = Pipeline(parser, classifier, place_events)
        awareness = _awareness(documents, pipeline, progress)
        if score_happenings and any(e.happening for each in documents for e in each.events):
            happenings = score_happenings(_with_given_events(documents, pipeline, progress))
            evaluation = replace(evaluation, happenings=happenings)
    return replace(evaluation, events=events, times=times, awareness=awareness), first.outcomes


def _awareness(
    documents: Sequence[Document], pipeline: Pipeline, progress: Progress
) -> AwarenessScores | None:
    answers = [document for document in documents if document.tlinks]
    found: list[Document] = []
    for batch in batches(Document(each.id, each.text, each.date) for each in answers):
        found += pipeline.annotate(batch)
        progress("linking", len(found) / len(answers))
    return score_awareness(list(zip(answers, found, strict=True)))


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


def judged_part(document: Document, gold: Document) -> Document:
    """The document with only its mentions in the sentences that the gold's annotators marked."""
    if not gold.judged:
        return document
    spans = sorted(gold.judged, key=lambda span: span.start)

    def is_judged(mention: Event | Time) -> bool:
        place = bisect_right(spans, mention.start, key=lambda span: span.start)
        return place > 0 and mention.start < spans[place - 1].end

    events, times = filter(is_judged, document.events), filter(is_judged, document.times)
    return replace(document, events=list(events), times=list(times))


def run_model(
    parsed: Sequence[Document], classifier: DocumentClassifier, graph: Sequence[LinkKind] = ()
) -> Run:
    """The outcomes of the event-time links, and of the `graph`'s kinds."""
    info, outcomes = classifier.info, list(outcomes_of(parsed, classifier))
    others = [each for kind in graph for each in graph_outcomes(parsed, classifier, kind)]
    return Run(info.id, trained_on(parsed, info), outcomes, others)


def summarise(documents: int, first: Run, second: Run | None = None) -> Evaluation:
    """The two runs' outcomes are for the same links, in the same order.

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
    return Evaluation(
        first.model,
        documents,
        first.trained_on,
        _relations(first),
        comparison,
        **_graph_scores(first),
    )


def _relations(run: Run) -> RelationScores | None:
    return score_relations(run.outcomes) if run.outcomes else None


def _graph_scores(run: Run) -> dict[str, Any]:
    return {kind.value: score_graph(run.graph, kind) for kind in GRAPH_KINDS}


def trained_on(parsed: Sequence[Document], info: ModelInfo) -> list[str]:
    """Those that share a sentence with the model's: a long one, or any if the names agree."""
    names, sentences = set(map(document_name, info.documents)), set(info.sentences)
    return [
        document.id
        for document in parsed
        if any(
            fingerprint(document.text[sentence.start : sentence.end]) in sentences
            and (len(sentence.words) >= _TELLING_WORDS or document_name(document.id) in names)
            for sentence in document.sentences
        )
    ]


def without_values(document: Document) -> Document:
    """The parser then works out the times' types and values, as it does for users' text."""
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
