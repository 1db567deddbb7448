"""A review as its page sees it: the unreviewed rows once, and then what people have changed."""

import threading
from bisect import bisect_right
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tlink.chronology.ordering import in_order, sort_key
from tlink.chronology.review.asking import Urgency, suspicions_after
from tlink.chronology.review.decisions import Action, Decision, undoings
from tlink.chronology.review.overlay import describe_loss
from tlink.chronology.review.session import Request, Session
from tlink.protocols.chronology import Entry
from tlink.runtime.errors import NotFoundError
from tlink.views.exports import EXPORTS, export, omissions
from tlink.views.merged import Timeline
from tlink.views.page.data import PageRow, page_documents, page_row
from tlink.views.page.render import fill_page, notices, render_page

PAGES = {"cited": "Web page with only the cited sentences", "html": "Web page with whole documents"}


class ReviewDesk:
    """Reviews the `unreviewed` timeline, into the file at `path`. Threads may share one."""

    def __init__(self, unreviewed: Timeline, path: Path, by: str) -> None:
        self._unreviewed, entries = unreviewed, unreviewed.entries
        documents = [source.document for source in unreviewed.sources]
        self._session = Session(path, documents, entries, unreviewed.options, by)
        self._urgency, self._lock = Urgency(documents), threading.Lock()
        self._key = sort_key(entries)
        self._keys = list(map(self._key, entries))
        self._ranks = {entry.id: rank for rank, entry in enumerate(entries)}
        self._rows: dict[int, tuple[Entry, PageRow]] = {}

    @cached_property
    def page(self) -> bytes:
        """The page before any decision. It asks for `state` when it opens."""
        timeline = self._unreviewed
        settings = notices(timeline) | {
            "exports": {name: each.title for name, each in EXPORTS.items()} | PAGES,
            "file": self._session.path.name,
            "by": self._session.by,
        }
        rows = [self._row(entry, rank) for rank, entry in enumerate(timeline.entries)]
        return fill_page(list(page_documents(timeline)), rows, settings, is_served=True).encode()

    def state(self) -> dict[str, object]:
        """All that the decisions have changed, whoever made them."""
        with self._lock:
            self._session.refresh()
            return self._state()

    def decide(self, request: Request) -> tuple[Decision, list[Entry]]:
        """The decision, once it is on disk, and the other entries that it moved."""
        with self._lock:
            decision = self._session.decide(request)
            return decision, self._session.moved_by(decision)

    def timeline(self) -> Timeline:
        """The timeline as it now stands."""
        with self._lock:
            self._session.refresh()
            outcome, log, text = self._session.outcome, self._session.log, self._session.text
        losses = [describe_loss(*each) for each in outcome.lost.items()]
        unreviewed, reviewed = self._unreviewed.chronology, copy(self._unreviewed)
        reviewed.options = replace(reviewed.options, decisions=text)
        reviewed.chronology = replace(
            unreviewed,
            entries=in_order(outcome.applied_to(unreviewed.entries)),
            warnings=[*unreviewed.warnings, *log.warnings, *losses],
            rejected=len(outcome.rejected),
        )
        return reviewed

    def export(self, format: str, ids: Sequence[str], note: str) -> tuple[bytes, list[str]]:
        """A file of the entries with these ids, and warnings of what it has no place for."""
        timeline = self.timeline()
        by_id = {entry.id: entry for entry in timeline.entries}
        if not by_id.keys() >= set(ids):
            raise NotFoundError("some of these entries have been changed elsewhere: look again")
        entries = [by_id[identifier] for identifier in dict.fromkeys(ids)]
        if format in PAGES:
            page = render_page(timeline, entries, is_cited_only=format == "cited", note=note)
            return page.encode(), []
        return export(format, timeline, entries, note=note), omissions(format, entries)

    def _state(self) -> dict[str, object]:
        outcome, log = self._session.outcome, self._session.log
        # An entry that no new decision touched is the same object, and keeps its row.
        self._rows = {
            id(entry): self._rows.get(id(entry)) or (entry, self._row(entry, self._rank(entry)))
            for entry in (*outcome.entries, *outcome.rejected)
        }
        undone, markers = undoings(log.decisions), outcome.markers.items()
        lost = {decision.id: reason for decision, reason in outcome.lost.items()}
        return {
            "replaced": list(outcome.replaced),
            "rows": [shown for _, shown in self._rows.values()],
            "dates": {number: marker.date for number, marker in markers if marker.date},
            "suspicions": suspicions_after(outcome),
            "warnings": log.warnings,
            "history": [
                (each.id, each.describe(), each.by, each.at, undone.get(each.id), lost.get(each.id))
                for each in log.decisions
                if each.action is not Action.UNDO
            ],
        }

    def _row(self, entry: Entry, rank: float) -> PageRow:
        shown = page_row(entry, self._unreviewed, rank)
        shown.urgency = round(self._urgency.of(entry), 4)
        return shown

    def _rank(self, entry: Entry) -> float:
        """Its old place, or one between two of the unreviewed entries. The page settles ties."""
        key, rank = self._key(entry), self._ranks.get(entry.id)
        if rank is not None and self._keys[rank] == key:
            return rank
        section, axis, *_ = key
        # In a gap, the calendar precedes each story's own days.
        within = (section + (1 - 1 / (1 + axis))) / 4
        return bisect_right(self._keys, key) - 0.9 + within
