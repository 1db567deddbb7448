"""Builds one timeline from the statements of many documents. It reads no trees."""

import re
from collections.abc import Hashable, Iterable, Sequence
from math import inf

from tlink.chronology.converting import Converter
from tlink.chronology.entries import entry_of
from tlink.chronology.importance import rank, select
from tlink.chronology.mentions import event_mentions, message_mention
from tlink.chronology.ordering import in_order
from tlink.chronology.review.overlay import Reviewer
from tlink.chronology.who.names import entries_of, join_names, people_of
from tlink.document.model import Document
from tlink.protocols.chronology import (
    Chronology,
    Entry,
    EntryKind,
    TimelineOptions,
)

_TELLING_WORDS = 7
"""A phrase this long identifies a sentence even after an editor has changed the rest."""
_WORD = re.compile(r"\w+")


def build_chronology(documents: Iterable[Document], options: TimelineOptions) -> Chronology:
    """The timeline of annotated documents. They are read once, and none is kept."""
    converter, reviewer = Converter(options), Reviewer(options)
    entries: list[Entry] = []
    ages: list[float] = []
    untimed_events = 0
    for number, document in enumerate(documents):
        ages.append(document.date.toordinal() if document.date else inf)
        reviewer.see(number, document)
        untimed_events += _count_untimed(document)
        found = [(EntryKind.EVENT, mention) for mention in event_mentions(document, number)]
        if message := message_mention(document, number):
            found.insert(0, (EntryKind.MESSAGE, message))
        for kind, mention in found:
            when = converter.convert(mention.statement)
            entries.append(entry_of(kind, mention, when, options.min_confidence))
    join_names([entry.mentions[0] for entry in entries])
    entries = _merge_copies(entries, ages)
    _make_ids_unique(entries)
    rank(entries)
    review = reviewer.outcome(entries)
    entries = review.applied_to(entries)
    for entry in entries:
        entry.who = people_of(entry.mentions)
    named, of_name = (entries, []) if options.who is None else entries_of(entries, options.who)
    chosen = select(named, options)
    unselected = len(entries) - len(chosen)
    warnings = converter.warnings() + reviewer.warnings + of_name
    return Chronology(
        in_order(chosen), untimed_events, warnings, [], unselected, len(review.rejected)
    )


def _count_untimed(document: Document) -> int:
    timed = {link.event for link in document.links}
    timed.update(event for statement in document.statements for event in statement.events)
    return sum(event.id not in timed and event.when is None for event in document.events)


def _merge_copies(entries: Iterable[Entry], ages: Sequence[float]) -> list[Entry]:
    """Joins the entries that tell one thing in the same words, such as wire copies."""
    groups: dict[Hashable, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(_copy_key(entry), []).append(entry)
    for copies in groups.values():
        if len(copies) > 1:
            copies.sort(key=lambda entry: ages[entry.mentions[0].document])
            copies[0].mentions = [entry.mentions[0] for entry in copies]
    return [copies[0] for copies in groups.values()]


def _copy_key(entry: Entry) -> Hashable:
    mention, when = entry.mentions[0], entry.when
    words = _WORD.findall(mention.statement.phrase.casefold())
    if len(words) < _TELLING_WORDS:
        words += _WORD.findall(mention.sentence.casefold())
    # "Day 3" of one story is not "day 3" of another.
    counts_days = when is not None and not (when.start or when.end) and when.origin is not None
    story = mention.document if counts_days else None
    clock = when and (when.start_time, when.zone)
    status = mention.statement.status
    return "".join(words), entry.label.casefold(), clock, story, status, entry.section, entry.kind


def _make_ids_unique(entries: Iterable[Entry]) -> None:
    """Numbers the mentions that share an id, as those of "won in 1990 and 1995" do."""
    uses: dict[str, int] = {}
    for entry in entries:
        for mention in entry.mentions:
            use = uses[mention.id] = uses.get(mention.id, 0) + 1
            if use > 1:
                mention.id = f"{mention.id}-{use}"
        entry.id = entry.mentions[0].id
