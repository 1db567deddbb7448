"""Makes an entry of mentions that people have marked."""

import datetime
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from zlib import crc32

import msgspec

from tlink.chronology.converting import Converter
from tlink.chronology.entries import entry_of
from tlink.chronology.merging import joined
from tlink.chronology.review.dates import Dates, is_placed, is_same, relation_of, when_of
from tlink.chronology.review.decisions import Action, Decision, Shown
from tlink.chronology.review.marking import Marked
from tlink.chronology.who.names import people_of
from tlink.document.model import Statement, When
from tlink.protocols.chronology import (
    Entry,
    EntryKind,
    EntryReview,
    Mention,
    Section,
    TimelineOptions,
    Verdict,
)

_STRONGEST_FIRST = (Verdict.REJECTED, Verdict.CORRECTED, Verdict.ADDED, Verdict.ACCEPTED)


class Member(NamedTuple):
    """A mention, the machine's entry for it, its marks, and the origins given to its document."""

    mention: Mention
    entry: Entry | None
    marked: Marked | None
    origins: dict[str, datetime.date]

    @property
    def statement(self) -> Statement:
        return (self.marked or self.mention).statement


class Remaker:
    """Makes entries as these options ask."""

    def __init__(self, options: TimelineOptions) -> None:
        self._options = options

    def shown(self, entry: Entry, machines: Entry | None) -> Shown:
        """The entry as a decision records it. `machines` is the entry that it was made from."""
        unreviewed = self._hash(machines) if machines else ""
        return Shown(entry.statement.phrase, entry.statement.status, _own_dates(entry), unreviewed)

    def remake(self, members: Sequence[Member]) -> Entry:
        members = sorted(members, key=_claim, reverse=True)
        marks = [member.marked for member in members if member.marked]
        decisions = _in_order([decision for marked in marks for decision in marked.decisions])
        entry, origins = self._joined(members), members[0].origins
        verdict = next((v for v in _STRONGEST_FIRST if any(m.verdict is v for m in marks)), None)
        if dated := _in_order([marked.dated for marked in marks if marked.dated]):
            self._set_date(entry, dated[-1].when, origins)
        vouched = [(m.marked.accepted, m) for m in members if m.marked and m.marked.accepted]
        if vouched:
            decision, member = max(vouched, key=lambda each: each[0].at)
            is_as_seen = self._keep_as_seen(entry, decision, member, decisions)
            verdict = verdict if is_as_seen or verdict is not Verdict.ACCEPTED else None
        if verdict and verdict is not Verdict.REJECTED:
            is_dated = entry.when is not None and is_placed(entry.when)
            entry.section, entry.doubt = Section.DATED if is_dated else Section.UNDATED, None
        entry.who = people_of(entry.mentions)
        entry.review = _review(verdict, decisions, any(marked.is_moved for marked in marks))
        if entry.review.starred:
            entry.importance, entry.key = 1.0, True
        return entry

    def _joined(self, members: Sequence[Member]) -> Entry:
        """The machine's entry, if its mentions and their dates and statuses are still the same."""
        first = members[0].entry
        machines = [member.entry for member in members if member.entry]
        is_whole = first and [id(m.mention) for m in members] == list(map(id, first.mentions))
        if first and is_whole and all(map(_is_told_alike, members)):
            mentions = [replace(m.mention, statement=m.statement) for m in members]
            return replace(first, mentions=mentions)
        singles = [self._alone(member) for member in members]
        entry, order = joined(singles), {member.mention.id for member in members}
        if any(_claim(members[0])):
            _lead_with(entry, singles[0])
        entry.id = next((each.id for each in machines if each.id in order), members[0].mention.id)
        entry.importance = max(
            [each.importance for each in machines] or [entry.statement.importance]
        )
        entry.key = any(each.key for each in machines) or not machines
        return entry

    def _alone(self, member: Member) -> Entry:
        mention = replace(member.mention, statement=member.statement)
        if member.marked and member.marked.dated:
            mention.evidence = []
        kind = member.entry.kind if member.entry else EntryKind.EVENT
        when = self._converted(mention.statement, member.origins)
        return entry_of(kind, mention, when, self._options.min_confidence)

    def _converted(self, statement: Statement, origins: dict[str, datetime.date]) -> When | None:
        options = replace(self._options, origins=self._options.origins | origins)
        return Converter(options).convert(statement)

    def _set_date(
        self, entry: Entry, dates: Dates | None, origins: dict[str, datetime.date]
    ) -> None:
        """Gives the entry, and its first mention, a date that a person stands by."""
        lead, when = entry.mentions[0], when_of(dates)
        lead.statement = replace(lead.statement, when=when, confidence=1.0, doubt=None)
        lead.statement.relation = relation_of(when) if when else lead.statement.relation
        entry.when = lead.when = self._converted(lead.statement, origins)
        entry.label = lead.label = entry.when.label if entry.when else "no date"

    def _keep_as_seen(
        self, entry: Entry, decision: Decision, member: Member, decisions: list[Decision]
    ) -> bool:
        """Puts back what a person vouched for, if a new model or document has changed it.

        False if the date is not the one that was seen, because an earlier decision was undone.
        """
        shown, done = decision.shown, {each.action for each in decisions}
        assert shown is not None
        has_date = bool(done & {Action.DATE, Action.ADD}) or is_same(_own_dates(entry), shown.when)
        if member.entry is None or shown.unreviewed == self._hash(member.entry):
            return has_date
        if not has_date:
            self._set_date(entry, shown.when, member.origins)
        lead = entry.mentions[0]
        if done.isdisjoint((Action.REWORD, Action.ADD)):
            lead.statement = replace(lead.statement, phrase=shown.phrase)
        if done.isdisjoint((Action.STATUS, Action.ADD)):
            lead.statement = replace(lead.statement, status=shown.status)
        return True

    def _hash(self, entry: Entry) -> str:
        told = entry.statement.phrase, entry.statement.status, _own_dates(entry)
        return f"{crc32(msgspec.json.encode(told)):08x}"


