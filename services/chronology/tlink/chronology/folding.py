"""Folds an entry into another from its sentence, which has its date and already says all of it."""

from collections import defaultdict
from functools import lru_cache
from itertools import permutations, product

from tlink.chronology.copies import wording
from tlink.protocols.chronology import Entry, EntryKind, Section

_MOST_IN_A_SENTENCE = 12
_SOURCE = ", according to "
_OF_AN_ATTRIBUTION = frozenset("that has have had the on in at".split())


def fold(entries: dict[int, Entry]) -> None:
    """Moves the mentions among one document's entries, and removes those that have lost theirs."""
    by_sentence: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    for place, entry in entries.items():
        if entry.kind is EntryKind.EVENT:
            by_sentence[entry.statement.sentence.start, entry.label].append(place)
    for places in by_sentence.values():
        if len(places) == 1:
            continue
        pairs = permutations(places[:_MOST_IN_A_SENTENCE], 2)
        for adds_nothing, (own, other) in product((_attributes, _is_part), pairs):
            part, kept = entries.get(own), entries.get(other)
            if part and kept and adds_nothing(part, kept) and _may_go(part, kept):
                kept.mentions += entries.pop(own).mentions


def _may_go(entry: Entry, kept: Entry) -> bool:
    """An entry that other sentences tell too stands on its own."""
    sentence = entry.statement.sentence
    return (
        entry.statement.status is kept.statement.status
        and entry.sources == 1
        and entry.conflict is None
        and all(each.statement.sentence == sentence for each in entry.mentions)
    )


def _is_part(entry: Entry, kept: Entry) -> bool:
    """ "A report published" is part of "A report published last week found a leak"."""
    claim = entry.statement.phrase.partition(_SOURCE)[0]
    return entry.section is kept.section and _holds(kept.statement.phrase, claim)


def _attributes(entry: Entry, kept: Entry) -> bool:
    """ "Police say he fled" adds nothing to "He fled, according to police"."""
    claim, _, source = kept.statement.phrase.partition(_SOURCE)
    if not source or kept.section not in (Section.DATED, entry.section):
        return False
    if not _holds(entry.statement.phrase, claim):
        return False
    before, _, after = _words(entry.statement.phrase).partition(_words(claim))
    framing = wording(f"{source} {entry.mentions[0].event} {kept.mentions[0].time or ''}")
    return _OF_AN_ATTRIBUTION.union(framing).issuperset(f"{before} {after}".split())


def _holds(phrase: str, claim: str) -> bool:
    """Whether the phrase has all the claim's words, in a row."""
    last = claim.rpartition(" ")[2].casefold()
    if last.isalpha() and last not in phrase.casefold():  # a quick no for most
        return False
    return _words(claim) in _words(phrase)


@lru_cache(maxsize=64)
def _words(phrase: str) -> str:
    return f" {' '.join(wording(phrase))} "
