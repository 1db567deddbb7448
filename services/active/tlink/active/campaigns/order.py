"""The question of which of two events comes first."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tlink.active.campaigns.pairs import as_answer
from tlink.active.campaigns.passages import Guess, Passage, with_events
from tlink.document.links import in_text_order
from tlink.document.model import Document, EventLink, Relation
from tlink.document.spans import by_sentence
from tlink.protocols.items import MAX_ITEM_CHARACTERS, Item, ItemSpan


class OrderQuestions:
    """The `Questions` on the pairs of events that tlink links, within a sentence or across two."""

    def ask(self, annotated: Document) -> Iterator[Passage]:
        sentences = annotated.sentences
        placed = {
            event.id: (index, event)
            for index, events in by_sentence(sentences, annotated.events).items()
            for event in events
        }
        for link in in_text_order(annotated):
            (here, first), (there, second) = placed[link.source], placed[link.target]
            start = min(sentences[here].start, first.start)
            text = annotated.text[start : max(sentences[there].end, first.end, second.end)]
            if there - here <= 1 and len(text) <= MAX_ITEM_CHARACTERS:
                event, other = (ItemSpan(e.start - start, e.end - start) for e in (first, second))
                name = f"order:{first.start}-{second.start}:{annotated.id}"
                yield Passage(Item(name, text, annotated.date, event, other=other), start)

    def stored(self, annotated: Document) -> Document:
        return with_events(annotated)

    def guess(self, annotated: Document, asked: Sequence[Passage]) -> Iterator[Guess]:
        links = {
            link.ids: Guess(as_answer(link.relation), 1 - (link.confidence or 0))
            for link in in_text_order(annotated)
        }
        unlinked = Guess(as_answer(Relation.VAGUE), 0.5)
        return (links.get(pair, unlinked) for pair in _pairs(annotated, asked))

    def label(self, stored: Document, answers: Sequence[tuple[Passage, str]]) -> Document:
        pairs = _pairs(stored, [passage for passage, _ in answers])
        relations = (Relation(answer) for _, answer in answers)
        links = [
            EventLink(*pair, Relation.VAGUE if relation is Relation.NOT_RELATED else relation)
            for pair, relation in zip(pairs, relations, strict=True)
        ]
        return replace(stored, event_links=links)


def _pairs(document: Document, asked: Sequence[Passage]) -> list[tuple[str, str]]:
    """The ids of each passage's two events."""
    ids = {(event.start, event.end): event.id for event in document.events}
    return [(ids[p.place_of(p.item.event)], ids[p.place_of(p.item.other)]) for p in asked]
