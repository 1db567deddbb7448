"""Dates the statements of a document that had no date, once a person has given it one."""

import datetime
import re

from tlink.chronology.dating.period import DAY, Period, period_of
from tlink.chronology.dating.readings import Form, readings_from
from tlink.chronology.review.dates import Dates
from tlink.document.model import Basis, Document, Relation, Span, Statement, Status, Time, When
from tlink.document.ranges import iso_day

_FROM_TODAY = re.compile(r"(?i)\b(?:yesterday|today|tonight|tomorrow|ago)\b|^(?:last|next|this)\b")


def from_document_date(
    document: Document, statement: Statement, date: datetime.date
) -> When | None:
    """The date of "yesterday" or "on Monday", and of what is counted from the first."""
    old = statement.when
    if old and (old.start or old.end):
        return None
    if (time := _own_time(document, statement)) and (period := _read(time, statement, date)):
        when = _bounded(period, statement.relation).as_when()
        when.basis, when.evidence = Basis.COMPLETED, [Span(time.start, time.end)]
    elif old and old.day is not None and _counts_from_today(document, old):
        days = (old.day, old.day if old.end_day is None else old.end_day)
        start, end = (iso_day(date.toordinal() + day) for day in days)
        when = Dates(start, end).as_when()
        when.basis, when.evidence = old.basis, old.evidence
    else:
        return None
    when.confidence, when.uses_document_date = statement.confidence, True
    return when


def _own_time(document: Document, statement: Statement) -> Time | None:
    """The time that dates the statement, or else the only one in its sentence."""
    sentence = statement.sentence
    near = [time for time in document.times if sentence.start <= time.start < sentence.end]
    times = [time for time in near if time.id == statement.time] or near
    return times[0] if len(times) == 1 and times[0].type in ("DATE", "TIME") else None


def _counts_from_today(document: Document, when: When) -> bool:
    return any(_FROM_TODAY.search(document.text[s.start : s.end]) for s in when.evidence[-1:])


def _read(time: Time, statement: Statement, date: datetime.date) -> Period | None:
    """A plan lies ahead of the document, and all else behind it."""
    today = period_of(date.isoformat())
    assert today is not None
    readings = dict(readings_from(time, today))
    if time.offset:
        return readings.get(Form.COUNTED) if _FROM_TODAY.search(time.text) else None
    same = readings.get(Form.COMPLETED)
    if statement.status is Status.PLANNED:
        return same if same and same.last >= today.first else readings.get(Form.COMPLETED_LATER)
    return same if same and same.first <= today.last else readings.get(Form.COMPLETED_EARLIER)


def _bounded(period: Period, relation: Relation) -> Dates:
    first, last, clock = period.first // DAY, period.last // DAY, period.clock
    if relation in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP):
        end = first - (not clock) if relation is Relation.BEFORE else last
        return Dates(end=iso_day(end), end_time=clock)
    if relation in (Relation.AFTER, Relation.OVERLAP_OR_AFTER):
        start = last + (not clock) if relation is Relation.AFTER else first
        return Dates(iso_day(start), start_time=clock)
    return Dates(iso_day(first), iso_day(last), clock, clock)
