"""Chooses which of a document's links make entries, and words them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from tlink.document import Document, Link, Relation, Time
from tlink.document.pairs import Pair, pairs_of
from tlink.document.ranges import DateRange, date_range, day_range
from tlink.document.spans import words_of
from tlink.timeline import DEFAULT_CONFIDENCE
from tlink.timeline.entry import PRESENT, Entry, Section
from tlink.timeline.phrases import phrase_words, surplus
from tlink.timeline.spelling import spell
from tlink.timeline.status import Status, is_planning, is_reporting, status_of
from tlink.timeline.syntax import Syntax

# "Closed until May" is not "closed in May", although corpora often call both OVERLAP.
_BOUNDING = {
    **dict.fromkeys(("before", "prior to", "ahead of"), Relation.BEFORE),
    **dict.fromkeys(("after", "following", "beyond"), Relation.AFTER),
    **dict.fromkeys(("by", "until", "till", "up to", "through"), Relation.BEFORE_OR_OVERLAP),
    **dict.fromkeys(("since", "from"), Relation.OVERLAP_OR_AFTER),
}
_NARROWER = {
    Relation.BEFORE: {Relation.OVERLAP},
    Relation.AFTER: {Relation.OVERLAP},
    Relation.BEFORE_OR_OVERLAP: {Relation.OVERLAP, Relation.BEFORE},
    Relation.OVERLAP_OR_AFTER: {Relation.OVERLAP, Relation.AFTER},
}
_MOVING = frozenset({"move", "postpone", "delay", "reschedule", "shift", "push", "bring", "change"})
_NEWS_DAYS = 7
"""For so long, news tells of an event in the present tense."""
_PLAIN = frozenset({"", "on", "in", "at", "during"})
_PERIOD_JOINS = {"from": {"to", "until", "till", "through", "-", "–"}, "between": {"and"}}


@dataclass(slots=True)
class _Draft:
    """An entry, and what is needed to weigh it against the others of its sentence."""

    entry: Entry
    pair: Pair
    words: set[int] = field(default_factory=set)
    told: list[int] = field(default_factory=list)


def entries_of(document: Document, min_confidence: float = DEFAULT_CONFIDENCE) -> list[Entry]:
    """The entries of an annotated document, in the order of the text."""
    links = {(link.event, link.time): link for link in document.links}
    entries: list[Entry] = []
    for _, group in groupby(pairs_of(document), lambda pair: pair.sentence.start):
        pairs = list(group)
        teller = _Teller(document, pairs, min_confidence)
        by_event: dict[str, list[_Draft]] = {}
        for pair in pairs:
            link = links.get((pair.event.id, pair.time.id))
            if link and link.relation is not Relation.NOT_RELATED:
                by_event.setdefault(pair.event.id, []).append(teller.draft(pair, link))
        drafts = [draft for rivals in by_event.values() for draft in _most_telling(rivals)]
        entries += teller.tell(drafts)
    return entries


class _Teller:
    """Makes the entries of one sentence."""

    def __init__(self, document: Document, pairs: list[Pair], min_confidence: float) -> None:
        self._sentence = pairs[0].sentence
        self._syntax = Syntax(self._sentence)
        self._today = day_range(document.date) if document.date else None
        self._min_confidence = min_confidence
        self._periods = self._find_periods(list({p.time.id: p.time for p in pairs}.values()))

    def draft(self, pair: Pair, link: Link) -> _Draft:
        relation, time = link.relation, pair.time
        days = self._today if time.value == PRESENT else date_range(time.value)
        if relation.coarse is Relation.OVERLAP and time.id in self._periods:
            relation, days = Relation.OVERLAP, self._periods[time.id]
        elif days and (bound := self._bound(pair)) and relation in _NARROWER[bound]:
            relation = bound
        entry = Entry(
            phrase="",
            status=status_of(self._syntax, pair.event_word),
            relation=relation,
            confidence=1.0 if link.confidence is None else link.confidence,
            event=pair.event,
            time=time,
            days=days,
            sentence=(self._sentence.start, self._sentence.end),
        )
        entry.doubt = self._doubt(entry, pair)
        if entry.status is Status.FACT and self._is_ahead(entry, pair):
            entry.status = Status.PLANNED
        return _Draft(entry, pair)

    def tell(self, drafts: list[_Draft]) -> list[Entry]:
        syntax = self._syntax
        drafts = [draft for draft in drafts if not self._is_idle(draft)]
        for draft in drafts:
            time = words_of(self._sentence, draft.pair.time)
            draft.words = phrase_words(syntax, draft.pair.event_word, time)
            draft.told = [draft.pair.event_word, *time]
        drafts = _distinct(drafts)
        for draft in drafts:
            words = draft.words - self._repeated_date(draft)
            cut = surplus(syntax, words, draft.told)
            draft.entry.phrase = spell(syntax, words - cut, cut)
        return sorted((draft.entry for draft in drafts), key=lambda entry: entry.event.start)

    def _is_idle(self, draft: _Draft) -> bool:
        """A bound that tense alone gives, such as "said" before "next week", is no news."""
        syntax, entry, word = self._syntax, draft.entry, draft.pair.event_word
        if syntax.relations[word] == "case":  # "according to"
            return True
        if entry.relation is Relation.OVERLAP or self._is_direct(draft.pair):
            return False
        if is_reporting(syntax, word):
            return True
        if self._today is None or entry.days is None or self._bound(draft.pair):
            return False
        if entry.days.first > self._today.last:
            return entry.status is Status.FACT
        verb = syntax.finite(syntax.predicate(word))
        is_current = verb is not None and syntax.tags[verb] != "VBD"
        return is_current and entry.days.last < self._today.last - _NEWS_DAYS

    def _is_direct(self, pair: Pair) -> bool:
        return self._syntax.heads[pair.time_word] == self._syntax.predicate(pair.event_word)

    def _repeated_date(self, draft: _Draft) -> set[int]:
        """The words "on Monday", where the entry's date says as much."""
        syntax, pair, entry = self._syntax, draft.pair, draft.entry
        time, verb = words_of(self._sentence, pair.time), syntax.heads[pair.time_word]
        if not (entry.days and entry.relation is Relation.OVERLAP and self._is_direct(pair)):
            return set()
        adverbial = set(syntax.subtree(pair.time_word))
        is_plain = (
            syntax.relations[pair.time_word] in ("obl", "advmod")
            and syntax.marker(pair.time_word) in _PLAIN
            and all(w in time or syntax.relations[w] in ("case", "punct") for w in adverbial)
            and syntax.forms[min(adverbial) - 1] not in ("early", "earlier", "late", "later")
        )
        # Below another verb, the time shows which of the two is dated.
        is_main = syntax.heads[verb] not in draft.words or (
            syntax.is_relative(verb) and draft.words.isdisjoint(syntax.below(verb, "nsubj"))
        )
        return adverbial if is_plain and is_main and len(draft.words - adverbial) > 1 else set()

    def _find_periods(self, times: list[Time]) -> dict[str, DateRange]:
        """ "From 1914 to 1918" is one period, which both of its times stand for."""
        periods, forms = {}, self._syntax.forms
        for start, end in pairwise(times):
            first, last = date_range(start.value), date_range(end.value)
            left, right = words_of(self._sentence, start), words_of(self._sentence, end)
            joins = _PERIOD_JOINS.get(forms[left.start - 1], {"-", "–"})
            joined = right.start == left.stop + 1 and forms[left.stop] in joins
            is_move = not _MOVING.isdisjoint(
                self._syntax.lemmas[max(left.start - 6, 0) : left.start]
            )
            if first and last and joined and not is_move and first.first <= last.first:
                label = f"{first.label} to {last.label}"
                periods[start.id] = periods[end.id] = DateRange(first.first, last.last, label)
        return periods

    def _bound(self, pair: Pair) -> Relation | None:
        """What the time's own preposition says, also in "by the end of May"."""
        syntax, word = self._syntax, pair.time_word
        if syntax.marker(word) == "of" and syntax.heads[word] != pair.event_word:
            word = syntax.heads[word]
        return _BOUNDING.get(syntax.marker(word))

    def _doubt(self, entry: Entry, pair: Pair) -> str | None:
        if entry.relation is Relation.VAGUE:
            return "the sentence does not order them"
        if entry.confidence < self._min_confidence:
            return "low confidence"
        syntax, word = self._syntax, self._syntax.predicate(pair.event_word)
        verb = syntax.finite(word)
        if verb is None or self._today is None or is_planning(syntax, word):
            return None
        if syntax.tags[verb] == "VBD" and entry.status is Status.FACT:
            # A day's grace, for a report filed across midnight or the date line.
            if entry.earliest is not None and entry.earliest > self._today.last + 1:
                return "past tense, but a future date"
        elif (
            syntax.lemmas[verb] == "will" and (entry.latest or self._today.last) < self._today.last
        ):
            return "future tense, but a past date"
        elif syntax.tags[verb] in ("VBZ", "VBP") and not self._is_direct(pair):
            is_over = entry.latest is not None and entry.latest < self._today.last - _NEWS_DAYS
            if is_over and entry.status is Status.FACT and syntax.tags[word] != "VBN":
                return "present tense, but a past date"
        return None

    def _is_ahead(self, entry: Entry, pair: Pair) -> bool:
        """Nothing that follows the document's own date is a fact yet."""
        syntax, word = self._syntax, self._syntax.predicate(pair.event_word)
        if is_planning(syntax, word) and syntax.marker(pair.time_word) == "for":
            return True
        verb = syntax.finite(word)
        if self._today is None or entry.days is None or (verb and syntax.tags[verb] == "VBD"):
            return False
        return entry.days.first > self._today.last and entry.relation is not Relation.BEFORE


