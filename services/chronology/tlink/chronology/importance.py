"""Scores the entries, marks those that a view leads with, and keeps those that were asked for."""

from collections.abc import Sequence

from tlink.protocols.chronology import Entry, Section, TimelineOptions

SHORT_TIMELINE = 25
"""In a timeline of up to so many entries, all are key."""
_PULL_OF_SOURCES = 3
"""The odds that an entry is important grow with this power of the number of its sources."""
_ECHO = 0.5
_OF_A_SEQUEL = 0.5
"""The odds are so much lower where a weightier entry has the same sentence and date."""
_SUREST = 0.99
_KEY = 0.5
_FEWEST_KEY = 10
_SECTIONS = {section: place for place, section in enumerate(Section)}


def rank(entries: Sequence[Entry], echoes: Sequence[int]) -> None:
    """Sets each entry's `importance` and `key`, given how many more documents may tell each."""
    scored = zip(map(_odds, entries, echoes), entries, strict=True)
    heard = set()
    for odds, entry in sorted(scored, key=lambda each: -each[0]):
        shown = entry.mentions[0]
        telling = entry.kind, shown.document, shown.statement.sentence.start, entry.label
        odds *= _OF_A_SEQUEL if telling in heard and entry.sources == 1 else 1
        entry.importance = round(odds / (odds + 1), 6)
        heard.add(telling)
    if len(entries) > SHORT_TIMELINE:
        for place, entry in enumerate(_best_first(entries)):
            is_important = entry.section is Section.DATED and entry.importance >= _KEY
            entry.key = is_important or place < _FEWEST_KEY or entry.conflict is not None


def _odds(entry: Entry, echoes: int) -> float:
    own = min(max(mention.statement.importance for mention in entry.mentions), _SUREST)
    return own / (1 - own) * (entry.sources + echoes * _ECHO) ** _PULL_OF_SOURCES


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
