"""Chooses which of a document's links make entries, and words them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from tlink.chronology.phrases import Phrases
from tlink.chronology.placement import Entry
from tlink.chronology.placing import WITHIN, Placer
from tlink.chronology.spelling import spell
from tlink.chronology.status import Statuses
from tlink.document import Document, Event, Link, Relation, Time
from tlink.document.model import Status
from tlink.document.pairs import Pair, head_word, lineage, pairs_of
from tlink.document.ranges import DateRange, date_range
from tlink.document.spans import by_sentence, words_of
from tlink.english.syntax import Syntax

_PART_OF_THE_TIME = frozenset({"early", "earlier", "late", "later", "back", "far"})


@dataclass(slots=True)
class _Draft:
    """An entry, with the words of its phrase and those of them that must not be cut."""

    entry: Entry
    pair: Pair
    words: set[int] = field(default_factory=set)
    needed: list[int] = field(default_factory=list)


def entries_of(document: Document, corrected: dict[tuple[str, str], Link]) -> list[Entry]:
    """The entries of a classified document. The links that they correct go into `corrected`."""
    links = {(k.event, k.time): k for k in document.links if k.relation is not Relation.NOT_RELATED}
    linked = [(p, k) for p in pairs_of(document) if (k := links.get((p.event.id, p.time.id)))]
    entries: list[Entry] = []
    for _, in_sentence in groupby(linked, lambda each: each[0].sentence.start):
        pairs = list(in_sentence)
        times = list({pair.time.id: pair.time for pair, _ in pairs}.values())
        syntax = Syntax(pairs[0][0].sentence)
        entries += _of_sentence(document, syntax, times, pairs, corrected)
    return entries + list(_without_events(document))


def _without_events(document: Document) -> Iterator[Entry]:
    """ "The deadline is 5 May" has no event to link, and is listed so that its date is not lost."""
    linked = {link.time for link in document.links}
    dates = (time for time in document.times if time.id not in linked and date_range(time.value))
    for index, times in by_sentence(document.sentences, dates).items():
        sentence = document.sentences[index]
        syntax = Syntax(sentence)
        if not syntax.finite:  # a heading or a dateline
            continue
        clause = min(syntax.finite, key=lambda word: len(lineage(syntax.heads, word)))
        verb, time = syntax.finite[clause], times[0]
        event = Event("", sentence.starts[verb], sentence.ends[verb], sentence.words[verb])
        pair = Pair(sentence, event, time, (verb, head_word(sentence, time)), level=0)
        link = Link("", time.id, Relation.OVERLAP)
        for entry in _of_sentence(document, syntax, times, [(pair, link)], corrected={}):
            entry.doubt, entry.confidence = "no event found", 0
            yield entry


def _of_sentence(
    document: Document,
    syntax: Syntax,
    times: list[Time],
    linked: list[tuple[Pair, Link]],
    corrected: dict[tuple[str, str], Link],
) -> list[Entry]:
    statuses = Statuses(syntax)
    placer, phrases = Placer(document, syntax, statuses, times), Phrases(syntax, statuses)
    by_event: dict[str, list[_Draft]] = {}
    for pair, link in linked:
        entry = placer.place(pair, link)
        if entry.relation is not link.relation:
            corrected[pair.ids] = replace(
                link, relation=entry.relation, confidence=entry.confidence
            )
        if not placer.is_idle(entry, pair):
            by_event.setdefault(pair.event.id, []).append(_Draft(entry, pair))
    drafts = [draft for rivals in by_event.values() for draft in _most_telling(rivals)]
    for draft in drafts:
        time = placer.time_words(draft.pair.time)
        draft.words = phrases.words(draft.pair.event_word, time)
        draft.needed = [draft.pair.event_word, *time]
    drafts = _distinct(drafts)
    for draft in drafts:
        if placer.is_direct(draft.pair):
            draft.words -= _repeated_date(syntax, draft)
        cut = phrases.surplus(draft.words, draft.needed)
        draft.entry.phrase = spell(syntax, draft.words - cut, cut)
        draft.entry.is_subordinate = any(
            syntax.relations[word] == "advcl" and syntax.heads[word] in draft.words
            for word in lineage(syntax.heads, draft.pair.event_word)
        )
    return sorted((draft.entry for draft in drafts), key=lambda entry: entry.event.start)


def _repeated_date(syntax: Syntax, draft: _Draft) -> set[int]:
    """The words "on Monday", where the entry's date says as much."""
    if not draft.entry.is_on_date:
        return set()
    time, word = words_of(syntax.sentence, draft.pair.time), draft.pair.time_word
    adverbial, verb = set(syntax.subtree(word)), syntax.heads[word]
    is_plain = (
        syntax.relations[word] in ("obl", "advmod")
        and syntax.markers[word] in ("", *WITHIN)
        and all(w in time or syntax.relations[w] in ("case", "punct") for w in adverbial)
        and syntax.forms[min(adverbial) - 1] not in _PART_OF_THE_TIME
    )
    # Below another verb, the time shows which of the two is dated.
    is_main = syntax.heads[verb] not in draft.words or (
        syntax.is_relative(verb) and draft.words.isdisjoint(syntax.below(verb, "nsubj"))
    )
    return adverbial if is_plain and is_main and len(draft.words - adverbial) > 1 else set()


def _most_telling(rivals: list[_Draft]) -> list[_Draft]:
    """Of one event's links: its dates, or else its nearest bounds, or else its best guess."""
    if len(rivals) == 1:
        return rivals
    rivals.sort(key=lambda draft: (len(draft.pair.path), -draft.entry.confidence))
    sure = [draft for draft in rivals if not draft.entry.doubt]
    dated = [draft for draft in sure if draft.entry.days]
    if on := [draft for draft in dated if draft.entry.is_on_date]:
        return list(_narrowest(on))
    nearest = rivals[0]
    # A bound from afar is no stand-in for the event's own date, even a doubtful one.
    if not sure or (nearest.entry.doubt and nearest.entry.days and len(nearest.pair.path) == 2):
        return [nearest]
    dated = [draft for draft in dated if len(draft.pair.path) == 2] or dated
    lower = [draft for draft in dated if draft.entry.earliest is not None]
    upper = [draft for draft in dated if draft.entry.latest is not None]
    return lower[:1] + upper[:1] or sure[:1]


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
            if draft.pair.event_word not in other.words:
                continue
            same_words, told = draft.words == other.words, other.entry
            together = entry.when == told.when and entry.section is told.section
            if together and (same_words or entry.status is told.status):
                _absorb(other, draft)
                break
            is_lesser = entry.doubt or not entry.is_on_date
            if same_words and is_lesser and entry.event is not told.event:
                break
        else:
            kept.append(draft)
    return kept


def _precedence(draft: _Draft) -> tuple[bool, bool, int, int]:
    entry = draft.entry
    return bool(entry.doubt), not entry.is_on_date, -len(draft.words), len(draft.pair.path)


def _absorb(whole: _Draft, part: _Draft) -> None:
    """The phrase is the longer one, and the link is that of the event nearest the time."""
    whole.needed.append(part.pair.event_word)
    nearer, farther = sorted((whole, part), key=_distance)
    if nearer.entry.status is farther.entry.status:
        nearer.entry.also += farther.entry.event, *farther.entry.also
    whole.entry, whole.pair = nearer.entry, nearer.pair


def _distance(draft: _Draft) -> tuple[int, bool]:
    return len(draft.pair.path), draft.entry.status is Status.FACT
