"""The question of when an event happened."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from tlink.active.campaigns.passages import Guess, Passage, with_events
from tlink.document.model import Basis, Document, Event, Time, When
from tlink.document.ranges import date_range, iso_day
from tlink.document.spans import by_sentence
from tlink.protocols.items import MAX_ITEM_CHARACTERS, UNKNOWN, Item, ItemSpan

_CONTEXT_CHARACTERS = 400
_MOST_EXTRACTS = 3
_MOST_OPTIONS = 7  # with "does not say" and "bad sentence", each has a key
_START = attrgetter("start")


class DateQuestions:
    """The `Questions` on each event that a timeline would tell and that a calendar could date."""

    def ask(self, annotated: Document) -> Iterator[Passage]:
        told = {statement.events[0] for statement in annotated.statements if statement.events}
        dated = {
            index: periods
            for index, times in by_sentence(annotated.sentences, annotated.times).items()
            if (periods := [each for each in map(_period_of, times) if each != UNKNOWN])
        }
        for index, events in by_sentence(annotated.sentences, annotated.events).items():
            for event in events:
                is_counted = event.when and event.when.origin  # such as "day 3 from admission"
                if event.id in told and not is_counted:
                    yield from _passage(annotated, event, index, dated)

    def stored(self, annotated: Document) -> Document:
        return with_events(annotated)

    def guess(self, annotated: Document, asked: Sequence[Passage]) -> Iterator[Guess]:
        whens = {(event.start, event.end): event.when for event in annotated.events}
        for passage in asked:
            when = whens[passage.place_of(passage.item.event)]
            if when:
                yield Guess(_period(when.start, when.end), 1 - when.confidence)
            else:
                yield Guess(UNKNOWN, 0.5)

    def label(self, stored: Document, answers: Sequence[tuple[Passage, str]]) -> Document:
        whens = {passage.place_of(passage.item.event): _when(answer) for passage, answer in answers}
        events = [replace(each, when=whens.get((each.start, each.end))) for each in stored.events]
        return replace(stored, events=events)


def _passage(
    document: Document, event: Event, index: int, dated: dict[int, list[str]]
) -> Iterator[Passage]:
    """The event's sentence and a few before it, led by the earlier ones that its date may rest on.

    Without those, an annotator would answer that the text does not say. `dated` has the periods
    that each sentence names.
    """
    sentences, when = document.sentences, event.when
    first = bisect_left(sentences, sentences[index].start - _CONTEXT_CHARACTERS, key=_START)
    evidence = when.evidence if when else []
    relied_on = {bisect_right(sentences, span.start, key=_START) - 1 for span in evidence}
    nearest = [number for number in dated if number < first][-_MOST_EXTRACTS:]
    extracts = sorted(number for number in {*relied_on, *nearest} if 0 <= number < first)
    lead = "".join(f"{document.text[sentences[n].start : sentences[n].end]} … " for n in extracts)
    start, end = min(sentences[first].start, event.start), max(sentences[index].end, event.end)
    text, offset = lead + document.text[start:end], start - len(lead)

    periods = [_period(when.start, when.end) if when else UNKNOWN]
    periods += [document.date.isoformat()] if document.date else []
    periods += [
        p for n in reversed([*extracts, *range(first, index + 1)]) for p in dated.get(n, ())
    ]
    options = [each for each in dict.fromkeys(periods) if each != UNKNOWN][:_MOST_OPTIONS]
    if options and len(text) <= MAX_ITEM_CHARACTERS:
        name, span = (
            f"dates:{event.start}:{document.id}",
            ItemSpan(event.start - offset, event.end - offset),
        )
        item = Item(name, text, document.date, span, options=tuple(sorted(options)))
        yield Passage(item, offset, len(lead))


def _period_of(time: Time) -> str:
    days = date_range(time.value)
    return _period(iso_day(days.first), iso_day(days.last)) if days else UNKNOWN


def _period(start: str | None, end: str | None) -> str:
    """The day, month or year that holds both days."""
    if start and end and re.match(r"[1-9]\d{3}-", start):
        for length in (len("YYYY-MM-DD"), len("YYYY-MM"), len("YYYY")):
            if start[:length] == end[:length]:
                return start[:length]
    return UNKNOWN


def _when(answer: str) -> When:
    if days := date_range(answer):
        return When(days.label, iso_day(days.first), iso_day(days.last), basis=Basis.REVIEWED)
    return When("not said", basis=Basis.REVIEWED)
