"""A document while it is being parsed."""

from collections.abc import Iterable
from dataclasses import replace

from tlink.document import Document, Event, Sentence, Time
from tlink.document.spans import by_sentence, words_of
from tlink.parser.adapting.corrector import Corrector
from tlink.parser.entities.mentions import MentionFinder
from tlink.parser.times import Habits, may_hold_time


class Draft:
    """A copy of a document that gains the events and times which the caller did not give."""

    def __init__(
        self, source: Document, models: dict[str, str], corrector: Corrector, was_split: bool
    ) -> None:
        sentences, self.corrector, own_words = source.sentences, corrector, corrector.own_words
        self.sentences = [each.without_vectors() for each in sentences] if was_split else sentences
        self.document = replace(
            source,
            sentences=self.sentences,
            events=sorted(source.events, key=lambda event: event.start),
            times=sorted(map(replace, source.times), key=lambda time: time.start),
            links=list(source.links),
            models=source.models | models,
            fiscal_start=source.fiscal_start or (own_words.fiscal_start if own_words else None),
        )
        self.habits = Habits(self.document, own_words)
        self.mention_finder: MentionFinder | None = None
        self.events_given = source.events_given or bool(source.events)
        self._times_given = source.times_given or bool(source.times)
        self._events = by_sentence(sentences, self.document.events)
        self._times = by_sentence(sentences, self.document.times)

    def may_hold_time(self, index: int) -> bool:
        sentence, own_words = self.sentences[index], self.corrector.own_words
        is_marked = index in self._times or bool(own_words and own_words.find(sentence.words))
        return is_marked or may_hold_time(sentence, self.habits)

    def add(
        self, index: int, events: Iterable[tuple[range, str | None]], times: Iterable[range]
    ) -> tuple[set[int], set[int]]:
        """Add a sentence's mentions, so that none overlaps another.

        Returns the words of all its events, and of all its times.
        """
        sentence, document = self.sentences[index], self.document
        event_words = _words_in(sentence, self._events.get(index))
        time_words = _words_in(sentence, self._times.get(index))
        for words in () if self._times_given else times:
            if event_words.isdisjoint(words):
                time_words.update(words)
                span = self._span(sentence, words)
                document.times.append(Time(f"t{len(document.times) + 1}", *span))
        for words, kind in () if self.events_given else events:
            if time_words.isdisjoint(words):
                event_words.update(words)
                span = self._span(sentence, words)
                document.events.append(Event(f"e{len(document.events) + 1}", *span, kind))
        return event_words, time_words

    def _span(self, sentence: Sentence, words: range) -> tuple[int, int, str]:
        start, end = sentence.starts[words[0]], sentence.ends[words[-1]]
        return start, end, self.document.text[start:end]


def _words_in(sentence: Sentence, mentions: list[Event] | list[Time] | None) -> set[int]:
    return {word for each in mentions for word in words_of(sentence, each)} if mentions else set()
