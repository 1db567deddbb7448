"""Scores the entries, marks those that a view leads with, and keeps those that were asked for."""

from collections.abc import Callable, Iterable, Sequence
from heapq import nsmallest

from tlink.protocols.chronology import Entry, Section, TimelineOptions
from tlink.runtime.shelves import Shelf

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
    """Sets the `importance` and `key` of one document's entries, given each one's echoes."""
    scored = zip(map(_odds, entries, echoes), entries, strict=True)
    heard = set()
    for odds, entry in sorted(scored, key=lambda each: -each[0]):
        telling = entry.kind, entry.statement.sentence.start, entry.label
        odds *= _OF_A_SEQUEL if telling in heard and entry.sources == 1 else 1
        entry.importance = round(odds / (odds + 1), 6)
        heard.add(telling)
        is_important = entry.section is Section.DATED and entry.importance >= _KEY
        entry.key = is_important or entry.conflict is not None


def mark_leading(entries: Shelf[Entry], order: Sequence[int]) -> None:
    """Makes the best few of a timeline's ranked entries key. `order` has their places."""
    count = _FEWEST_KEY if len(entries) > SHORT_TIMELINE else SHORT_TIMELINE
    for place in _best(count, entries.__getitem__, order):
        entry = entries[place]
        entry.key = True
        entries[place] = entry


def _odds(entry: Entry, echoes: int) -> float:
    own = min(max([mention.statement.importance for mention in entry.mentions]), _SUREST)
    return own / (1 - own) * (entry.sources + echoes * _ECHO) ** _PULL_OF_SOURCES


def select(entries: Sequence[Entry], options: TimelineOptions) -> list[int]:
    """The places of the entries that `conflicts` and `top` ask for, in order."""
    kept = [place for place, entry in enumerate(entries) if entry.conflict or not options.conflicts]
    return kept if options.top is None else sorted(_best(options.top, entries.__getitem__, kept))


def _best(count: int, entry_at: Callable[[int], Entry], places: Iterable[int]) -> list[int]:
    """A dated entry outranks any that is not."""

    def standing(place: int) -> tuple[int, float]:
        entry = entry_at(place)
        return _SECTIONS[entry.section], -entry.importance

    return nsmallest(count, places, key=standing)
