"""Gathers a collection's mentions document by document, and then groups them by happening."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from math import inf

from tlink.chronology.converting import Converter
from tlink.chronology.copies import Messages, copy_key
from tlink.chronology.entries import entry_of
from tlink.chronology.happenings.finding import LIKELY, sure_clusters
from tlink.chronology.happenings.particulars import PRONOUNS
from tlink.chronology.happenings.restating import DENIALS
from tlink.chronology.happenings.scorer import Scored, bundled_scorer
from tlink.chronology.happenings.signing import AGENT
from tlink.chronology.happenings.tellings import Telling, Tellings, telling_of
from tlink.chronology.mentions import event_mentions, message_mention, passing_mention
from tlink.document.model import Basis, Document, Signature, Status
from tlink.english.lexicon import OF_A_HAPPENING, REPORTING
from tlink.protocols.chronology import Entry, EntryKind, Mention, Section, TimelineOptions


@dataclass(slots=True)
class _Copies:
    """Entries of one mention each that say the same in the same words."""

    entries: list[Entry] = field(default_factory=list)
    telling: Telling | None = None


@dataclass(slots=True)
class Happening:
    """An entry for each of its mentions, from the earliest document on.

    `echoes` counts the other documents that probably tell it, though not surely enough to merge.
    """

    entries: list[Entry] = field(default_factory=list)
    echoes: int = 0


class Gatherer:
    """`mentions` are those of the documents' statements and messages so far."""

    def __init__(self, options: TimelineOptions, converter: Converter) -> None:
        self._min_confidence, self._converter = options.min_confidence, converter
        self.mentions: list[Mention] = []
        self._ages: list[float] = []
        self._uses_of_ids: dict[str, int] = {}
        self._copies: dict[Hashable, _Copies] = {}
        self._messages, self._tellings = Messages(), Tellings()
        self._in_passing: dict[Telling, tuple[str, str]] = {}

    def add(self, document: Document) -> None:
        """Takes in the next document."""
        number, tellings = len(self._ages), []
        self._ages.append(document.date.toordinal() if document.date else inf)
        if mention := message_mention(document, number):
            entry = self._entry(EntryKind.MESSAGE, mention)
            self._copies_of(self._messages.key(document, entry)).entries.append(entry)
        starts = [signature.word.start for signature in document.signatures]
        for mention in event_mentions(document, number):
            entry, start = self._entry(EntryKind.EVENT, mention), mention.statement.word.start
            copies, place = self._copies_of(copy_key(entry)), bisect_right(starts, start)
            copies.entries.append(entry)
            signature = document.signatures[place - 1] if place else None
            if copies.telling is None and signature and start < signature.word.end:
                copies.telling = _telling(document, signature, entry)
                tellings += [copies.telling, *_what_took_place(document, copies.telling)]
        if tellings or not document.statements:  # or else it is a copy
            tellings += self._told_in_passing(document, number)
        tellings.sort(key=lambda telling: telling.signature.word.start)
        self._tellings.add(document, tellings)

    def happenings(self) -> list[Happening]:
        """The happenings, in the order in which they were first met."""
        items = self._tellings.items
        scored = bundled_scorer().score(self._tellings) if items else Scored([], [])
        clusters = sure_clusters(self._tellings, scored)
        group_of = dict(zip(items, clusters.names(), strict=True))
        told: dict[Hashable, Happening] = {}
        for key, copies in self._copies.items():
            name = group_of[copies.telling] if copies.telling else key
            told.setdefault(name, Happening()).entries.extend(copies.entries)
        for happening in told.values():
            happening.entries.sort(key=self._age)
        self._add_passing_mentions(told, group_of)
        clusters.join(LIKELY)
        _count_echoes(told, group_of, clusters.names())
        return list(told.values())

    def _add_passing_mentions(
        self, told: dict[Hashable, Happening], group_of: dict[Telling, int]
    ) -> None:
        """Those that add a document or a side. They come last, and so give no entry its id."""
        heard = {_voice(each, group) for each, group in group_of.items() if each.is_listed}
        for telling, (document_id, sentence) in self._in_passing.items():
            group = group_of[telling]
            if group in told and (voice := _voice(telling, group)) not in heard:
                heard.add(voice)
                mention = passing_mention(telling, document_id, sentence)
                told[group].entries.append(self._entry(EntryKind.EVENT, mention))

    def _age(self, entry: Entry) -> tuple[float, int, int]:
        number = entry.mentions[0].document
        return self._ages[number], number, entry.statement.word.start

    def _copies_of(self, key: Hashable) -> _Copies:
        return self._copies.setdefault(key, _Copies())

    def _entry(self, kind: EntryKind, mention: Mention) -> Entry:
        """Numbers the mentions that share an id, as those of "won in 1990 and 1995" do."""
        use = self._uses_of_ids[mention.id] = self._uses_of_ids.get(mention.id, 0) + 1
        if use > 1:
            mention.id = f"{mention.id}-{use}"
        self.mentions.append(mention)
        when = self._converter.convert(mention.statement)
        return entry_of(kind, mention, when, self._min_confidence)

    def _told_in_passing(self, document: Document, number: int) -> Iterator[Telling]:
        """The events that nothing dates. One may still confirm a happening, or deny it."""
        listed = {event for statement in document.statements for event in statement.events}
        events = {event.start: event for event in document.events if event.id not in listed}
        sentences: dict[int, str] = {}
        for signature in document.signatures:
            event, span = events.get(signature.word.start), signature.sentence
            if event and (signature.lemma not in REPORTING or event.status is not Status.FACT):
                telling = telling_of(document, number, signature, event.status, None)
                telling.is_listed = False
                if span.start not in sentences:
                    sentences[span.start] = document.text[span.start : span.end]
                self._in_passing[telling] = document.id, sentences[span.start]
                yield telling


