"""What every export says of a chronology, in a reader's words. The formats only lay it out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from tlink.chronology.ordering import has_zones
from tlink.document.model import Status
from tlink.protocols.chronology import Entry, Mention, Section
from tlink.views.merged import Timeline

HEADER = ("No.", "Date", "Fact", "Source", "Status")
NOT_READ = "Not read"

_HEADINGS = {
    Section.DATED: "",
    Section.UNDATED: "Entries with no calendar date",
    Section.DOUBTFUL: "Doubtful entries, to be checked against their sources",
}
STATUS_WORDS = {
    Status.FACT: "Stated as fact",
    Status.PLANNED: "Planned or due",
    Status.ALLEGED: "Alleged",
    Status.DENIED: "Denied",
    Status.NEGATED: "Did not happen",
    Status.POSSIBLE: "Possible",
    Status.CONDITIONAL: "Conditional",
    Status.ATTEMPTED: "Attempted",
}
_MOST_CITED = 5
_MOST_UNREAD = 1000
_ROW = re.compile(r"(?i)(?:(?<=\.[ct]sv)|(?<=\.xlsx))#(\d+)(?=#|$)")
_QUOTED = re.compile(r"#quoted-(\d+)")
# Line ends, and what XML cannot hold or a font cannot draw: controls, lone surrogates and marks
# that stand for a lost character.
_UNPRINTABLE = re.compile(
    r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufeff\ufffc\ufffe\uffff]+"
)


class HandoutRow(NamedTuple):
    """One entry in words. Each text is a single line, and is empty if there is nothing to say."""

    entry: Entry
    number: int
    date: str
    fact: str
    sources: list[str]
    status: str
    who: str
    according_to: str
    conflict: str
    quotation: str

    @property
    def remarks(self) -> list[str]:
        """The lines that go under the fact."""
        labelled = (
            ("Who:", self.who),
            ("According to", "" if "according to" in self.fact.lower() else self.according_to),
            ("Sources disagree:", self.conflict),
        )
        return [f"{label} {text}" for label, text in labelled if text]

    @property
    def details(self) -> list[str]:
        """All but the date and the fact, for a format that has no columns."""
        quoted = [f"“{self.quotation}”"] if self.quotation else []
        cited = f"Source: {'; '.join(self.sources)}"
        return [*quoted, *self.remarks, f"Status: {self.status}", cited]


@dataclass
class Handout:
    """Some entries of a timeline, under a title."""

    timeline: Timeline
    entries: list[Entry]
    title: str
    note: str | None = None
    mentions: bool = False

    def __post_init__(self) -> None:
        self.title = one_line(self.title)

    @property
    def preamble(self) -> list[str]:
        """The lines under the title. They tell a reader if the entries are only a part."""
        count, documents = len(self.entries), len(self.timeline.sources)
        total = len(self.timeline.entries) + self.timeline.chronology.unselected
        part = f"{count:,} of " if count < total else ""
        scope = f"{part}{_counted(total, 'entry', 'entries')}"
        return [f"{scope}, from {_counted(documents, 'document', 'documents')}.", *self.cautions]

    @property
    def cautions(self) -> list[str]:
        """The caller's note, and how much was not read."""
        lines = [one_line(self.note)] if self.note else []
        if unread := len(self.timeline.left_out):
            lines.append(f"Files or parts of files that could not be read: {unread:,}.")
        return lines

    @property
    def unread(self) -> list[str]:
        """The closing list: each file or part that was not read, and why."""
        lines = list(map(one_line, self.timeline.left_out_to_share()))
        if (more := len(lines) - _MOST_UNREAD) > 0:
            lines[_MOST_UNREAD:] = [f"And {more:,} more, which an .xlsx export lists."]
        return lines

    @cached_property
    def rows(self) -> list[HandoutRow]:
        """Numbered from 1, a section after another, and in the given order within each."""
        ordered = (e for section in Section for e in self.entries if e.section is section)
        return [self._row(entry, number) for number, entry in enumerate(ordered, 1)]

    def sections(self) -> Iterator[tuple[str, list[HandoutRow]]]:
        """The sections that have rows, each with its heading. The dated need none."""
        for section, heading in _HEADINGS.items():
            if rows := [row for row in self.rows if row.entry.section is section]:
                yield heading, rows

    def _row(self, entry: Entry, number: int) -> HandoutRow:
        statement = entry.statement
        sources = list(dict.fromkeys(map(self._cite, entry.mentions)))
        if len(sources) > _MOST_CITED + 1:
            sources[_MOST_CITED:] = [f"and {len(sources) - _MOST_CITED:,} more"]
        return HandoutRow(
            entry,
            number,
            date=one_line(entry.label),
            fact=one_line(statement.phrase),
            sources=sources,
            status=one_line(_status(entry)),
            who=one_line("; ".join(entry.who)),
            according_to=one_line(entry.according_to or ""),
            conflict=one_line(" / ".join(self.timeline.conflict_sides(entry, self._cite))),
            quotation=one_line(entry.mentions[0].sentence),
        )

    def _cite(self, mention: Mention) -> str:
        file = self.timeline.sources[mention.document].file
        place = self._short_names[file] + self.timeline.place(mention).removeprefix(file)
        return one_line(_QUOTED.sub(r", quoted message \1", _ROW.sub(r", row \1", place)))

    @cached_property
    def _short_names(self) -> dict[str, str]:
        return short_names(source.file for source in self.timeline.sources)


def short_names(files: Iterable[str]) -> dict[str, str]:
    """Each file's name, after only as many of its folders as tell it from the others.

    The rest of a path means nothing to a recipient, and may name a client.
    """
    names, remaining, depth = {}, {file: PurePath(file).parts for file in files}, 0
    while remaining:
        depth += 1
        uses = Counter(parts[-depth:] for parts in remaining.values())
        for file, parts in list(remaining.items()):
            if uses[parts[-depth:]] == 1 or depth > len(parts):
                names[file] = PurePath(*parts[-depth:]).as_posix()
                del remaining[file]
    return names


def one_line(text: str) -> str:
    """Users' text with a space for each run of white space and unprintable characters."""
    return _UNPRINTABLE.sub(" ", text).strip()


def is_plan(entry: Entry) -> bool:
    """Whether it is something to come or to be done: "will open", "must pay by"."""
    return entry.statement.status is Status.PLANNED


def is_in_calendar(entry: Entry) -> bool:
    """Whether it is a plan or deadline whose days a calendar program can hold."""
    days = [day for day in (entry.when.start, entry.when.end) if day] if entry.when else []
    is_held = all(has_zones(day) and len(day) == len("YYYY-MM-DD") for day in days)
    return is_plan(entry) and bool(days) and is_held


def is_on_axis(entry: Entry) -> bool:
    """Whether it is on the timeline, with a day in the calendar."""
    when = entry.when
    return entry.section is Section.DATED and bool(when and (when.start or when.end))


def _status(entry: Entry) -> str:
    statement = entry.statement
    words = STATUS_WORDS[statement.status]
    if statement.is_subordinate and statement.status is not Status.FACT:
        words += f" (“{entry.mentions[0].event}”)"
    if entry.conflict:
        words += "; disputed"
    return f"{words}; doubtful: {entry.doubt}" if entry.doubt else words


def _counted(count: int, one: str, several: str) -> str:
    return f"{count:,} {one if count == 1 else several}"
