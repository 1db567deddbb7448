"""A document with fewer of its events and times, or with none."""

from dataclasses import replace

from tlink.document.model import Document, Event, Time


def unmarked(document: Document) -> Document:
    """As the parser would meet it in use. Its mentions would steer the splitting into words."""
    return replace(with_mentions(document, [], []), events_given=False, times_given=False)


def raw_text(document: Document) -> Document:
    """The document as it was read from its file, before anyone or anything annotated it."""
    return Document(
        *(document.id, document.text, document.date),
        date_source=document.date_source,
        date_order=document.date_order,
        fiscal_start=document.fiscal_start,
        blocks=document.blocks,
        message=document.message,
    )


def with_mentions(document: Document, events: list[Event], times: list[Time]) -> Document:
    """The document with these events and times, less the links and statements that name others."""
    event_ids, time_ids = {event.id for event in events}, {time.id for time in times}
    return replace(
        document,
        events=events,
        times=times,
        links=[k for k in document.links if k.event in event_ids and k.time in time_ids],
        date_links=[k for k in document.date_links if k.event in event_ids],
        event_links=[k for k in document.event_links if {k.source, k.target} <= event_ids],
        statements=[
            each
            for each in document.statements
            if event_ids.issuperset(each.events) and (not each.time or each.time in time_ids)
        ],
    )
