"""The timeline as a table, for spreadsheets and pandas."""

import datetime
from collections.abc import Iterator

from tlink.document.ranges import iso_day
from tlink.timeline.merged import Timeline

COLUMNS = {
    "section": 10,
    "when": 26,
    "start": 12,
    "end": 12,
    "what": 70,
    "status": 12,
    "relation": 14,
    "confidence": 12,
    "sentence": 80,
    "file": 30,
    "page": 7,
    "document": 30,
    "document_date": 15,
    "date_source": 13,
    "event": 14,
    "time": 16,
    "value": 14,
    "doubt": 16,
    "copies": 8,
    "also_in": 30,
}
"""Each column, with its width in a spreadsheet."""

_MOST_COPIES_NAMED = 100
# Spreadsheets hold no earlier date, and disagree with each other until March 1900.
_SPREADSHEET_DAYS = range(datetime.date(1900, 3, 1).toordinal(), datetime.date.max.toordinal() + 1)


def rows(timeline: Timeline) -> Iterator[list[object]]:
    """A row of `COLUMNS` for each entry. The open side of a bound is None."""
    for first, *others in timeline.groups():
        entry, source = first.entry, first.source
        yield [
            entry.section.value,
            entry.when,
            _day(entry.earliest),
            _day(entry.latest),
            entry.phrase,
            entry.status.value,
            entry.relation.value,
            round(entry.confidence, 3),
            first.sentence,
            source.file,
            first.page,
            source.document.id,
            _day(source.document.date.toordinal() if source.document.date else None),
            source.date_source and source.date_source.value,
            entry.event.text,
            " ".join(entry.time.text.split()),
            entry.time.value,
            entry.doubt,
            1 + len(others),
            "; ".join(other.place for other in others[:_MOST_COPIES_NAMED]) or None,
        ]


def _day(day: int | None) -> datetime.date | str | None:
    if day is None:
        return None
    return datetime.date.fromordinal(day) if day in _SPREADSHEET_DAYS else iso_day(day)