def _voice(telling: Telling, group: int) -> tuple[int, int, bool]:
    return group, telling.document, telling.status in DENIALS


def _count_echoes(
    told: dict[Hashable, Happening], group_of: dict[Telling, int], likely: list[int]
) -> None:
    """Of the happenings in a `likely` group, the one that is told most gets all its echoes."""
    documents: defaultdict[int, set[int]] = defaultdict(set)
    rivals: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for (telling, group), name in zip(group_of.items(), likely, strict=True):
        documents[name].add(telling.document)
        if group in told:
            rivals[name][group] += 1
    for name, groups in rivals.items():
        happening = told[max(groups, key=groups.__getitem__)]
        own = (entry.mentions[0].document for entry in happening.entries)
        happening.echoes = len(documents[name].difference(own))


def _what_took_place(document: Document, verb: Telling) -> list[Telling]:
    """The quake of "a quake struck", by which other documents tell it."""
    lemma, end = verb.signature.lemma, verb.signature.word.end
    if OF_A_HAPPENING.isdisjoint((lemma, lemma + document.text[end : end + len(" out")])):
        return []
    roles = dict(verb.signature.arguments)
    noun, _, modifiers = roles.pop(AGENT, "").partition(" ")
    if not noun.islower() or noun in PRONOUNS:
        return []
    roles |= {"amod": modifiers} if modifiers else {}
    signature = replace(verb.signature, lemma=noun, tag="NN", arguments=roles)
    return [replace(verb, signature=signature, words=noun, verb=verb)]


def _telling(document: Document, signature: Signature, entry: Entry) -> Telling:
    """A day that is both unsure and inferred is no reason to keep a mention apart."""
    mention, when, is_sure = entry.mentions[0], entry.when, entry.section is Section.DATED
    if when and when.basis is Basis.CONTEXT:
        # The context of "denies paying" dates the denial, and not the payment.
        is_denied = entry.statement.status is Status.DENIED
        when = when if (is_sure or when.start_time) and not is_denied else None
    telling = telling_of(document, mention.document, signature, entry.statement.status, when)
    telling.is_sure, telling.time = is_sure, mention.time or ""
    telling.phrase = entry.statement.phrase.partition(", according to ")[0]
    telling.phrase = telling.phrase.replace(mention.time or "", "")
    if telling.extent is None and mention.time:
        telling.unplaced = mention.value or mention.time
    return telling
