"""What the page is told of documents and entries. `model.js` reads it.

Offsets count code points. A moment is a minute, counted from day 0 as `date.toordinal` counts days,
or from a story's origin.
"""

import datetime
import re
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from tlink.chronology.ordering import seconds_of
from tlink.document.model import Basis, Status, When
from tlink.document.ranges import day_number
from tlink.protocols.chronology import Entry, EntryReview, Mention, Section
from tlink.views.exports.handout import short_names
from tlink.views.merged import Timeline

_DAY = 1440
# The page wraps lines itself. Spaces take the place of a wrapped line's end, so offsets hold.
_WRAP = re.compile(r"\r?\n(?:(?<=[^\n]{55}\n)(?=[\w\"“(])|(?<=[^\n]{40}\n)\s*(?=[a-z]))")


class PageDocument(Struct, rename="camel"):
    """A document."""

    name: str
    text: str
    date: datetime.date | None
    date_source: str | None


class PageMention(NamedTuple):
    """A mention. `offsets` are the start and end of its sentence, its word and its evidence.

    `label` is its date in words, where that is not its entry's.
    """

    document: int
    page: int | None
    offsets: list[int]
    id: str
    label: str


class PageRow(Struct, omit_defaults=True, rename="camel", gc=False):
    """An entry. `span` is its first and last minute; a bound has those of the edge that it sets.

    `rank` is its place in the order of time. `conflict` has each side's words and mentions.
    """

    id: str
    rank: float
    label: str
    phrase: str
    places: list[PageMention]
    confidence: int
    section: Section = Section.DATED
    span: tuple[int, int] | None = None
    is_bound: bool = False
    origin: str | None = None
    zone: str | None = None
    basis: Basis | None = None
    uses_document_date: bool = False
    status: Status = Status.FACT
    status_of: str | None = None
    doubt: str | None = None
    who: list[str] = []
    according_to: str | None = None
    key: bool = False
    conflict: list[tuple[str, list[str]]] = []
    review: EntryReview | None = None
    urgency: float = 0.0


def page_documents(timeline: Timeline) -> Iterator[PageDocument]:
    """Each document, named without the folders that would tell where it was kept."""
    names = short_names(source.file for source in timeline.sources)
    for number, source in enumerate(timeline.sources):
        name = names[source.file] + source.name.removeprefix(source.file)
        text = _WRAP.sub(lambda wrap: " " * len(wrap[0]), source.document.text)
        yield PageDocument(name, text, *timeline.dating(number))


def page_row(entry: Entry, timeline: Timeline, rank: float) -> PageRow:
    """What the page shows of an entry."""
    statement = entry.statement
    shown = PageRow(
        entry.id,
        rank,
        entry.label,
        statement.phrase,
        [_place(mention, entry, timeline) for mention in entry.mentions],
        round(100 * (entry.when or statement).confidence),
        entry.section,
        status=statement.status,
        status_of=entry.mentions[0].event if entry.caveat and statement.is_subordinate else None,
        doubt=entry.doubt,
        who=entry.who,
        according_to=entry.according_to,
        key=entry.key,
        conflict=[(s.label, s.mentions) for s in entry.conflict.sides] if entry.conflict else [],
        review=entry.review,
    )
    if when := entry.when:
        is_in_calendar = bool(when.start or when.end)
        shown.span, shown.is_bound = _span(when), bool(when.start) != bool(when.end)
        shown.origin, shown.zone = None if is_in_calendar else when.origin, when.zone
        shown.basis, shown.uses_document_date = when.basis, when.uses_document_date
    return shown


def _span(when: When) -> tuple[int, int] | None:
    days = [day_number(day) for day in (when.start, when.end) if day]
    days = days or [day for day in (when.day, when.end_day) if day is not None]
    if not days:
        return None
    opening = when.start_time if when.start or not when.end else when.end_time
    closing = when.end_time if when.end or not when.start else when.start_time
    first, last = (
        min(seconds_of(c) // 60, _DAY - 1) for c in (opening or "00:00", closing or "24:00")
    )
    return days[0] * _DAY + first, days[-1] * _DAY + last


def _place(mention: Mention, entry: Entry, timeline: Timeline) -> PageMention:
    statement = mention.statement
    spans = statement.sentence, statement.word, *(statement.when.evidence if statement.when else ())
    offsets = [offset for span in spans for offset in (span.start, span.end)]
    label = "" if mention.label == entry.label else mention.label
    return PageMention(mention.document, timeline.page(mention), offsets, mention.id, label)
