"""The entries of many documents as one timeline."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, replace

from tlink.archive.source import Source
from tlink.timeline import DEFAULT_CONFIDENCE
from tlink.timeline.entries import entries_of
from tlink.timeline.entry import Entry, Section

_TELLING_WORDS = 7
"""A phrase this long identifies a sentence even after an editor has changed the rest."""


@dataclass(frozen=True, slots=True)
class Mention:
    """An entry in the document that it came from."""

    entry: Entry
    source: Source

    @property
    def sentence(self) -> str:
        start, end = self.entry.sentence
        return " ".join(self.source.document.text[start:end].split())

    @property
    def page(self) -> int | None:
        return bisect_right(self.source.pages, self.entry.event.start) or None

    @property
    def place(self) -> str:
        return f"{self.source.name}, page {self.page}" if self.page else self.source.name


Copies = list[Mention]
"""The places that tell one thing in the same words, the earliest document first."""


class Timeline:
    def __init__(self, min_confidence: float = DEFAULT_CONFIDENCE) -> None:
        self.min_confidence = min_confidence
        self.sources: list[Source] = []
        self.untimed_events = 0
        self._groups: dict[Hashable, Copies] = {}

    def add(self, source: Source) -> None:
        """Takes in an annotated document."""
        document = source.document
        entries = entries_of(document, self.min_confidence)
        self.untimed_events += len(document.events) - len({link.event for link in document.links})
        # The parse is most of a document's size, and is no longer needed.
        source = replace(source, document=replace(document, sentences=[], links=[]))
        self.sources.append(source)
        for entry in entries:
            mention = Mention(entry, source)
            self._groups.setdefault(_copy_key(mention), []).append(mention)

    def groups(self) -> list[Copies]:
        """Dated entries in the order of time; then the undated; then the doubtful."""
        sections = {section: place for place, section in enumerate(Section)}
        groups = [sorted(copies, key=_age) for copies in self._groups.values()]
        return sorted(groups, key=lambda g: (sections[g[0].entry.section], g[0].entry.order))

    def counts(self) -> Counter[Section]:
        return Counter(copies[0].entry.section for copies in self._groups.values())

    def summary(self) -> str:
        counts = self.counts()
        entries = ", ".join(f"{counts[section]:,} {section}" for section in Section)
        return (
            f"Entries: {entries}. Events with no time in their sentence: {self.untimed_events:,}."
        )


def _copy_key(mention: Mention) -> Hashable:
    entry = mention.entry
    words = re.findall(r"\w+", entry.phrase.casefold())
    if len(words) < _TELLING_WORDS:
        words += re.findall(r"\w+", mention.sentence.casefold())
    return "".join(words), entry.when.casefold(), entry.status, entry.section


def _age(mention: Mention) -> float:
    date = mention.source.document.date
    return date.toordinal() if date else float("inf")
