"""Builds one timeline from the statements of many documents. It reads no trees."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from tlink.chronology.converting import Converter
from tlink.chronology.digests import Digest, Digester
from tlink.chronology.folding import fold
from tlink.chronology.gathering import Gatherer
from tlink.chronology.happenings.reusing import Memory
from tlink.chronology.importance import mark_leading, rank, select
from tlink.chronology.merging import joined
from tlink.chronology.ordering import order_of
from tlink.chronology.review.overlay import Reviewer
from tlink.chronology.who.names import entries_of, people_of
from tlink.document.model import Document
from tlink.protocols.chronology import Chronology, Entry, TimelineOptions
from tlink.runtime.garbage import collection_put_off
from tlink.runtime.shelves import NewShelf, Picked, Shelf, plain_shelf


def build_chronology(documents: Iterable[Document], options: TimelineOptions) -> Chronology:
    """The timeline of annotated documents. They are read once, and none is kept."""
    builder = Builder(options)
    for document in documents:
        builder.add(document)
    return builder.chronology()


class Builder:
    """Takes in documents one by one, and then gives their timeline, once.

    `shelf` makes what holds the mentions and the entries meanwhile. With a `memory`, the next
    builder that has it does less.
    """

    def __init__(
        self,
        options: TimelineOptions,
        shelf: NewShelf[Any] = plain_shelf,
        memory: Memory | None = None,
    ) -> None:
        self._options, self._shelf, self._digester = options, shelf, Digester(options)
        self._converter, self._reviewer = Converter(options), Reviewer(options)
        self._gatherer = Gatherer(options, self._converter, shelf, memory)
        self._documents = self._untimed_events = 0

    @collection_put_off()
    def add(self, document: Document, digest: Digest | None = None) -> None:
        """With its digest, which is used up, a document needs its annotations only for a review."""
        digest = digest or self._digester.digest(document)
        self._gatherer.add(document, digest)
        self._reviewer.see(self._documents, document)
        self._documents += 1
        self._untimed_events += digest.untimed_events

    def chronology(self) -> Chronology:
        entries, chronology = self.finish()
        chronology.entries = list(entries)
        return chronology

    @collection_put_off()
    def finish(self) -> tuple[Sequence[Entry], Chronology]:
        """The entries, which are read from a shelf, and the chronology without them."""
        options, entries = self._options, self._ranked(*self._joined())
        review = self._reviewer.outcome(entries)
        if options.decisions:
            reviewed = self._shelf(Entry)
            reviewed.extend(review.each_applied_to(entries))
            entries = Picked(reviewed, range(len(reviewed)))
        chosen, warnings = entries, self._converter.warnings() + self._reviewer.warnings
        if options.who is not None:
            places, of_name = entries_of(entries, options.who)
            chosen, warnings = entries.pick(places), warnings + of_name
        if options.conflicts or options.top is not None:
            chosen = chosen.pick(select(chosen, options))
        unselected, rejected = len(entries) - len(chosen), len(review.rejected)
        summary = Chronology([], self._untimed_events, warnings, [], unselected, rejected)
        return chosen.pick(order_of(chosen)), summary

    def _joined(self) -> tuple[Shelf[Entry], Sequence[int], Sequence[int]]:
        """An entry for each happening, with its echoes, and the document whose words it shows."""
        entries: Shelf[Entry] = self._shelf(Entry)
        echoes, documents = array("i"), array("i")
        happenings = self._gatherer.happenings()
        del self._gatherer  # its shelves are then freed with the last happening
        for told, echoed in happenings:
            entries.append(entry := joined(told))
            echoes.append(echoed)
            documents.append(entry.mentions[0].document)
        return entries, echoes, documents

    def _ranked(
        self, entries: Shelf[Entry], echoes: Sequence[int], documents: Sequence[int]
    ) -> Picked[Entry]:
        """Folds and ranks a document's entries at a time, and keeps their order."""
        ranked: Shelf[Entry] = self._shelf(Entry)
        kept: list[int] = []
        by_document = sorted(range(len(entries)), key=documents.__getitem__)
        for _, run in groupby(by_document, documents.__getitem__):
            own = {place: entries[place] for place in run}
            fold(own)
            rank(list(own.values()), [echoes[place] for place in own])
            for entry in own.values():
                entry.who = people_of(entry.mentions)
            ranked.extend(own.values())
            kept += own
        order = sorted(range(len(kept)), key=kept.__getitem__)
        mark_leading(ranked, order)
        return Picked(ranked, order)
