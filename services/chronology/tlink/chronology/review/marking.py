"""Replays the decisions about one document on its mentions."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from tlink.chronology.mentions import event_mentions
from tlink.chronology.review.dates import is_same, relation_of, when_of
from tlink.chronology.review.decisions import Action, Decision, Place, Shown
from tlink.chronology.review.documents import Found
from tlink.chronology.review.mending import Mender, Shifts
from tlink.chronology.review.places import Quoter
from tlink.chronology.review.undated import from_document_date
from tlink.document.model import Relation, Span, Statement, Status, When
from tlink.protocols.chronology import Mention, Verdict
from tlink.runtime.properties import cached_property

_ADDED_IMPORTANCE = 0.8


@dataclass(slots=True)
class Marked:
    """A mention as the machine made it, and its `statement` as people have left it.

    `accepted` is the last decision that vouched for the entry, and `dated` the one that dated it.
    `group` is the one that merged it with others, or split it from them. `first_in` has the ids
    of those that named it before the entry's other mentions. `is_made` says the model lacks it.
    """

    mention: Mention
    statement: Statement
    decisions: list[Decision] = field(default_factory=list)
    verdict: Verdict | None = None
    accepted: Decision | None = None
    dated: Decision | None = None
    group: Decision | None = None
    first_in: set[str] = field(default_factory=set)
    is_made: bool = False
    added: str | None = None
    is_moved: bool = False


class Marker:
    """`marked` holds the mentions that were touched, by id.

    `date` and `origins` are those that people gave the document. `moved` has, by a decision's id,
    the ids of the other mentions that it moved.
    """

    def __init__(self, found: Found, quoter: Quoter, mentions: Sequence[Mention]) -> None:
        self.found, self._quoter, self.mentions = found, quoter, mentions
        self.marked: dict[str, Marked] = {}
        self.date: datetime.date | None = None
        self.origins: dict[str, datetime.date] = {}
        self.moved: dict[str, set[str]] = {}
        self._added: dict[str, Marked] = {}
        self._made: list[Mention] = []

    def apply(self, decision: Decision, place: Place) -> bool:
        """Whether the place was found."""
        if decision.action is Action.DOCUMENT_DATE:
            self._date_document(decision)
        elif decision.action is Action.ORIGIN:
            self._date_origin(decision)
        elif (spans := self._quoter.find(place)) is None:
            return False
        else:
            meant = self._meant(decision, place, *spans)
            for marked in meant:
                marked.decisions.append(decision)
                if place is decision.places[0]:
                    marked.first_in.add(decision.id)
                self._change(marked, decision)
            return bool(meant or place.added) or decision.action is Action.REJECT
        return True

    @cached_property
    def _mender(self) -> Mender:
        return Mender(self.found.document)

    @cached_property
    def _event_spans(self) -> dict[str, Span]:
        return {event.id: Span(event.start, event.end) for event in self.found.document.events}

    def _meant(self, decision: Decision, place: Place, words: Span, sentence: Span) -> list[Marked]:
        """The mentions at a place. If the model now misses an entry, it is made as it was shown."""
        if place.added:
            return [self._added[place.added]] if place.added in self._added else []
        there = [
            each for each in (*self.mentions, *self._made) if _tell(each.statement.word, words)
        ]
        there = there or [each for each in self.mentions if self._has_event_at(each, words)]
        there = _with_time(there, place.time)
        if decision.action is Action.ADD:  # a newer model may have found what was missed
            there = there if len(there) == 1 and not decision.alone else []
        elif len(there) > 1 and place.time is None:
            there = self._once_seen(there, decision)
        if there or decision.action is Action.REJECT or place is not decision.places[0]:
            return list(map(self._mark, there))
        assert decision.shown is not None
        return [self._make(decision, decision.shown, words, sentence)]

    def _once_seen(self, mentions: list[Mention], decision: Decision) -> list[Mention]:
        """Another model may make two entries of a word ("won in 1990 and 1995") that had one."""
        seen = decision.shown.when if decision.shown else None
        alike = [m for m in mentions if is_same(self.marked.get(m.id, m).statement.when, seen)]
        return (alike or mentions)[: None if decision.action is Action.REJECT else 1]

    def _has_event_at(self, mention: Mention, words: Span) -> bool:
        """Another model may name a statement by another of its words."""
        return any(_tell(self._event_spans[event], words) for event in mention.statement.events)

    def _mark(self, mention: Mention) -> Marked:
        if mention.id not in self.marked:
            self.marked[mention.id] = Marked(mention, replace(mention.statement))
        return self.marked[mention.id]

    def _make(self, decision: Decision, shown: Shown, words: Span, sentence: Span) -> Marked:
        statement = Statement(shown.phrase, words, sentence, shown.status)
        statement.importance = _ADDED_IMPORTANCE
        _set_date(statement, when_of(shown.when))
        number, document = self.found
        (mention,) = event_mentions(replace(document, statements=[statement]), number)
        mention.id = f"r{decision.id}-{mention.id[1:7]}"
        if decision.action is not Action.ADD:
            self._made.append(mention)
        marked = self._mark(mention)
        marked.is_made = True
        return marked

    def _change(self, marked: Marked, decision: Decision) -> None:
        statement, action = marked.statement, decision.action
        if action is Action.ADD:
            assert decision.shown is not None
            statement.phrase, statement.status = decision.shown.phrase, decision.shown.status
            _set_date(statement, when_of(decision.when))
            marked.verdict, marked.dated, marked.added = Verdict.ADDED, decision, decision.id
            self._added[decision.id] = marked
        elif action is Action.REJECT:
            marked.verdict = Verdict.REJECTED
        elif action is Action.ACCEPT:
            marked.accepted = decision
            if marked.verdict in (None, Verdict.REJECTED):
                marked.verdict = Verdict.ADDED if marked.added else Verdict.ACCEPTED
        elif action in (Action.MERGE, Action.SPLIT):
            marked.group = decision
        elif action in (Action.DATE, Action.REWORD, Action.STATUS):
            marked.verdict = Verdict.ADDED if marked.added else Verdict.CORRECTED
            marked.accepted = decision
            if action is Action.DATE:
                self._date(marked, decision)
            elif action is Action.REWORD:
                statement.phrase = decision.text
            else:
                statement.status, statement.is_subordinate = decision.status or Status.FACT, False

    def _date(self, marked: Marked, decision: Decision) -> None:
        old, new = marked.statement.when, when_of(decision.when)
        _set_date(marked.statement, new)
        marked.dated, marked.is_moved = decision, False
        if old and new and not decision.alone:
            self._move(decision, self._mender.correct(marked.mention.statement, old, new))

    def _date_document(self, decision: Decision) -> None:
        assert decision.when is not None
        self.date = date = decision.when.single_day()
        self._move(decision, self._mender.correct_document(date))
        if self.found.document.date is None:
            for mention, _ in self._following():
                told = mention.statement
                if when := from_document_date(self.found.document, told, date):
                    self._place(decision, mention, when)
                elif not mention.sentence and told.when is None:  # a message's sending
                    self._place(decision, mention, decision.when.as_when())

    def _date_origin(self, decision: Decision) -> None:
        assert decision.when is not None
        self.origins[decision.text] = decision.when.single_day()
        for mention in (*self.mentions, *(each.mention for each in self._added.values())):
            when = self.marked.get(mention.id, mention).statement.when
            if when and when.origin == decision.text:
                self._mark(mention).is_moved = True
                self.moved.setdefault(decision.id, set()).add(mention.id)

    def _move(self, decision: Decision, shifts: Shifts) -> None:
        for mention, when in self._following() if shifts else ():
            if when and (new := self._mender.moved(mention.statement.when, when, shifts)):
                self._place(decision, mention, new)
        self._mender.settle(shifts)

    def _following(self) -> Iterator[tuple[Mention, When | None]]:
        """The mentions whose dates no one has set, each with its date so far."""
        for mention in self.mentions:
            marked = self.marked.get(mention.id)
            if not (marked and marked.dated):
                yield mention, (marked or mention).statement.when

    def _place(self, decision: Decision, mention: Mention, when: When) -> None:
        """No one has seen the new date, so an accepted entry has to be checked again."""
        marked = self._mark(mention)
        marked.statement.when, marked.is_moved, marked.accepted = when, True, None
        marked.verdict = None if marked.verdict is Verdict.ACCEPTED else marked.verdict
        self.moved.setdefault(decision.id, set()).add(mention.id)


def _with_time(mentions: list[Mention], time: str | None) -> list[Mention]:
    """Those that have this time. Another model may give it more words, or fewer."""
    if time is None:
        return mentions
    same, words = [each for each in mentions if each.time == time], set(time.split())

    def is_near(mention: Mention) -> bool:
        own = set((mention.time or "").split())
        return bool(own and words) and (own < words or words < own)

    near = list(filter(is_near, mentions))
    return same or (near if len(near) == 1 else [])


def _set_date(statement: Statement, when: When | None) -> None:
    statement.when, statement.confidence, statement.doubt = when, 1.0, None
    statement.relation = relation_of(when) if when else Relation.OVERLAP


def _tell(own: Span, words: Span) -> bool:
    """Whether they overlap. A message's sending is told by no words."""
    return own == words or (own.start < words.end and words.start < own.end)
