"""The timeline as a table, for spreadsheets and pandas."""

import datetime
from collections.abc import Iterable, Iterator

from tlink.document.model import When
from tlink.document.ranges import day_number
from tlink.protocols.chronology import Entry, EntryReview, Mention
from tlink.views.merged import Timeline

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
    "id": 16,
    "kind": 9,
    "start_time": 11,
    "end_time": 11,
    "zone": 8,
    "day": 7,
    "origin": 16,
    "basis": 11,
    "evidence": 30,
    "importance": 12,
    "who": 24,
    "according_to": 24,
    "conflict": 40,
    "sources": 8,
    "review": 10,
    "notes": 40,
}
"""Each column, with its width in a spreadsheet."""

_MOST_COPIES_NAMED = 100
# Spreadsheets hold no earlier date, and disagree with each other until March 1900.
_SPREADSHEET_DAYS = range(datetime.date(1900, 3, 1).toordinal(), datetime.date.max.toordinal() + 1)


def rows(
    timeline: Timeline, entries: Iterable[Entry], *, mentions: bool = False
) -> Iterator[list[object]]:
    """A row of `COLUMNS` for each entry or, with `mentions`, for each place that tells one."""
    for entry in entries:
        weightiest = max(entry.mentions, key=lambda mention: mention.statement.importance)
        for mention in entry.mentions if mentions else entry.mentions[:1]:
            cells = _entry_cells(entry, timeline) | _mention_cells(mention, entry, timeline)
            # An entry's importance stands once, on the mention that it comes from.
            is_own = mentions and mention is not weightiest
            cells["importance"] = mention.statement.importance if is_own else entry.importance
            cells |= _when_cells(mention if mentions else entry)
            yield [cells.get(column) for column in COLUMNS]


def _entry_cells(entry: Entry, timeline: Timeline) -> dict[str, object]:
    review = entry.review or EntryReview()
    return {
        "id": entry.id,
        "kind": entry.kind.value,
        "section": entry.section.value,
        "doubt": entry.doubt,
        "copies": len(entry.mentions),
        "conflict": " / ".join(timeline.conflict_sides(entry)) or None,
        "sources": entry.sources,
        "review": review.verdict.value if review.verdict else None,
        "notes": " / ".join(review.notes) or None,
        "who": "; ".join(entry.who) or None,
    }


def _when_cells(dated: Entry | Mention) -> dict[str, object]:
    """The open side of a bound is None."""
    when = dated.when or When(dated.label)
    return {
        "when": dated.label,
        "start": _day(when.start),
        "end": _day(when.end),
        "start_time": when.start_time,
        "end_time": when.end_time,
        "zone": when.zone,
        "day": when.end_day if when.day is None else when.day,
        "origin": when.origin,
        "basis": dated.when and when.basis.value,
    }


def _mention_cells(mention: Mention, entry: Entry, timeline: Timeline) -> dict[str, object]:
    statement, source = mention.statement, timeline.sources[mention.document]
    document = source.document
    date, date_source = timeline.dating(mention.document)
    others = [each for each in entry.mentions[: _MOST_COPIES_NAMED + 1] if each is not mention]
    evidence = mention.evidence
    if statement.when and statement.when.uses_document_date:
        evidence = [*evidence, "the document's date"]
    return {
        "what": statement.phrase,
        "status": statement.status.value,
        "relation": statement.relation.value,
        "confidence": round(statement.confidence, 3),
        "sentence": mention.sentence,
        "file": source.file,
        "page": timeline.page(mention),
        "document": document.id,
        "document_date": _day(date.isoformat() if date else None),
        "date_source": date_source,
        "event": mention.event,
        "time": mention.time,
        "value": mention.value,
        "also_in": "; ".join(map(timeline.place, others[:_MOST_COPIES_NAMED])) or None,
        "evidence": "; ".join(evidence) or None,
        "according_to": statement.according_to,
    }


def _day(iso: str | None) -> datetime.date | str | None:
    if iso and day_number(iso) in _SPREADSHEET_DAYS:
        return datetime.date.fromisoformat(iso)
    return iso
