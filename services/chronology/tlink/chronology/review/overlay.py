"""Lays the decisions over a timeline's entries."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tlink.chronology.review.decisions import (
    Action,
    Decision,
    DocumentKey,
    Place,
    in_force,
    read_log,
)
from tlink.chronology.review.documents import DocumentFinder, Found
from tlink.chronology.review.marking import Marker
from tlink.chronology.review.places import Quoter
from tlink.chronology.review.remaking import Member, Remaker
from tlink.document.model import Document
from tlink.protocols.chronology import Entry, Mention, TimelineOptions, Verdict

_Step = tuple[Decision, Place]


@dataclass(slots=True)
class Outcome:
    """`entries` and `rejected` take the place of the entries whose ids are in `replaced`.

    `lost` says why each decision that was not applied could not be. `markers` are by document.
    """

    replaced: set[str] = field(default_factory=set)
    entries: list[Entry] = field(default_factory=list)
    rejected: list[Entry] = field(default_factory=list)
    lost: dict[Decision, str] = field(default_factory=dict)
    markers: dict[int, Marker] = field(default_factory=dict)

    def applied_to(self, entries: Sequence[Entry]) -> list[Entry]:
        """The entries as people have left them. Each keeps its place, and new ones come last."""
        return list(self.each_applied_to(entries))

    def each_applied_to(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        """The same, one at a time."""
        new = {entry.id: entry for entry in self.entries}
        kept = (new.pop(e.id, None) if e.id in self.replaced else e for e in entries)
        yield from filter(None, kept)
        yield from new.values()


class Overlay:
    """Applies decisions to the machine's entries, which it leaves as they are.

    It may be given other decisions again and again, and then redoes only what has changed.
    """

    def __init__(self, entries: Sequence[Entry], options: TimelineOptions) -> None:
        self.entry_of = {mention.id: entry for entry in entries for mention in entry.mentions}
        self.remaker = Remaker(options)
        self._mentions: defaultdict[int, list[Mention]] = defaultdict(list)
        for entry in entries:
            for mention in entry.mentions:
                self._mentions[mention.document].append(mention)
        self._quoters: dict[int, Quoter] = {}
        self._replayed: dict[int, tuple[list[_Step], Marker, set[str]]] = {}
        self._remade: dict[tuple[object, ...], tuple[list[Member], Entry]] = {}

    def quoter(self, found: Found) -> Quoter:
        if found.number not in self._quoters:
            self._quoters[found.number] = Quoter(found.document)
        return self._quoters[found.number]

    def apply(self, decisions: Sequence[Decision], found: Mapping[DocumentKey, Found]) -> Outcome:
        """`decisions` are those in force, in order, and `found` has the documents of their keys."""
        steps: defaultdict[int, list[_Step]] = defaultdict(list)
        documents = {each.number: each for each in found.values()}
        for decision in decisions:
            for place in decision.places:
                if place.document in found:
                    steps[found[place.document].number].append((decision, place))
        outcome, applied = Outcome(), set()
        for number, some in steps.items():
            outcome.markers[number], done = self._replay(documents[number], some)
            applied |= done
        for decision in (each for each in decisions if each.id not in applied):
            has_document = any(place.document in found for place in decision.places)
            outcome.lost[decision] = (
                "its sentence has been changed or removed"
                if has_document
                else "its document is not among these"
            )
        remade, self._remade = self._remade, {}
        for members in self._groups(outcome):
            # A document that was not replayed keeps its marks, and so its entries.
            key = tuple(id(member.marked or member.mention) for member in members)
            self._remade[key] = remade.get(key) or (members, self.remaker.remake(members))
            _, entry = self._remade[key]
            is_rejected = entry.review and entry.review.verdict is Verdict.REJECTED
            (outcome.rejected if is_rejected else outcome.entries).append(entry)
        return outcome

    def _replay(self, found: Found, steps: list[_Step]) -> tuple[Marker, set[str]]:
        """The document's marks, and the ids of the decisions that found their words."""
        if found.number not in self._replayed or self._replayed[found.number][0] != steps:
            marker = Marker(found, self.quoter(found), self._mentions[found.number])
            done = {decision.id for decision, place in steps if marker.apply(decision, place)}
            self._replayed[found.number] = steps, marker, done
        return self._replayed[found.number][1:]

    def _groups(self, outcome: Outcome) -> Iterator[list[Member]]:
        """The mentions of each entry that takes the place of another. Fills in `replaced`."""
        marks = {i: m for marker in outcome.markers.values() for i, m in marker.marked.items()}

        def member(mention: Mention, entry: Entry | None) -> Member:
            marker = outcome.markers.get(mention.document)
            return Member(mention, entry, marks.get(mention.id), marker.origins if marker else {})

        families: list[list[Member]] = []
        for identifier, marked in marks.items():
            if (entry := self.entry_of.get(identifier)) is None:
                families.append([member(marked.mention, None)])
            elif entry.id not in outcome.replaced:
                outcome.replaced.add(entry.id)
                families.append([member(mention, entry) for mention in entry.mentions])
        groups: defaultdict[tuple[object, ...], list[Member]] = defaultdict(list)
        for family in families:
            for each, group in zip(family, _group_names(family), strict=True):
                groups[group].append(each)
        return iter(groups.values())


def _group_names(family: list[Member]) -> Iterator[tuple[object, ...]]:
    """For each mention of one of the machine's entries, a name for the entry that it ends in.

    A mention that no one has seen, from a new document, goes where a copy of its sentence went, or
    else with a merge. Mentions that people gave different dates are never one entry unasked.
    """
    marks = [member.marked for member in family if member.marked]
    copies = {marked.mention.sentence: marked for marked in marks if marked.decisions}
    merges = (m.group.id for m in marks if m.group and m.group.action is Action.MERGE)
    home = next(merges, family[0].mention.id)
    dates = [marked.dated.when for marked in marks if marked.dated and not marked.group]
    for member in family:
        own = member.marked if member.marked and member.marked.decisions else None
        marked = own or copies.get(member.mention.sentence)
        is_rejected = marked is not None and marked.verdict is Verdict.REJECTED
        if own and own.group:
            yield own.group.id, is_rejected
        elif own and own.dated and own.dated.when != dates[0]:
            yield home, is_rejected, own.dated.when
        else:
            yield home, is_rejected


class Reviewer:
    """Applies `options.decisions` to a collection whose documents pass by once."""

    def __init__(self, options: TimelineOptions) -> None:
        self._options = options
        log = read_log(options.decisions)
        self._decisions, self.warnings = in_force(log.decisions), log.warnings
        keys = (place.document for decision in self._decisions for place in decision.places)
        self._finder = DocumentFinder(keys)

    def see(self, number: int, document: Document) -> None:
        self._finder.see(number, document)

    def outcome(self, entries: Sequence[Entry]) -> Outcome:
        """Adds a warning for each decision that could not be applied."""
        if not self._decisions:
            return Outcome()
        found = self._finder.found()
        numbers = {each.number for each in found.values()}
        told = [e for e in entries if any(mention.document in numbers for mention in e.mentions)]
        outcome = Overlay(told, self._options).apply(self._decisions, found)
        self.warnings += (describe_loss(*each) for each in outcome.lost.items())
        return outcome


def describe_loss(decision: Decision, reason: str) -> str:
    document = decision.places[0].document.id.rpartition("/")[2]
    return f"a decision was not applied, since {reason} ({document}): {decision.describe()}"
