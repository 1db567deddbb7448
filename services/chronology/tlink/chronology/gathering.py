"""Gathers a collection's mentions document by document, and then groups them by happening."""

from array import array
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from tlink.chronology.converting import Converter
from tlink.chronology.copies import Messages
from tlink.chronology.digests import Digest
from tlink.chronology.entries import entry_of
from tlink.chronology.grouping import Grouping, group
from tlink.chronology.happenings.profiling import NO_MENTION, OUTLINE
from tlink.chronology.happenings.reusing import Memory, Reuse
from tlink.chronology.happenings.telling import day_written
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.mentions import passing_mention
from tlink.chronology.who.names import joined_names
from tlink.document.model import Document
from tlink.protocols.chronology import Entry, EntryKind, Mention, TimelineOptions
from tlink.runtime.shelves import NewShelf, Shelf

_UNTOLD = -1


class Gatherer:
    """Mentions that say the same in the same words are copies, and share one telling."""

    def __init__(
        self,
        options: TimelineOptions,
        converter: Converter,
        shelf: NewShelf[Any],
        memory: Memory | None = None,
    ) -> None:
        self._min_confidence, self._converter = options.min_confidence, converter
        self._mentions: Shelf[Mention] = shelf(Mention)
        self._tellings = Tellings(shelf)
        self._reuse = Reuse(memory) if memory else None
        self._ids: list[str] = []
        self._ages: list[float] = []
        self._uses_of_ids: dict[str, int] = {}
        self._names: Counter[str] = Counter()
        self._messages, self._sendings = Messages(), set[int]()
        self._first_with: dict[Hashable, int] = {}
        # By the place of a mention: that of its first copy, and for a first copy, of its telling.
        self._first_copy, self._telling_of = array("i"), array("i")

    def add(self, document: Document, digest: Digest) -> None:
        """Takes in the next document, of which it reads only the id, date, text and header."""
        number, start = len(self._ids), len(self._mentions)
        self._ids.append(document.id)
        self._ages.append(day_written(document))
        # "Day 3" of one story is not "day 3" of another.
        keys: list[Hashable] = [
            (key, number) if is_own else key for key, is_own in digest.copy_keys
        ]
        if document.message:
            keys[0] = self._messages.key(document, keys[0])
            self._sendings.add(start)
        firsts = list(map(self._first_with.setdefault, keys, range(start, start + len(keys))))
        self._first_copy.extend(firsts)
        self._telling_of.extend([_UNTOLD] * len(keys))
        for mention in digest.mentions:
            mention.document = number
            self._make_id_unique(mention)
        self._names.update(name for mention in digest.mentions for name in mention.statement.who)
        self._mentions.extend(digest.mentions)
        has_statements = len(keys) > bool(document.message)
        self._add_tellings(number, digest, firsts, has_statements=has_statements)

    def _add_tellings(
        self, number: int, digest: Digest, firsts: list[int], *, has_statements: bool
    ) -> None:
        """Leaves out those of copies, and all those of a document that says nothing new."""
        kept: list[int] = []
        is_news, start = not has_statements, len(self._tellings)
        outlines = np.frombuffer(digest.profile.outlines, OUTLINE)
        told = zip(outlines["mention"].tolist(), outlines["is_a_subject"].tolist(), strict=True)
        for place, (mention, is_a_subject) in enumerate(told):
            if is_a_subject:
                if kept[-1:] == [place - 1]:
                    kept.append(place)
            elif mention == NO_MENTION:
                kept.append(place)
            elif self._telling_of[firsts[mention]] == _UNTOLD:
                self._telling_of[firsts[mention]], is_news = start + len(kept), True
                kept.append(place)
        if is_news:
            if self._reuse:
                self._reuse.see(digest.fingerprint(), kept)
            is_whole = len(kept) == len(outlines)
            self._tellings.add(number, digest.profile if is_whole else digest.profile.only(kept))

    def happenings(self) -> Iterator[tuple[list[Entry], int]]:
        """For each, in the order in which they were first met, an entry for each of its mentions.

        With them comes the number of its echoes: the other documents that probably tell it, though
        not surely enough to merge.
        """
        self._first_with.clear()
        grouping, names = group(self._tellings, self._reuse), joined_names(self._names)
        for name, places in self._by_happening(grouping):
            entries = [self._entry(self._mentions[at], names, at) for at in places]
            if len(entries) > 1:
                entries.sort(key=self._age)
            for place in grouping.in_passing.get(name, ()):  # last, and so give no entry its id
                telling = self._tellings[place]
                mention = passing_mention(telling, self._ids[telling.document])
                self._make_id_unique(mention)
                entries.append(self._entry(mention, names))
            if echoes := grouping.likely_in.get(name, set()):
                echoes = echoes - {entry.mentions[0].document for entry in entries}
            yield entries, len(echoes)

    def _by_happening(self, grouping: Grouping) -> Iterator[tuple[int, list[int]]]:
        """The name of each group, or a number below 0 for mentions in none, and their places."""
        firsts = np.array(self._first_copy, np.intp)
        tellings = np.array(self._telling_of, np.intp)[firsts]
        names, is_told = -1 - firsts, tellings != _UNTOLD
        names[is_told] = grouping.names[tellings[is_told]]
        _, earliest, back = np.unique(names, return_index=True, return_inverse=True)
        order = np.lexsort((firsts, earliest[back]))
        starts = np.flatnonzero(np.diff(earliest[back][order], prepend=-1))
        places, spans = order.tolist(), pairwise([*starts.tolist(), len(order)])
        for name, (start, end) in zip(names[order[starts]].tolist(), spans, strict=True):
            yield name, places[start:end]

    def _age(self, entry: Entry) -> tuple[float, int, int]:
        number = entry.mentions[0].document
        return self._ages[number], number, entry.statement.word.start

    def _make_id_unique(self, mention: Mention) -> None:
        """Numbers the mentions that share an id, as those of "won in 1990 and 1995" do."""
        use = self._uses_of_ids[mention.id] = self._uses_of_ids.get(mention.id, 0) + 1
        if use > 1:
            mention.id = f"{mention.id}-{use}"

    def _entry(self, mention: Mention, names: dict[str, str], place: int | None = None) -> Entry:
        if who := mention.statement.who:
            mention.who = list(dict.fromkeys(map(names.__getitem__, who)))
        kind = EntryKind.MESSAGE if place in self._sendings else EntryKind.EVENT
        when = self._converter.convert(mention.statement)
        return entry_of(kind, mention, when, self._min_confidence)
