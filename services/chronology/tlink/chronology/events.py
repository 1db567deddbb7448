"""Gives a document's events their statuses and dates, and ties them to its statements."""

from collections import defaultdict
from itertools import count, filterfalse

from tlink.chronology.dating.dater import DatedWord
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.when import Whens
from tlink.chronology.drafts import Draft
from tlink.document.copying import copy_of
from tlink.document.model import Event
from tlink.document.spans import words_of
from tlink.english.lexicon import OF_A_HAPPENING
from tlink.protocols.chronology import DEFAULT_CONFIDENCE

_NAMES_AN_EVENT = 0.5
"""A statement's word with this chance becomes an event, where the parser's tagger missed it."""


class PlacedEvents:
    """Copies of the story's events, each with the status and the sure date of its head word."""

    def __init__(self, story: Story, whens: Whens, dated: list[DatedWord]) -> None:
        self._story, given = story, story.document.events
        self._dated = {(word.sentence, word.word): word for word in dated}
        self._events = {event.id: copy_of(event) for event in given}
        self._by_word: defaultdict[int, dict[int, Event]] = defaultdict(dict)
        # A generator that named `self` would keep the whole story until garbage is collected.
        names = (f"e{n}" for n in count(len(given) + 1))
        self._new_ids = filterfalse(self._events.__contains__, names)
        self.by_sentence = {
            index: [self._events[event.id] for event in events]
            for index, events in story.events.items()
        }
        for index, events in self.by_sentence.items():
            sentence, by_word = story.sentences[index], self._by_word[index]
            for event in events:
                self._place(event, index, story.heads[event.id], whens)
                for word in words_of(sentence, event):
                    by_word[word] = event

    def join(self, index: int, drafts: list[Draft]) -> None:
        """Fills in the `events` of a sentence's statements, which give them their own dates."""
        for draft in reversed(drafts):  # of several dates, the first stays on the event
            statement = draft.statement
            is_sure = statement.confidence >= DEFAULT_CONFIDENCE
            for word in (draft.word, *draft.also, *self._what_took_place(index, draft.word)):
                event = self._by_word[index].get(word) or self._add_missed(index, word)
                if event and event.id not in statement.events:
                    statement.events.append(event.id)
                    event.status, event.when = statement.status, statement.when if is_sure else None
        for draft in drafts:
            self._add_also_told(index, draft)

    def in_order(self) -> list[Event]:
        return sorted(self._events.values(), key=lambda event: event.start)

    def _place(self, event: Event, index: int, head: int, whens: Whens) -> None:
        word, event.when = self._dated.get((index, head)), None
        event.status = word.status if word else self._story.statuses(index).of(head)
        choice = word and word.choice
        if (
            choice
            and choice.confidence >= DEFAULT_CONFIDENCE
            and whens.is_meaningful(choice.anchor)
        ):
            event.when, _ = whens.of(choice, index)

    def _what_took_place(self, index: int, verb: int) -> list[int]:
        """The quake of "a quake struck", which is the same happening as its verb."""
        syntax = self._story.syntax(index)
        lemma, following = syntax.lemmas[verb], "".join(syntax.forms[verb + 1 : verb + 2])
        if lemma not in OF_A_HAPPENING and f"{lemma} {following}" not in OF_A_HAPPENING:
            return []
        return [word for word in syntax.below(verb, "nsubj") if word in self._by_word[index]]

    def _add_also_told(self, index: int, draft: Draft) -> None:
        """Adds the phrase's other events that have the same date and status."""
        told, by_word = draft.statement, self._by_word[index]
        for word in sorted(draft.phrase.intersection(by_word)):
            event = by_word[word]
            is_same_date = told.when and event.when and event.when.label == told.when.label
            if is_same_date and event.status is told.status and event.id not in told.events:
                told.events.append(event.id)

    def _add_missed(self, index: int, word: int) -> Event | None:
        document, dated = self._story.document, self._dated.get((index, word))
        # A user's own tagger or model knows better what they count as an event.
        if not dated or dated.chance < _NAMES_AN_EVENT or "tagger" in document.models:
            return None
        sentence = self._story.sentences[index]
        start, end = sentence.starts[word], sentence.ends[word]
        event = Event(next(self._new_ids), start, end, document.text[start:end])
        self._events[event.id] = self._by_word[index][word] = event
        self.by_sentence.setdefault(index, []).append(event)
        return event
