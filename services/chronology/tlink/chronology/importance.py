"""Scores the entries, marks those that a view leads with, and keeps those that were asked for."""

from collections.abc import Sequence

from tlink.protocols.chronology import Entry, Section, TimelineOptions

SHORT_TIMELINE = 25
"""In a timeline of up to so many entries, all are key."""
_PULL_OF_SOURCES = 3
"""The odds that an entry is important grow with this power of the number of its sources."""
_ECHO = 0.5
_SUREST = 0.99
_KEY = 0.5
_FEWEST_KEY = 10
_SECTIONS = {section: place for place, section in enumerate(Section)}


def rank(entries: Sequence[Entry], echoes: Sequence[int]) -> None:
    """Sets each entry's `importance` and `key`, given how many more documents may tell each."""
    for entry, more in zip(entries, echoes, strict=True):
        own = min(max(mention.statement.importance for mention in entry.mentions), _SUREST)
        odds = own / (1 - own) * (entry.sources + more * _ECHO) ** _PULL_OF_SOURCES
        entry.importance = round(odds / (odds + 1), 4)
    if len(entries) > SHORT_TIMELINE:
        for place, entry in enumerate(_best_first(entries)):
            is_important = entry.section is Section.DATED and entry.importance >= _KEY
            entry.key = is_important or place < _FEWEST_KEY or entry.conflict is not None


def select(entries: Sequence[Entry], options: TimelineOptions) -> list[Entry]:
    """The entries that `conflicts` and `top` ask for, in their given order."""
    kept = [entry for entry in entries if entry.conflict or not options.conflicts]
    if options.top is None:
        return kept
    best = {entry.id for entry in _best_first(kept)[: options.top]}
    return [entry for entry in kept if entry.id in best]


def _best_first(entries: Sequence[Entry]) -> list[Entry]:
    """A dated entry outranks any that is not."""
    return sorted(entries, key=lambda entry: (_SECTIONS[entry.section], -entry.importance))
