"""The question of when an event happened."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tlink.active.campaigns.passages import Passage, with_events
from tlink.document.model import Basis, Document, Event, When
from tlink.document.ranges import date_range, iso_day
from tlink.document.spans import by_sentence
from tlink.protocols.tasks import MAX_ITEM_CHARACTERS, UNKNOWN, Item, Span

_CONTEXT_CHARACTERS = 900
_MOST_OPTIONS = 7  # with "does not say" and "bad sentence", each has a key


class Dates:
    """A `Question`, on each event that a timeline would tell, with the sentences before it."""

    def ask(self, annotated: Document) -> Iterator[Passage]:
        told = {statement.events[0] for statement in annotated.statements if statement.events}
        starts = [sentence.start for sentence in annotated.sentences]
        for index, events in by_sentence(annotated.sentences, annotated.events).items():
            first = starts[bisect_left(starts, starts[index] - _CONTEXT_CHARACTERS)]
            for event in (each for each in events if each.id in told):
                start, end = min(first, event.start), max(annotated.sentences[index].end, event.end)
                if end - start <= MAX_ITEM_CHARACTERS:
                    item = Item(
                        f"dates:{event.start}:{annotated.id}",
                        annotated.text[start:end],
                        annotated.date,
                        Span(event.start - start, event.end - start),
                        options=_options(annotated, event, end),
                    )
                    yield Passage(item, start)

    def stored(self, annotated: Document) -> Document:
        return with_events(annotated)

    def guess(self, annotated: Document, asked: Sequence[Passage]) -> Iterator[tuple[str, float]]:
        whens = {(event.start, event.end): event.when for event in annotated.events}
        for passage in asked:
            when = whens[passage.place_of(passage.item.event)]
            yield (_period(when.start, when.end), 1 - when.confidence) if when else (UNKNOWN, 0.5)

    def label(self, stored: Document, answers: Sequence[tuple[Passage, str]]) -> Document:
        whens = {passage.place_of(passage.item.event): _when(answer) for passage, answer in answers}
        events = [replace(each, when=whens.get((each.start, each.end))) for each in stored.events]
        return replace(stored, events=events)


def _options(document: Document, event: Event, end: int) -> tuple[str, ...]:
    """tlink's own answer, the date of writing and the nearest dates, in calendar order."""
    periods = [_period(event.when.start, event.when.end) if event.when else UNKNOWN]
    periods += [document.date.isoformat()] if document.date else []
    for time in reversed(document.times):
        if time.start < end and (days := date_range(time.value)):
            periods.append(_period(iso_day(days.first), iso_day(days.last)))
    return tuple(
        sorted([each for each in dict.fromkeys(periods) if each != UNKNOWN][:_MOST_OPTIONS])
    )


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
