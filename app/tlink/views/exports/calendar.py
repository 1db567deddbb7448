"""Deadlines and plans as an iCalendar file (RFC 5545)."""

import datetime

from icalendar import Calendar, Event
from icalendar.prop import vInline

from tlink.chronology.ordering import local_time
from tlink.document.model import When
from tlink.english.zones import read_zone
from tlink.formats.outputs import MARK
from tlink.protocols.chronology import Section
from tlink.runtime.errors import InputError
from tlink.views.exports.handout import Handout, HandoutRow, is_in_calendar

_DAY = datetime.timedelta(days=1)
_LONGEST_SPAN = datetime.timedelta(days=14)  # "in 2025" would otherwise fill a year's days


def render(handout: Handout) -> bytes:
    """Writes an event for each plan or deadline. Its UID is the entry's id, so imports update."""
    calendar = Calendar()
    calendar.add("version", "2.0")
    calendar.add("prodid", "-//tlink//Chronology//EN")
    calendar["x-generator"] = vInline(MARK)  # as text, its comma would be escaped
    if handout.cautions:
        calendar.add("description", "\n".join(handout.cautions))
    now = datetime.datetime.now(datetime.UTC)
    for row in handout.rows:
        if (when := row.entry.when) and is_in_calendar(row.entry):
            calendar.add_component(_event(row, when, now))
    if not calendar.subcomponents:  # the format allows no empty calendar
        raise InputError("there is no calendar to write: no entry is a dated plan or deadline")
    content: bytes = calendar.to_ical()
    return content


def _event(row: HandoutRow, when: When, now: datetime.datetime) -> Event:
    start, end, is_exact = _placed(when)
    is_doubtful = row.entry.section is Section.DOUBTFUL
    summary = row.fact if is_exact else f"{row.fact} ({row.date})"
    event = Event()
    event.add("uid", f"{row.entry.id}@tlink")
    event.add("dtstamp", now)
    event.add("dtstart", start)
    if end:
        event.add("dtend", end)
    event.add("summary", f"Doubtful: {summary}" if is_doubtful else summary)
    event.add("description", "\n".join([f"Date: {row.date}", *row.details]))
    event.add("categories", ["Plan" if when.start else "Deadline"])
    event.add("transp", "TRANSPARENT")  # it does not show its reader as busy
    if is_doubtful:
        event.add("status", "TENTATIVE")
    return event


def _placed(when: When) -> tuple[datetime.date, datetime.date | None, bool]:
    """The start, the end (excluded), and whether they say all that the date does.

    A bound lies at its one edge, and a long period on its first day.
    """
    edges = [(when.start, when.start_time), (when.end, when.end_time)]
    known = [(day, clock) for day, clock in edges if day]
    (first_day, first_clock), (last_day, last_clock) = known[0], known[-1]
    first, last = map(datetime.date.fromisoformat, (first_day, last_day))
    is_closed, is_short = len(known) == len(edges), last - first < _LONGEST_SPAN
    zone = read_zone(when.zone) if when.zone else None
    if first_clock and is_short and (last_clock or first == last):
        start = _moment(first_day, first_clock, zone)
        end = _moment(last_day, last_clock or first_clock, zone)
        return start, end if end > start else None, is_closed and bool(zone or not when.zone)
    is_whole_days = not (first_clock or last_clock or when.part_of_day)
    return first, (last if is_short else first) + _DAY, is_closed and is_short and is_whole_days


def _moment(day: str, clock: str, zone: datetime.tzinfo | None) -> datetime.datetime:
    """In UTC or, with no zone, as a time that every calendar shows as it is written."""
    moment = local_time(day, clock)
    return moment.replace(tzinfo=zone).astimezone(datetime.UTC) if zone else moment