def _own_dates(entry: Entry) -> Dates | None:
    """The entry's date as its documents give it: before any origin or zone was applied."""
    when = entry.when
    if when and (when.origin or when.zone):
        told = (each.statement.when for each in entry.mentions if each.statement.when)
        when = next((own for own in told if own.evidence == when.evidence), when)
    return Dates.of(when)


def _claim(member: Member) -> tuple[float, bool]:
    """The entry shows the mention that was last reworded or given a status, or else merged into."""
    if (marked := member.marked) is None:
        return 0, False
    worded = [each for each in marked.decisions if each.action in (Action.REWORD, Action.STATUS)]
    group = marked.group
    is_merged_into = bool(group and group.action is Action.MERGE and group.id in marked.first_in)
    return worded[-1].at.timestamp() if worded else 0, is_merged_into


def _lead_with(entry: Entry, single: Entry) -> None:
    """Makes the entry show one of its mentions, and that one's date if it has a sure one."""
    lead = single.mentions[0]
    entry.mentions.sort(key=lambda mention: mention is not lead)
    if single.section is Section.DATED:
        entry.when, entry.label = single.when, single.label
    if entry.conflict:
        entry.conflict.sides.sort(key=lambda side: lead.id not in side.mentions)


def _is_told_alike(member: Member) -> bool:
    old, new = member.mention.statement, member.statement
    has_origin = bool(new.when and new.when.origin in member.origins)
    return old.when is new.when and old.status is new.status and not has_origin


def _in_order(decisions: list[Decision]) -> list[Decision]:
    return sorted({each.id: each for each in decisions}.values(), key=lambda d: (d.at, d.id))


def _review(verdict: Verdict | None, decisions: list[Decision], is_moved: bool) -> EntryReview:
    stars = [each.action for each in decisions if each.action in (Action.STAR, Action.UNSTAR)]
    return EntryReview(
        verdict,
        starred=stars[-1:] == [Action.STAR],
        notes=[each.text for each in decisions if each.action is Action.NOTE],
        moved=is_moved,
        by=list(dict.fromkeys(each.by for each in decisions if each.by)),
        decisions=[each.id for each in decisions],
    )