def _most_telling(rivals: list[_Draft]) -> list[_Draft]:
    """Of one event's links: its dates, or else its nearest bounds, or else its best guess."""
    rivals.sort(key=lambda draft: (len(draft.pair.path), -draft.entry.confidence))
    sure = [draft for draft in rivals if not draft.entry.doubt]
    dated = [draft for draft in sure if draft.entry.days]
    if on := [draft for draft in dated if draft.entry.relation is Relation.OVERLAP]:
        return list(_narrowest(on))
    lower = [draft for draft in dated if draft.entry.earliest is not None]
    upper = [draft for draft in dated if draft.entry.latest is not None]
    return lower[:1] + upper[:1] or sure[:1] or rivals[:1]


def _narrowest(nearest_first: list[_Draft]) -> Iterator[_Draft]:
    """An event has one date, unless several are listed: "in 1990 and 1995"."""
    kept: list[tuple[DateRange, _Draft]] = []
    for draft in nearest_first:
        if (days := draft.entry.days) is None:
            continue
        inside = [n for n, (other, _) in enumerate(kept) if days.within(other)]
        if inside:
            other = kept[inside[0]][0]
            if not other.within(days) or days.clock > other.clock:
                kept[inside[0]] = days, draft
        elif not kept or draft.pair.sentence.deprels[draft.pair.time_word] == "conj":
            kept.append((days, draft))
    return (draft for _, draft in kept)


