"""The pipeline's last stage: each event's status and place in time, and the statements."""

from dataclasses import replace

from tlink.chronology.entries import entries_of
from tlink.chronology.placement import LOW_CONFIDENCE, PRESENT, Entry
from tlink.chronology.status import Statuses
from tlink.document.model import Basis, Document, Link, Span, Statement, Status, When
from tlink.document.pairs import head_word
from tlink.document.ranges import iso_day
from tlink.document.spans import by_sentence
from tlink.document.values import read_value
from tlink.english.syntax import Syntax

MODEL = "rules@1"
"""Names this stage in `Document.models`. A new name makes caches start afresh."""


def place_events(document: Document) -> Document:
    """The classified document with `events[].status`, `events[].when` and `statements`.

    Where the sentence's words correct a link, `links` is corrected too, so that the two agree.
    """
    corrected: dict[tuple[str, str], Link] = {}
    entries = entries_of(document, corrected)
    statements = list(map(_statement, entries))
    statuses = _statuses(document)
    whens: dict[str, When | None] = {}
    for statement in statements:
        for event in statement.events:
            statuses[event] = statement.status
            if statement.when and not statement.doubt:
                whens.setdefault(event, statement.when)
    return replace(
        document,
        events=[
            replace(event, status=statuses.get(event.id, Status.FACT), when=whens.get(event.id))
            for event in document.events
        ],
        links=[corrected.get((link.event, link.time), link) for link in document.links],
        statements=statements,
        models=document.models | {"chronology": MODEL},
    )


def _statuses(document: Document) -> dict[str, Status]:
    """The status that its own sentence gives each event, by the event's id."""
    found: dict[str, Status] = {}
    for index, events in by_sentence(document.sentences, document.events).items():
        sentence = document.sentences[index]
        statuses = Statuses(Syntax(sentence))
        found |= {event.id: statuses.of(head_word(sentence, event)) for event in events}
    return found


def _statement(entry: Entry) -> Statement:
    return Statement(
        phrase=entry.phrase,
        word=Span(entry.event.start, entry.event.end),
        sentence=Span(*entry.sentence),
        status=entry.status,
        when=_when(entry),
        confidence=entry.confidence,
        events=[event.id for event in (entry.event, *entry.also) if event.id],
        time=entry.time.id,
        relation=entry.relation,
        # The collection's stage applies the user's own least confidence.
        doubt=None if entry.doubt == LOW_CONFIDENCE else entry.doubt,
        is_subordinate=entry.is_subordinate,
    )


def _when(entry: Entry) -> When | None:
    if entry.days is None:
        return None
    time, first, last = entry.time, entry.earliest, entry.latest
    value = read_value(time.value if entry.days.clock else None)
    is_stated = time.value != PRESENT and (time.value or "")[:4].rstrip("X") in time.text
    return When(
        label=entry.when,
        start=None if first is None else iso_day(first),
        end=None if last is None else iso_day(last),
        start_time=None if first is None else value.clock,
        end_time=None if last is None else value.clock,
        part_of_day=value.part_of_day,
        zone=time.zone if value.clock else None,
        basis=Basis.STATED if is_stated else Basis.COMPLETED,
        confidence=entry.confidence,
        evidence=[Span(time.start, time.end)],
    )
