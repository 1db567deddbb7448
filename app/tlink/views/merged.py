"""The timeline of an archive: its sources, and the chronology that is built from them."""

import datetime
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from tlink.archive.source import Source
from tlink.chronology.collection import Builder, build_chronology
from tlink.chronology.converting import check_options
from tlink.chronology.happenings.reusing import Memory
from tlink.chronology.review.decisions import Action
from tlink.chronology.review.labels import corrected_documents
from tlink.document.model import DateSource
from tlink.protocols.chronology import Chronology, Entry, Mention, Section, TimelineOptions

_FOLDERS = re.compile(r"(?<![^\s(\"'])(?:/[^/\n:]+)+/")


class Timeline:
    """Sources, and the chronology of them.

    Takes in annotated sources one by one. A mention's `document` indexes `sources`.

    The documents' `trees` are most of their size, and are kept only if asked for.
    `left_out` has a line for each file, or part of one, that was not read.
    """

    def __init__(self, options: TimelineOptions | None = None, *, trees: bool = False) -> None:
        self.options, self.trees = options or TimelineOptions(), trees
        check_options(self.options)
        self.sources: list[Source] = []
        self.left_out: list[str] = []
        self._chronology: Chronology | None = None
        self._dated: list[Source] | None = None

    def add(self, source: Source) -> None:
        """Takes in an annotated document."""
        source.digest = None  # it is large, and serves once
        if not self.trees and source.document.sentences:
            source = replace(source, document=replace(source.document, sentences=[]))
        self.sources.append(source)
        self._chronology = self._dated = None

    def build_from(self, sources: Iterable[Source], memory: Memory | None = None) -> None:
        """Adds these, and builds the chronology as they come, while other cores make the rest."""
        builder = Builder(self.options, memory=memory)
        for source in self.sources:
            builder.add(source.document)
        for source in sources:
            builder.add(source.document, source.digest)
            self.add(source)
        self.chronology = builder.chronology()

    @property
    def chronology(self) -> Chronology:
        """The chronology of the sources so far, built on first use."""
        if self._chronology is None:
            documents = (source.document for source in self.sources)
            self._chronology = build_chronology(documents, self.options)
        return self._chronology

    @chronology.setter
    def chronology(self, chronology: Chronology) -> None:
        self._chronology, self._dated = chronology, None

    @property
    def entries(self) -> list[Entry]:
        """Dated entries in the order of time; then the undated; then the doubtful."""
        return self.chronology.entries

    def dating(self, number: int) -> tuple[datetime.date | None, str | None]:
        """A document's date and where it came from, which may be the review."""
        if self._dated is None:
            may_differ = Action.DOCUMENT_DATE in self.options.decisions
            self._dated = corrected(self.sources, self.options)[0] if may_differ else self.sources
        source = self._dated[number]
        origin = source.date_source or source.document.date_source
        return source.document.date, origin and str(origin)

    def page(self, mention: Mention) -> int | None:
        """The page of a PDF that the mention is on."""
        pages = self.sources[mention.document].pages
        return bisect_right(pages, mention.statement.word.start) or None

    def place(self, mention: Mention) -> str:
        """The mention's file, with its page if it has one."""
        name, page = self.sources[mention.document].name, self.page(mention)
        return f"{name}, page {page}" if page else name

    def conflict_sides(
        self, entry: Entry, place: Callable[[Mention], str] | None = None
    ) -> list[str]:
        """Each side of the entry's conflict with who is on it: "5 May 2020 (a.txt, and 2 more)"."""
        described = []
        for side in entry.conflict.sides if entry.conflict else ():
            first, *others = dict.fromkeys(map(place or self.place, entry.mentions_on(side)))
            more = f", and {len(others)} more" if others else ""
            described.append(f"{side.label} ({first}{more})")
        return described

    def left_out_to_share(self) -> list[str]:
        """`left_out`, without the absolute paths that would tell where the files were kept."""
        return [_FOLDERS.sub("", line) for line in self.left_out]

    def counts(self) -> Counter[Section]:
        """The number of entries in each section."""
        return Counter(entry.section for entry in self.entries)

    def summary(self) -> str:
        """One line that counts the entries, and the events that have none."""
        counts, untimed = self.counts(), self.chronology.untimed_events
        entries = ", ".join(f"{counts[section]:,} {section}" for section in Section)
        if unselected := self.chronology.unselected:
            entries += f", and {unselected:,} more that do not fit the options"
        if rejected := self.chronology.rejected:
            entries += f", {rejected:,} rejected in review"
        return f"Entries: {entries}. Events with no time, and so not listed: {untimed:,}."


def corrected(
    sources: Sequence[Source], options: TimelineOptions
) -> tuple[list[Source], list[str]]:
    """The sources with a review's decisions written on them, and warnings of any that are not."""
    if not options.decisions:
        return list(sources), []
    documents, warnings = corrected_documents([s.document for s in sources], options.decisions)
    reviewed = [replace(s, document=d) for s, d in zip(sources, documents, strict=True)]
    for source in reviewed:
        if source.document.date_source == DateSource.REVIEW:
            source.date_source = DateSource.REVIEW
    return reviewed, warnings
