"""The pipeline's last stage: each event's status and place in time, and the statements."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import count, groupby

from tlink.chronology.agreement import agreeing_links, agreeing_times
from tlink.chronology.dating.dater import DatedWord, date_words
from tlink.chronology.dating.network import Network
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.when import Whens
from tlink.chronology.drafts import Draft
from tlink.chronology.statements import SentenceTeller
from tlink.chronology.who.telling import People
from tlink.document.model import ROOT, Document, Event
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence, words_of
from tlink.protocols.chronology import DEFAULT_CONFIDENCE
from tlink.runtime.errors import PreconditionError

_NAMES_AN_EVENT = 0.5
"""A statement's word with this chance becomes an event, where the parser's tagger missed it."""


@cache
def bundled_network() -> Network:
    return Network()


def place_events(document: Document) -> Document:
    """The classified document with `events[].status`, `events[].when` and `statements`.

    It gains the events that the parser missed. Its links and its times' values are made to agree
    with the dates that were chosen.
    """
    network = bundled_network()
    placed = replace(document, models=document.models | {"chronology": network.name})
    if not document.sentences:
        return placed
    if any(ROOT not in sentence.story for sentence in document.sentences):
        raise PreconditionError("events are dated from a parse with all its trees and vectors")

    story = Story(document)
    anchors, dated = date_words(story, network)
    whens, people = Whens(story, anchors), People(story)
    words = {index: list(some) for index, some in groupby(dated, lambda word: word.sentence)}
    events = by_sentence(story.sentences, document.events)
    taken = {event.id for event in document.events}
    new_ids = (name for n in count(len(taken) + 1) if (name := f"e{n}") not in taken)
    done: dict[str, Event] = {}
    placed.statements = []
    for index in sorted({*words, *events, *anchors.by_sentence}):
        own = words.get(index, [])
        teller = SentenceTeller(story, whens, index, anchors.by_sentence.get(index, []))
        drafts = teller.tell(own)
        placed.statements += [draft.statement for draft in drafts]
        told = _placed_events(story, whens, index, events.get(index, []), own, drafts, new_ids)
        people.add_to(index, drafts, told)
        done |= {event.id: event for event in told}
    every = ({event.id: event for event in document.events} | done).values()
    placed.events = sorted(every, key=lambda event: event.start)
    placed.times = agreeing_times(document.times, anchors)
    placed.links = agreeing_links(placed)
    return placed


def _placed_events(
    story: Story,
    whens: Whens,
    index: int,
    events: list[Event],
    words: list[DatedWord],
    drafts: list[Draft],
    new_ids: Iterator[str],
) -> list[Event]:
    """A sentence's events with their statuses and dates. Fills in each statement's `events`."""
    sentence, dated = story.sentences[index], {word.word: word for word in words}
    by_word: dict[int, Event] = {}
    placed = []
    for event in events:
        head = head_word(sentence, event)
        word, when = dated.get(head), None
        if (
            word
            and word.choice.confidence >= DEFAULT_CONFIDENCE
            and whens.is_meaningful(word.choice)
        ):
            when, _ = whens.of(word.choice, index)
        status = word.status if word else story.statuses(index).of(head)
        placed.append(replace(event, status=status, when=when))
        by_word |= dict.fromkeys(words_of(sentence, event), placed[-1])

    for draft in reversed(drafts):  # of several dates, the first stays on the event
        statement = draft.statement
        for place in (draft.word, *draft.also):
            if place not in by_word and place in dated and dated[place].chance >= _NAMES_AN_EVENT:
                span = sentence.starts[place], sentence.ends[place]
                by_word[place] = Event(next(new_ids), *span, story.document.text[slice(*span)])
                placed.append(by_word[place])
            if (told := by_word.get(place)) and told.id not in statement.events:
                statement.events.append(told.id)
                is_sure = statement.confidence >= DEFAULT_CONFIDENCE
                told.status, told.when = statement.status, statement.when if is_sure else None
    return placed
