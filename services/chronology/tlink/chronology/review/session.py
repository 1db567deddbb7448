"""A review in progress: takes decisions one at a time, and keeps the timeline up to date."""

import datetime
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from tlink.chronology.review import file
from tlink.chronology.review.dates import Dates
from tlink.chronology.review.decisions import (
    MAX_TEXT,
    Action,
    Decision,
    DocumentKey,
    Log,
    Place,
    Shown,
    in_force,
    read_log,
)
from tlink.chronology.review.documents import DocumentFinder, Found, sentence_around
from tlink.chronology.review.overlay import Outcome, Overlay
from tlink.document.model import Document, Span, Status
from tlink.document.validation import MAX_MENTION_CHARACTERS
from tlink.protocols.chronology import Entry, Mention, TimelineOptions
from tlink.runtime.errors import InputError, NotFoundError

_TICK = datetime.timedelta(microseconds=1)


class Request(Struct, forbid_unknown_fields=True):
    """A decision as it is asked for. See `Decision` for the new values.

    It is about the `entry` with that id, or else the `document` at that place in the collection.
    `other` is the entry to merge in, the mention to split off or the decision to undo. `start` and
    `end` are the offsets of the words that a new entry is made from.
    """

    action: Action
    entry: str = ""
    other: str = ""
    document: int = 0
    start: int = 0
    end: int = 0
    when: Dates | None = None
    text: Annotated[str, Meta(max_length=MAX_TEXT)] = ""
    status: Status | None = None
    alone: bool = False


class Session:
    """`entries` are the machine's, made from `documents`. `outcome` is what the file makes of them.

    Others may add to the file meanwhile. One thread at a time may use a session.
    """

    def __init__(
        self,
        path: Path,
        documents: Sequence[Document],
        entries: Sequence[Entry],
        options: TimelineOptions,
        by: str = "",
    ) -> None:
        self.path, self.documents, self.by = path, documents, by
        self._overlay = Overlay(entries, options)
        self._entries = {entry.id: entry for entry in entries}
        self._found: dict[DocumentKey, Found] = {}
        self._sought: set[DocumentKey] = set()
        self._text = ""
        self.log, self.outcome = Log([], []), Outcome()
        self.refresh()

    @property
    def text(self) -> str:
        """The file, as it was last read."""
        return self._text

    def refresh(self) -> None:
        """Takes in what has been added to the file."""
        text = file.read_text(self.path) if self.path.exists() else ""
        if text == self._text:
            return
        is_added_to = self._text.endswith("\n") and text.startswith(self._text)
        try:
            self.log = read_log(text, self.log, len(self._text)) if is_added_to else read_log(text)
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from error
        decisions = in_force(self.log.decisions)
        if keys := {place.document for each in decisions for place in each.places} - self._sought:
            finder = DocumentFinder(keys)
            for number, document in enumerate(self.documents):
                finder.see(number, document)
            self._found |= finder.found()
            self._sought |= keys
        self.outcome, self._text = self._overlay.apply(decisions, self._found), text

    def decide(self, request: Request) -> Decision:
        """Returns once the decision is on disk, and `outcome` shows its effects."""
        self.refresh()
        now = datetime.datetime.now(datetime.UTC)
        # It has to follow all that was seen, whatever the clocks of those who decided before.
        at = max([now, *(last.at + _TICK for last in self.log.decisions[-1:])])
        shown, places = self._subject(request)
        try:
            decision = Decision(
                id=secrets.token_hex(6),
                at=at,
                action=request.action,
                by=self.by,
                when=request.when,
                text=request.text.strip(),
                status=request.status,
                alone=self._tells_another(request)
                if request.action is Action.ADD
                else request.alone,
                undoes=request.other if request.action is Action.UNDO else None,
                shown=shown,
                places=tuple(places),
            )
            msgspec.json.decode(decision.line(), type=Decision)  # it must be readable later
        except ValueError as error:
            raise InputError(str(error)) from error
        file.append(self.path, decision)
        self.refresh()
        return decision

    def entry(self, identifier: str) -> Entry:
        """The entry as it now stands, even if it was rejected."""
        outcome = self.outcome
        for entry in (*outcome.entries, *outcome.rejected):
            if entry.id == identifier:
                return entry
        if identifier in outcome.replaced or identifier not in self._entries:
            raise NotFoundError("there is no such entry: it may have been merged into another")
        return self._entries[identifier]

    def moved_by(self, decision: Decision) -> list[Entry]:
        """The entries whose dates followed this decision."""
        ids = {i for m in self.outcome.markers.values() for i in m.moved.get(decision.id, ())}
        return [
            entry
            for entry in self.outcome.entries
            if any(mention.id in ids for mention in entry.mentions)
            and not (entry.review and decision.id in entry.review.decisions)
        ]

    def _subject(self, request: Request) -> tuple[Shown | None, list[Place]]:
        """What the decision is about: the entry as it is shown, and the places that tell it."""
        action = request.action
        if action is Action.UNDO:
            if all(each.id != request.other for each in self.log.decisions):
                raise NotFoundError("there is no such decision to undo")
            return None, []
        if action in (Action.DOCUMENT_DATE, Action.ORIGIN):
            return None, [self._place(request.document, Span(0, 0), Span(0, 0))]
        if action is Action.ADD:
            return self._addition(request)
        entry = self.entry(request.entry)
        mentions = entry.mentions
        if action is Action.MERGE:
            if request.other == entry.id:
                raise InputError("an entry cannot be merged with itself")
            mentions = [*mentions, *self.entry(request.other).mentions]
        elif action is Action.SPLIT:
            mentions = [mention for mention in mentions if mention.id == request.other]
            if not mentions or len(entry.mentions) == 1:
                raise InputError("only one of an entry's several sources can be split off")
        machines = self._overlay.entry_of.get(mentions[0].id)
        return self._overlay.remaker.shown(entry, machines), list(map(self._place_of, mentions))

    def _addition(self, request: Request) -> tuple[Shown, list[Place]]:
        document, words = self._document(request.document), Span(request.start, request.end)
        quoted = " ".join(document.text[words.start : words.end].split())
        if not quoted or not 0 <= words.start < words.end <= len(document.text):
            raise InputError("select the words of the document that tell the entry")
        if words.end - words.start > MAX_MENTION_CHARACTERS:
            raise InputError(f"select at most {MAX_MENTION_CHARACTERS:,} characters")
        place = self._place(request.document, words, sentence_around(document.text, words))
        shown = Shown(request.text.strip() or quoted, request.status or Status.FACT, request.when)
        return shown, [place]

    def _tells_another(self, request: Request) -> bool:
        statements = self.documents[request.document].statements
        return any(s.word.start < request.end and request.start < s.word.end for s in statements)

    def _place_of(self, mention: Mention) -> Place:
        statement, marker = mention.statement, self.outcome.markers.get(mention.document)
        place = self._place(mention.document, statement.word, statement.sentence)
        told = self.documents[mention.document].statements
        is_shared = sum(each.word == statement.word for each in told) > 1
        marked = marker.marked.get(mention.id) if marker else None
        added = marked.added if marked and marked.is_made else None
        return msgspec.structs.replace(place, time=mention.time if is_shared else None, added=added)

    def _place(self, number: int, words: Span, sentence: Span) -> Place:
        found = Found(number, self._document(number))
        place = self._overlay.quoter(found).place(words, sentence)
        self._found[place.document] = found
        self._sought.add(place.document)
        return place

    def _document(self, number: int) -> Document:
        if not 0 <= number < len(self.documents):
            raise NotFoundError(f"there is no document {number}")
        return self.documents[number]
