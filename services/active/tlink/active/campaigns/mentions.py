"""The question of which words of a sentence are events, or times."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tlink.active.campaigns.passages import Guess, Passage
from tlink.document import Document, Event, Sentence, Time
from tlink.document.doubt import WORTH_OFFERING, WordDoubts
from tlink.document.model import Span
from tlink.document.spans import by_sentence
from tlink.document.unmarked import raw_text
from tlink.protocols.items import MAX_CANDIDATES, MAX_ITEM_CHARACTERS, NONE, Item, ItemSpan, Kind
from tlink.protocols.verdicts import item_id

_LIKELY_TAGS = {Kind.EVENTS: ("VERB", "NOUN"), Kind.TIMES: ("NUM",)}
_MOST_ADDED = 8


@dataclass(frozen=True)
class MentionQuestions:
    """The `Questions` whose candidates are what tlink found, and words that it may have missed."""

    kind: Kind
    widened: bool = True

    def ask(self, annotated: Document) -> Iterator[Passage]:
        found = self._found(annotated)
        for index, sentence in enumerate(annotated.sentences):
            own = found.get(index, [])
            spans = sorted([*own, *(self._others(sentence, own) if self.widened else ())])
            if not spans:
                continue
            start = min(sentence.start, spans[0].start)
            text = annotated.text[start : max(sentence.end, *(span.end for span in spans))]
            if len(text) <= MAX_ITEM_CHARACTERS and len(spans) <= MAX_CANDIDATES:
                shown = tuple(ItemSpan(span.start - start, span.end - start) for span in spans)
                name = item_id(self.kind, annotated.id, start)
                yield Passage(Item(name, text, annotated.date, candidates=shown), start)

    def stored(self, annotated: Document) -> Document:
        return raw_text(annotated)

    def guess(self, annotated: Document, asked: Sequence[Passage]) -> Iterator[Guess]:
        """A passage is a sentence, unless a mention ran over the edge of one."""
        found = [span for spans in self._found(annotated).values() for span in spans]
        ends = [sentence.end for sentence in annotated.sentences]
        for passage in asked:
            own = [
                ItemSpan(span.start - passage.offset, min(span.end, passage.end) - passage.offset)
                for span in found
                if passage.offset <= span.start < passage.end
            ]
            sentence = annotated.sentences[min(bisect_right(ends, passage.offset), len(ends) - 1)]
            unsure = WordDoubts.of(sentence.words, self._chances(sentence))
            yield Guess(" ".join(span.label for span in own) or NONE, unsure.worth(), unsure)

    def label(self, stored: Document, answers: Sequence[tuple[Passage, str]]) -> Document:
        spans: list[tuple[str, int, int, str]] = []
        for passage, answer in answers:
            ticked = (ItemSpan.from_label(label) for label in answer.split() if label != NONE)
            for span in sorted(ticked, key=lambda span: (span.start, -span.end)):
                start, end = passage.place_of(span)
                if not spans or start >= spans[-1][2]:  # of two that overlap, the whole one
                    spans.append((f"{self.kind[0]}{start}", start, end, stored.text[start:end]))
        judged = replace(stored, judged=[Span(p.offset, p.end) for p, _ in answers])
        if self.kind is Kind.EVENTS:
            return replace(judged, events=[Event(*span) for span in spans], events_given=True)
        return replace(judged, times=[Time(*span) for span in spans], times_given=True)

    def _found(self, document: Document) -> dict[int, list[ItemSpan]]:
        """By the index of their sentence."""
        events = by_sentence(document.sentences, document.events)
        times = by_sentence(document.sentences, document.times)
        return {
            index: [ItemSpan(mention.start, mention.end) for mention in mentions]
            for index, mentions in (events if self.kind is Kind.EVENTS else times).items()
        }

    def _chances(self, sentence: Sentence) -> list[float]:
        own = sentence.event_chances if self.kind is Kind.EVENTS else sentence.time_chances
        return own or [0.0] * len(sentence.words)  # a pool's own mentions have none

    def _others(self, sentence: Sentence, found: list[ItemSpan]) -> list[ItemSpan]:
        """Words that may be one, the likeliest first. A new domain's can have next to no chance."""
        chances, tags = self._chances(sentence), _LIKELY_TAGS[self.kind]
        words = [
            ItemSpan(sentence.starts[word], sentence.ends[word])
            for word in sorted(range(len(chances)), key=lambda word: -chances[word])
            if chances[word] >= WORTH_OFFERING
            or (sentence.upos[word] in tags and sentence.deprels[word] != "compound")
        ]
        apart = [w for w in words if not any(s.start < w.end and w.start < s.end for s in found)]
        return apart[:_MOST_ADDED]
