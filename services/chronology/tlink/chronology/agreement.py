"""Makes a document's times and links agree with the dates that were chosen for its events."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from tlink.chronology.dating.anchor import PRESENT
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import DATE_ROW
from tlink.document.model import DOCUMENT_DATE, Document, Link, Relation, Time, When
from tlink.document.pairs import pairs_of
from tlink.document.ranges import date_range, day_number

_NO_DATE = "XXXX-XX-XX"
_MEANING_EARLIER = (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP)
_MEANING_LATER = (Relation.AFTER, Relation.OVERLAP_OR_AFTER)


def agreeing_times(times: list[Time], anchors: Anchors) -> list[Time]:
    """The times, with a new value for each date that was read otherwise than the parser read it."""
    reread: dict[str, Time] = {}
    for anchor in anchors.in_order:
        time = anchor.mention.time if anchor.mention else None
        is_point = Form.AS_PARSED < anchor.form < Form.LASTING_FROM
        if time and is_point and time.type in ("DATE", "TIME") and time.value != PRESENT:
            reference = anchor.reference
            source = reference.mention.time.id if reference and reference.mention else None
            source = DOCUMENT_DATE if reference and reference.row == DATE_ROW else source
            reread[time.id] = replace(time, value=anchor.period.value or _NO_DATE, anchor=source)
    return [reread.get(time.id, time) for time in times]


def agreeing_links(document: Document) -> list[Link]:
    """The links, with each that contradicts its event's date corrected.

    An event that its sentence's time dates has that statement's relation to it.
    """
    whens = {event.id: event.when for event in document.events}
    values = {time.id: time.value for time in document.times}
    stated = {
        (event, statement.time): statement.relation
        for statement in document.statements
        for event in statement.events
        if statement.time and (whens[event] or statement.when is None)
    }
    links = []
    for link in document.links:
        when, relation = whens.get(link.event), stated.get((link.event, link.time))
        if when and relation is None:
            relation = _implied(when, values[link.time], link.relation)
        if relation and relation is not link.relation:
            confidence = when.confidence if when else link.confidence
            link = replace(link, relation=relation, confidence=confidence)
        links.append(link)
    return links + list(_missing_links(document, stated))


def _missing_links(document: Document, stated: dict[tuple[str, str], Relation]) -> Iterator[Link]:
    """The links of the events that were found after the classifier had run."""
    missing = stated.keys() - {(link.event, link.time) for link in document.links}
    wanted = {time for _, time in missing}
    for pair in pairs_of(replace(document, times=[t for t in document.times if t.id in wanted])):
        if pair.ids in missing and pair.event.when:
            yield Link(*pair.ids, stated[pair.ids], pair.event.when.confidence, pair.level)


def _implied(when: When, value: str | None, predicted: Relation) -> Relation | None:
    """The relation of a period to a time, where the predicted one cannot hold."""
    days = date_range(value)
    is_silent = predicted in (Relation.VAGUE, Relation.NOT_RELATED)
    if days is None or is_silent or not (when.start or when.end):
        return None
    first = day_number(when.start) if when.start else -inf
    last = day_number(when.end) if when.end else inf
    if last < days.first:
        return None if predicted in _MEANING_EARLIER else Relation.BEFORE
    if first > days.last:
        return None if predicted in _MEANING_LATER else Relation.AFTER
    is_within = days.first <= first and last <= days.last and not days.clock
    return (
        Relation.OVERLAP if is_within and predicted in (Relation.BEFORE, Relation.AFTER) else None
    )
