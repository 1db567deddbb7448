"""How a timeline tells a story from many articles, from the raw text of Event StoryLine's topics.

Each topic is one collection. ECB+ says which of its events are one happening, and Event StoryLine
when they were. Two things are measured:

- Whether the happening that is told most often leads the timeline, once and with the right date.
- Whether a conflict is flagged after one article's date for a happening is rewritten at random.
"""

import argparse
import datetime
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from benchmarks.tables import print_header, print_row
from benchmarks.timeline_accuracy import from_raw_text, respaced, storyline, touch
from tlink.api import Annotator
from tlink.chronology.collection import build_chronology
from tlink.document import Document, Event, Relation, Time
from tlink.document.ranges import date_range, iso_day
from tlink.formats.corpora.alignment import Alignment
from tlink.formats.corpus import read_corpus
from tlink.protocols.chronology import ConflictKind, Entry, Section, TimelineOptions
from training.corpora import DATA
from training.happenings.data import TOPICS

LEADING = 3
CHANGES_OF_A_HAPPENING = 3
MOST_DAYS_MOVED = 180
_PREPOSITION = re.compile(r"(?i)\b(?:on|in|at|since|from|of|until|by|for)\s+$")


class Dating(NamedTuple):
    """The experts put an event of this document within this time, which is one day."""

    document: int
    time: Time
    day: int
    in_one_sentence: bool


@dataclass
class Happening:
    """Its events by the place of their document, and what the experts date them by."""

    events: list[tuple[int, Event]] = field(default_factory=list)
    datings: list[Dating] = field(default_factory=list)

    @property
    def day(self) -> int | None:
        days = Counter(dating.day for dating in self.datings)
        return max(days, key=days.__getitem__, default=None)

    def mentions_in(self, entry: Entry) -> list[bool]:
        """For each of the entry's mentions, whether it is of this happening."""
        return [
            any(n == mention.document and touch(e, mention.statement.word) for n, e in self.events)
            for mention in entry.mentions
        ]


def happenings_of(topic: str, experts: list[Document]) -> list[Happening]:
    """The topic's happenings, the most often told first."""
    corpus = read_corpus([DATA / "ecb-plus" / "topics" / topic])
    marked = {document.id: respaced(document) for document in corpus.documents}
    found: defaultdict[str, Happening] = defaultdict(Happening)
    for number, document in enumerate(experts):
        if (twin := marked.get(document.id)) is None:
            continue
        alignment, times = Alignment(twin.text, document.text), {t.id: t for t in document.times}
        names = {alignment.span(e.start, e.end): e.happening for e in twin.events if e.happening}
        starts = {span[0]: name for span, name in names.items() if span}
        events = {event.id: event for event in document.events if event.start in starts}
        for event in events.values():
            found[starts[event.start]].events.append((number, event))
        for link in document.links:
            event, time = events.get(link.event), times[link.time]
            days = date_range(time.value)
            if event and link.relation is Relation.OVERLAP and days and days.first == days.last:
                between = document.text[min(event.start, time.start) : max(event.end, time.end)]
                dating = Dating(number, time, days.first, "\n" not in between)
                found[starts[event.start]].datings.append(dating)
    return sorted(found.values(), key=lambda happening: -len(happening.events))


class Lead(NamedTuple):
    """`entries` counts the dated entries that show the happening. The rest is about the one that
    has most of its mentions: its `rank` by importance, from 1, and whether it has the right day."""

    entries: int
    mentions: int
    rank: int | None
    is_right: bool


def lead_of(happening: Happening, entries: list[Entry]) -> Lead:
    dated = sorted((e for e in entries if e.section is Section.DATED), key=lambda e: -e.importance)
    own = list(map(happening.mentions_in, dated))
    best = max(range(len(dated)), key=lambda place: sum(own[place]))
    if not any(own[best]):
        return Lead(0, 0, None, False)
    when, day = dated[best].when, happening.day
    is_right = day is not None and when.start == when.end == iso_day(day)
    return Lead(max(1, sum(each[0] for each in own)), sum(own[best]), best + 1, is_right)