def _distinct(drafts: list[_Draft]) -> list[_Draft]:
    """One entry stands for all the events that its phrase tells at the same time."""
    kept: list[_Draft] = []
    drafts.sort(key=_precedence)
    for draft in drafts:
        entry = draft.entry
        for other in kept:
            together = (entry.when, entry.section) == (other.entry.when, other.entry.section)
            is_part = draft.pair.event_word in other.words and entry.status is other.entry.status
            if together and (is_part or draft.words == other.words):
                _absorb(other, draft)
                break
            is_lesser = entry.doubt or not (entry.days and entry.relation is Relation.OVERLAP)
            if is_lesser and draft.words == other.words and entry.event is not other.entry.event:
                break
        else:
            kept.append(draft)
    return kept


def _precedence(draft: _Draft) -> tuple[bool, bool, int, int]:
    entry = draft.entry
    is_bound = entry.relation is not Relation.OVERLAP
    return entry.section is not Section.DATED, is_bound, -len(draft.words), len(draft.pair.path)


def _absorb(whole: _Draft, part: _Draft) -> None:
    """The phrase is the longer one, and the link is that of the event nearest the time."""
    whole.told.append(part.pair.event_word)
    nearer, farther = sorted((whole, part), key=_distance)
    if nearer.entry.status is farther.entry.status:
        nearer.entry.also += farther.entry.event, *farther.entry.also
    whole.entry, whole.pair = nearer.entry, nearer.pair


def _distance(draft: _Draft) -> tuple[int, bool]:
    return len(draft.pair.path), draft.entry.status is Status.FACT
