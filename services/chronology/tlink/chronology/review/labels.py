"""Writes a review's decisions on the documents themselves: to hand them on, or to learn from."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from tlink.chronology.converting import Converter
from tlink.chronology.mentions import event_mentions, message_mention
from tlink.chronology.review.dates import is_same, when_of
from tlink.chronology.review.decisions import Action
from tlink.chronology.review.marking import Marked, Marker
from tlink.chronology.review.overlay import Reviewer
from tlink.document.model import Basis, DateSource, Document, Event, Span, Statement
from tlink.protocols.chronology import (
    Entry,
    EntryKind,
    Section,
    TimelineOptions,
    Verdict,
)


def corrected_documents(
    documents: Sequence[Document], decisions: str
) -> tuple[list[Document], list[str]]:
    """Annotated documents with their dates, statements and events as people have left them.

    `decisions` is the text of a review file. The warnings name those that could not be applied.
    """
    markers, warnings = _markers(documents, decisions)
    return [
        _corrected(markers[n]) if n in markers else d for n, d in enumerate(documents)
    ], warnings


def labelled_documents(
    documents: Sequence[Document], decisions: str
) -> tuple[list[Document], list[str]]:
    """Of annotated documents, those in which people checked an entry, with only what they checked.

    `statements` are the accepted, corrected and added ones. Their events have a `status` and, if
    they were dated, a `when` whose basis is `reviewed`; other events have neither. A rejected
    entry's events are gone. `judged` are the sentences in which every entry was checked.
    """
    markers, warnings = _markers(documents, decisions)
    checked = (m for _, m in sorted(markers.items()) if any(map(_was_read, m.marked.values())))
    return list(map(_labelled, checked)), warnings


def _markers(documents: Sequence[Document], decisions: str) -> tuple[dict[int, Marker], list[str]]:
    reviewer, entries = Reviewer(TimelineOptions(decisions=decisions)), []
    for number, document in enumerate(documents):
        reviewer.see(number, document)
        mentions = [*event_mentions(document, number), message_mention(document, number)]
        for place, mention in enumerate(filter(None, mentions)):
            mention.id = f"{number}-{place}"
            entries.append(Entry(mention.id, EntryKind.EVENT, Section.DATED, "", [mention]))
    return reviewer.outcome(entries).markers, reviewer.warnings


def _was_read(marked: Marked) -> bool:
    """Of an entry with several sources, people are sure to have read only the first."""
    return marked.verdict is not None and any(d.id in marked.first_in for d in marked.decisions)


def _corrected(marker: Marker) -> Document:
    document = marker.found.document
    events = {event.id: event for event in document.events}
    new_ids = (name for n in count(len(events) + 1) if (name := f"e{n}") not in events)
    statements, rejected = [], set()
    for statement, marked in _statements(marker):
        if marked and marked.verdict is Verdict.REJECTED:
            rejected.update(statement.events)
            continue
        if marked and not statement.events and marked.verdict and marked.is_made:
            start, end = statement.word.start, statement.word.end
            there = (e for e in document.events if start <= e.start and e.end <= end)
            event = next(there, None) or Event(next(new_ids), start, end, document.text[start:end])
            events[event.id], statement.events = event, [event.id]
        for told in statement.events if marked else ():
            events[told] = replace(events[told], status=statement.status, when=statement.when)
        statements.append(statement)
    rejected.difference_update(*(statement.events for statement in statements))
    return replace(
        document,
        date=marker.date or document.date,
        date_source=DateSource.REVIEW.value if marker.date else document.date_source,
        statements=sorted(statements, key=lambda statement: statement.word.start),
        events=sorted((e for e in events.values() if e.id not in rejected), key=lambda e: e.start),
        links=[link for link in document.links if link.event not in rejected],
        date_links=[link for link in document.date_links if link.event not in rejected],
        event_links=[k for k in document.event_links if rejected.isdisjoint((k.source, k.target))],
    )


def _statements(marker: Marker) -> Iterator[tuple[Statement, Marked | None]]:
    """Each statement of the document as it now stands, with its marks."""
    untouched = (each for each in marker.mentions if each.id not in marker.marked)
    yield from ((mention.statement, None) for mention in untouched if mention.sentence)
    converter = Converter(TimelineOptions(origins=marker.origins))
    for marked in (each for each in marker.marked.values() if each.mention.sentence):
        statement, vouched = replace(marked.statement), marked.accepted
        if vouched and vouched.shown and vouched.id in marked.first_in:
            done, shown = {decision.action for decision in marked.decisions}, vouched.shown
            if not marked.dated and not is_same(statement.when, shown.when):
                statement.when = when_of(shown.when)
            if done.isdisjoint((Action.STATUS, Action.ADD)):
                statement.status = shown.status
            statement.confidence, statement.doubt = 1.0, None
        statement.when = converter.convert(statement)
        yield statement, marked


def _labelled(marker: Marker) -> Document:
    read: defaultdict[Span, list[bool]] = defaultdict(list)
    vouched = set()
    for statement, marked in _statements(marker):
        read[statement.sentence].append(is_read := bool(marked and _was_read(marked)))
        if is_read:
            vouched.add((statement.word, statement.time))
    # An origin's date is a fact from outside the text, which no model could learn from it.
    marker.origins = {}
    document = _corrected(marker)
    statements = [each for each in document.statements if (each.word, each.time) in vouched]
    for statement in statements:
        if statement.when:
            statement.when = replace(statement.when, basis=Basis.REVIEWED, confidence=1.0)
    tellers = {event: statement for statement in reversed(statements) for event in statement.events}
    events = [
        replace(event, status=tellers[event.id].status, when=tellers[event.id].when)
        if event.id in tellers
        else replace(event, status=None, when=None)
        for event in document.events
    ]
    judged = sorted(
        (span for span, all_read in read.items() if all(all_read)), key=lambda s: s.start
    )
    return replace(
        document,
        statements=statements,
        events=events,
        events_given=True,
        judged=judged,
        links=[],
        date_links=[],
        event_links=[],
    )