def changes(
    happening: Happening, experts: list[Document], chance: random.Random
) -> Iterator[tuple[int, Document, str]]:
    """Some of the articles that give its day, each with another day written in, and that day."""
    stated = [d for d in happening.datings if d.in_one_sentence and d.day == happening.day]
    numbers = sorted({dating.document for dating in stated})
    if len(numbers) < 2:
        return
    for number in chance.sample(numbers, min(len(numbers), CHANGES_OF_A_HAPPENING)):
        document, text, true_day = experts[number], experts[number].text, happening.day
        # What is past stays past, as it would after a slip of the pen.
        today = document.date.toordinal() if document.date else true_day
        last = today if true_day <= today else true_day + MOST_DAYS_MOVED
        days = range(true_day - MOST_DAYS_MOVED, min(last, true_day + MOST_DAYS_MOVED) + 1)
        day = datetime.date.fromordinal(chance.choice([d for d in days if d != true_day]))
        spans = {(d.time.start, d.time.end) for d in stated if d.document == number}
        for start, end in sorted(spans, reverse=True):
            is_bare = not _PREPOSITION.search(text[:start]) and text[end : end + 1] not in "'’"
            text = f"{text[:start]}{'on ' * is_bare}{day:%B} {day.day}, {day.year}{text[end:]}"
        yield number, Document(document.id, text, document.date), day.isoformat()


def is_flagged(entries: list[Entry], number: int, day: str) -> bool:
    return any(
        mention.document == number and mention.when and mention.when.start == day
        for entry in entries
        if entry.conflict and entry.conflict.kind is ConflictKind.DATE
        for side in entry.conflict.sides
        for mention in entry.mentions_on(side)
    )


def is_merged(happening: Happening, entries: list[Entry], number: int) -> bool:
    """Whether a dated entry holds this article's mention of the happening, and another's."""
    return any(
        is_own and mention.document == number
        for entry in entries
        if entry.section is Section.DATED and len({each.document for each in entry.mentions}) > 1
        for mention, is_own in zip(entry.mentions, happening.mentions_in(entry), strict=True)
    )


def timeline(documents: list[Document]) -> list[Entry]:
    return build_chronology(documents, TimelineOptions()).entries


def measure(topic: str, experts: list[Document], annotator: Annotator) -> Counter[str]:
    """Prints the topic's row, and returns its counts."""
    documents = [predicted for _, predicted in from_raw_text(annotator, experts)]
    entries, happenings = timeline(documents), happenings_of(topic, experts)
    lead, chance = lead_of(happenings[0], entries), random.Random(topic)
    leads = lead.is_right and lead.rank <= LEADING
    counts = Counter(leads=int(leads), alone=int(leads and lead.entries == 1))
    counts.update(entries=len(entries), flags=sum(bool(entry.conflict) for entry in entries))
    for happening in happenings:
        for number, changed, day in changes(happening, experts, chance):
            edited = [*documents[:number], annotator.annotate(changed), *documents[number + 1 :]]
            flagged = is_flagged(timeline(edited), number, day)
            merged = is_merged(happening, entries, number)
            counts.update(changed=1, flagged=int(flagged), merged=int(merged))
            counts.update(both=int(flagged and merged))
    shown = (counts[name] for name in ("changed", "flagged", "flags"))
    print_row(topic, len(happenings[0].events), *lead, *shown)
    return counts


def main(development: bool) -> None:
    annotator, topics = Annotator(), defaultdict(list)
    for document in storyline(development=development):
        topic = document.id.partition("_")[0]
        if int(topic) not in TOPICS["test"] or not development:
            topics[topic].append(document)
    print_header("topic", "told", *Lead._fields, "changed", "flagged", "flags unchanged")
    total = sum((measure(*topic, annotator) for topic in topics.items()), Counter())
    print(
        f"\nThe happening that is told most is among the first {LEADING}, with the right day, in "
        f"{total['leads']} of {len(topics)} topics; in {total['alone']} it is also one entry.\n"
        f"Changed dates that are flagged: {total['flagged']} of {total['changed']}; and "
        f"{total['both']} of the {total['merged']} whose mention was merged before the change.\n"
        f"Flags in the unchanged topics: {total['flags']}, of {total['entries']:,} entries."
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
