"""The timeline as a table, for spreadsheets and pandas."""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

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
_NO_REVIEW = EntryReview()
# Spreadsheets hold no earlier date, and disagree with each other until March 1900.
_SPREADSHEET_DAYS = range(datetime.date(1900, 3, 1).toordinal(), datetime.date.max.toordinal() + 1)


def rows(
    timeline: Timeline, entries: Iterable[Entry], *, mentions: bool = False
) -> Iterator[Sequence[object]]:
    """A row of `COLUMNS` for each entry or, with `mentions`, for each place that tells one."""
    in_order, documents = itemgetter(*COLUMNS), cache(partial(_Document.of, timeline))
    for entry in entries:
        if not mentions:
            shown = entry.mentions[0]
            yield in_order(_cells(entry, shown, entry, documents(shown.document), timeline))
            continue
        weightiest = max(entry.mentions, key=lambda mention: mention.statement.importance)
        for mention in entry.mentions:
            cells = _cells(entry, mention, mention, documents(mention.document), timeline)
            # An entry's importance stands once, on the mention that it comes from.
            if mention is not weightiest:
                cells["importance"] = mention.statement.importance
            yield in_order(cells)


class _Document(NamedTuple):
    """The cells that all of a document's mentions share."""

    file: str
    id: str
    date: datetime.date | str | None
    date_source: str | None

    @staticmethod
    def of(timeline: Timeline, number: int) -> "_Document":
        source, (date, date_source) = timeline.sources[number], timeline.dating(number)
        return _Document(
            source.file, source.document.id, _day(date and date.isoformat()), date_source
        )


def _cells(
    entry: Entry, mention: Mention, dated: Entry | Mention, document: _Document, timeline: Timeline
) -> dict[str, object]:
    """The open side of a bound is None."""
    statement, when = mention.statement, dated.when or When(dated.label)
    review, evidence = entry.review or _NO_REVIEW, mention.evidence
    if statement.when and statement.when.uses_document_date:
        evidence = [*evidence, "the document's date"]
    return {
        "section": str(entry.section),
        "when": dated.label,
        "start": _day(when.start),
        "end": _day(when.end),
        "what": statement.phrase,
        "status": str(statement.status),
        "relation": str(statement.relation),
        "confidence": round(statement.confidence, 3),
        "sentence": mention.sentence,
        "file": document.file,
        "page": timeline.page(mention),
        "document": document.id,
        "document_date": document.date,
        "date_source": document.date_source,
        "event": mention.event,
        "time": mention.time,
        "value": mention.value,
        "doubt": entry.doubt,
        "copies": len(entry.mentions),
        "also_in": _also_in(mention, entry, timeline) if len(entry.mentions) > 1 else None,
        "id": entry.id,
        "kind": str(entry.kind),
        "start_time": when.start_time,
        "end_time": when.end_time,
        "zone": when.zone,
        "day": when.end_day if when.day is None else when.day,
        "origin": when.origin,
        "basis": dated.when and str(when.basis),
        "evidence": "; ".join(evidence) or None,
        "importance": entry.importance,
        "who": "; ".join(entry.who) or None,
        "according_to": statement.according_to,
        "conflict": entry.conflict and " / ".join(timeline.conflict_sides(entry)),
        "sources": entry.sources,
        "review": review.verdict and review.verdict.value,
        "notes": " / ".join(review.notes) or None,
    }


def _also_in(mention: Mention, entry: Entry, timeline: Timeline) -> str | None:
    others = [each for each in entry.mentions[: _MOST_COPIES_NAMED + 1] if each is not mention]
    return "; ".join(map(timeline.place, others[:_MOST_COPIES_NAMED])) or None


@lru_cache(maxsize=4096)
def _day(iso: str | None) -> datetime.date | str | None:
    if iso and day_number(iso) in _SPREADSHEET_DAYS:
        return datetime.date.fromisoformat(iso)
    return iso
