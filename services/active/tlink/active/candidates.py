"""The pairs of a pool, with what a strategy needs to know of each."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

from tlink.active.graph_questions import graph_questions
from tlink.active.strategies import FAR
from tlink.document import Document, Failure, Relation
from tlink.document.links import LinkKind, in_text_order, links_of
from tlink.document.pairs import Pair, pairs_by_sentence
from tlink.protocols.questions import Question

Annotate = Callable[[Iterable[Document | Failure]], Iterable[Document | Failure]]

# Nearly every longer path is unique, so spreading over them would pick little else.
_LONGEST_PATH = 3


@dataclass(frozen=True, slots=True)
class Candidate:
    """A pair that could be picked for labelling.

    `confidence` is the classifier's in its own answer. `label` is the pool's, if it has one.
    """

    question: Question
    structure: str
    confidence: float | None
    label: Relation | None


def candidates_of(document: Document, kind: LinkKind = LinkKind.TIME) -> list[Candidate]:
    """Every pair of a parsed document. A link without a confidence is a label.

    The pairs of the other kinds are those that the document's links name.
    """
    confidences, labels = {}, {}
    for link in in_text_order(document) if kind is LinkKind.EVENT else links_of(document, kind):
        if link.confidence is None:
            labels[link.ids] = link.relation
        else:
            confidences[link.ids] = link.confidence
    if kind is not LinkKind.TIME:
        return [
            Candidate(question, structure, confidences.get(ids), labels.get(ids))
            for ids, question, structure in graph_questions(document, kind, confidences | labels)
        ]
    candidates = []
    for pairs in pairs_by_sentence(document):
        events = (pair.event for pair in pairs if pair.time is pairs[0].time)
        times = (pair.time for pair in pairs if pair.level == 0)
        mentions = tuple(sorted(events, key=lambda event: event.start)), tuple(times)
        # A given span may reach over the edge of its sentence.
        start = min(pairs[0].sentence.start, *(kind[0].start for kind in mentions))
        end = max(pairs[0].sentence.end, *(mention.end for kind in mentions for mention in kind))
        place = document.id, document.date, start, document.text[start:end]
        for pair in pairs:
            ids = pair.ids
            question = Question(*place, pair.event, pair.time, pair.level, *mentions)
            candidates.append(
                Candidate(question, structure_of(pair), confidences.get(ids), labels.get(ids))
            )
    return candidates


def structure_of(pair: Pair) -> str:
    """The event's tag, the time's type, and the relations up (<) and down (>) the path between."""
    heads, deprels = pair.sentence.heads, pair.sentence.deprels
    steps = [
        f"<{deprels[here]}" if heads[here] == there else f">{deprels[there]}"
        for here, there in zip(pair.path, pair.path[1:], strict=False)
    ]
    if len(steps) > _LONGEST_PATH:
        steps = [FAR]
    return " ".join([pair.sentence.xpos[pair.event_word], pair.time.type or "TIME", *steps])


def with_labels(result: Document | Failure, source: Document | Failure) -> Document | Failure:
    """An annotated document, with the labels that it came with beside the predictions."""
    if isinstance(result, Failure) or isinstance(source, Failure):
        return result
    links: dict[str, Any] = {
        kind: [
            *links_of(result, kind),
            *(k for k in links_of(source, kind) if k.confidence is None),
        ]
        for kind in LinkKind
    }
    return replace(result, **links)


def keeping_labels(
    annotate: Annotate, pool: Iterable[Document | Failure]
) -> Iterator[Document | Failure]:
    """Streams the pool through `annotate` and `with_labels`."""
    sources: deque[Document | Failure] = deque()  # not a tee: another thread may read the pool

    def noted() -> Iterator[Document | Failure]:
        for source in pool:
            sources.append(source)
            yield source

    return (with_labels(result, sources.popleft()) for result in annotate(noted()))


def pack(candidates: Iterable[Candidate]) -> list[dict[str, Any]]:
    """The candidates as JSON, with each sentence written once."""
    sentences = []
    for _, group in groupby(candidates, key=lambda c: (c.question.offset, c.question.sentence)):
        same = list(group)
        pairs = [
            (q.event.id, q.time.id, q.level, c.structure, c.confidence, c.label)
            for c in same
            for q in [c.question]
        ]
        sentences.append({**same[0].question.to_json(), "pairs": pairs})
    return sentences


def unpack(sentences: Iterable[dict[str, Any]]) -> Iterator[Candidate]:
    """The candidates that `pack` wrote."""
    for sentence in sentences:
        first = Question.from_json(sentence)
        for event, time, level, structure, confidence, label in sentence["pairs"]:
            question = first.about(event, time, level)
            yield Candidate(question, structure, confidence, label and Relation(label))
