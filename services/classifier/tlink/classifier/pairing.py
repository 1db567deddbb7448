"""A document's pairs of each kind: an event with a time, with the date, or with another event."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

from tlink.document import Document, Event, Link, Relation, Sentence
from tlink.document.links import AnyLink, LinkKind, labels_of
from tlink.document.model import DOCUMENT_DATE, DateLink, EventLink
from tlink.document.pairs import Pair, head_word, lineage, pairs_by_sentence
from tlink.document.spans import by_sentence
from tlink.english.clauses import Clauses
from tlink.runtime.errors import InputError
from tlink.runtime.properties import cached_property


@dataclass(slots=True, eq=False)
class EventNode:
    """An event in its sentence's tree.

    `number` is the sentence's place in the document, `above` the event's head word and the words
    over it, and `timed` its pair with the nearest time. `cues` is kept here by the kernels, since
    an event is in several pairs.
    """

    event: Event
    number: int
    sentence: Sentence
    clauses: Clauses
    above: list[int]
    timed: Pair | None
    cues: bytes = b""


class DatePair(NamedTuple):
    """An event and the document's date."""

    node: EventNode

    @property
    def ids(self) -> tuple[str, str]:
        return self.node.event.id, DOCUMENT_DATE


class EventPair(NamedTuple):
    """Two events, in text order."""

    first: EventNode
    second: EventNode

    @property
    def ids(self) -> tuple[str, str]:
        return self.first.event.id, self.second.event.id


AnyPair = Pair | DatePair | EventPair
OfKind = TypeVar("OfKind", Pair, DatePair, EventPair)


class PairedSentence(NamedTuple, Generic[OfKind]):
    """The pairs of one kind that end in one sentence. Their views share much work."""

    document: Document
    pairs: list[OfKind]
    clauses: Clauses


class Pairing:
    """The pairs of a parsed document. The kinds share what they work out."""

    def __init__(self, document: Document) -> None:
        self.document = document

    def sentences(self, kind: LinkKind) -> list[PairedSentence[Any]]:
        """The pairs that tlink links, and those that the document's own labels name."""
        if kind is LinkKind.TIME:
            return self._with_times
        return self._with_the_date() if kind is LinkKind.DATE else self._with_events()

    @cached_property
    def _with_times(self) -> list[PairedSentence[Pair]]:
        return [
            PairedSentence(self.document, pairs, Clauses(pairs[0].sentence))
            for pairs in pairs_by_sentence(self.document)
        ]

    @cached_property
    def _nodes(self) -> dict[int, list[EventNode]]:
        """By the number of their sentence."""
        known = {each.clauses.sentence.start: each.clauses for each in self._with_times}
        nearest: dict[str, Pair] = {}
        for pair in (pair for each in self._with_times for pair in each.pairs):
            if len(pair.path) < len(nearest.setdefault(pair.event.id, pair).path):
                nearest[pair.event.id] = pair
        nodes = {}
        for number, events in by_sentence(self.document.sentences, self.document.events).items():
            sentence = self.document.sentences[number]
            if not sentence.heads:
                raise InputError("date links and event links need a parse with all its trees")
            clauses = known[sentence.start] if sentence.start in known else Clauses(sentence)
            lineages = (lineage(sentence.heads, head_word(sentence, event)) for event in events)
            nodes[number] = [
                EventNode(event, number, sentence, clauses, above, nearest.get(event.id))
                for event, above in zip(events, lineages, strict=True)
            ]
        return nodes

    def _with_the_date(self) -> list[PairedSentence[DatePair]]:
        if not (self.document.date or labels_of(self.document, LinkKind.DATE)):
            return []
        return [
            PairedSentence(self.document, list(map(DatePair, nodes)), nodes[0].clauses)
            for nodes in self._nodes.values()
        ]

    def _with_events(self) -> list[PairedSentence[EventPair]]:
        pairs = dict.fromkeys(self._neighbours())
        if labels := labels_of(self.document, LinkKind.EVENT):
            nodes = {node.event.id: node for own in self._nodes.values() for node in own}
            named = (link.ids for link in labels if nodes.keys() >= set(link.ids))
            pairs |= dict.fromkeys(EventPair(nodes[a], nodes[b]) for a, b in named)
        groups = defaultdict(list)
        for pair in sorted(pairs, key=lambda p: (p.second.event.start, p.first.event.start)):
            groups[pair.second.number].append(pair)
        return [
            PairedSentence(self.document, own, own[0].second.clauses) for own in groups.values()
        ]

    def _neighbours(self) -> Iterator[EventPair]:
        """Each event with the one that it hangs from, and each main event with the next."""
        mains = [min(nodes, key=lambda node: len(node.above)) for nodes in self._nodes.values()]
        for first, second in pairwise(mains):
            if second.number == first.number + 1:
                yield EventPair(first, second)
        for main, nodes in zip(mains, self._nodes.values(), strict=True):
            at = {node.above[0]: node for node in nodes}
            for node in nodes:
                if node is not main:
                    other = next(filter(None, map(at.get, node.above[1:])), main)
                    is_first = node.event.start < other.event.start
                    yield EventPair(node, other) if is_first else EventPair(other, node)


def link_of(pair: AnyPair, relation: Relation, confidence: float) -> AnyLink:
    """The link that gives the pair this relation."""
    if isinstance(pair, DatePair):
        return DateLink(pair.node.event.id, relation, confidence)
    if isinstance(pair, EventPair):
        return EventLink(*pair.ids, relation, confidence)
    return Link(*pair.ids, relation, confidence, pair.level)


def wording_of(pair: AnyPair, document: Document) -> tuple[str, str, str]:
    """The text of the pair's two ends, and of the sentence that it ends in."""
    if isinstance(pair, DatePair):
        ends, sentence = (pair.node.event.text, "the date"), pair.node.sentence
    elif isinstance(pair, EventPair):
        ends, sentence = (pair.first.event.text, pair.second.event.text), pair.second.sentence
    else:
        ends, sentence = (pair.event.text, pair.time.text), pair.sentence
    return *ends, document.text[sentence.start : sentence.end]
