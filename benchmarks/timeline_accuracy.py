"""How many of a timeline's dated entries are right, from raw text, on corpora no model has seen.

The experts link few of the pairs, so each entry is right, wrong, or one that they are silent on.
With --development, shows each confidence on the topics that the default was chosen on.
"""

import argparse
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from tlink.api import Annotator
from tlink.cli.output import print_table
from tlink.document import Document, Relation
from tlink.document.model import Event, Span, Time
from tlink.document.ranges import date_range, day_number, day_range
from tlink.document.spans import by_sentence
from tlink.formats.corpus import read_corpus
from tlink.protocols.chronology import DEFAULT_CONFIDENCE
from training.corpora import DATA

DEVELOPMENT_TOPICS = {"1", "4", "7", "12", "14", "18", "20", "23", "30", "33", "37"}
_TOKEN_GAP = re.compile(
    r"""(?x) [ ](?=[,.;:!?%)”/]|['’]s\b) | (?<=[($“/])[ ] | (?<=\d[ ][:.])[ ](?=\d)
    | (?<=\b\w[ ]\.)[ ](?=\w[ ]\.) | (?<=[a-z\d])[ ](?=-[ ][a-z\d])
    | (?<=[a-z\d][ ]-)[ ](?=[a-z\d])"""
)
Annotated = list[tuple[Document, Document]]


def storyline(*, development: bool) -> list[Document]:
    topics = sorted((DATA / "eventstoryline" / "v1.5").iterdir())
    corpus = read_corpus(t for t in topics if (t.name in DEVELOPMENT_TOPICS) == development)
    return [respaced(document) for document in corpus.documents]


def respaced(document: Document) -> Document:
    """The corpus keeps only tokens. This turns "Oct . 21 , 2011" back into what was published."""
    gaps = [gap.start() for gap in _TOKEN_GAP.finditer(document.text)]
    text = _TOKEN_GAP.sub("", document.text)

    def moved(span: Event | Time | Span) -> dict[str, int]:
        start, end = span.start, span.end
        return {"start": start - bisect_left(gaps, start), "end": end - bisect_left(gaps, end)}

    def respelled(mention: Event | Time) -> Event | Time:
        mention = replace(mention, **moved(mention))
        return replace(mention, text=text[mention.start : mention.end])

    return replace(
        document,
        text=text,
        sentences=[],
        events=list(map(respelled, document.events)),
        times=list(map(respelled, document.times)),
        judged=[Span(**moved(span)) for span in document.judged],
    )


def from_raw_text(annotator: Annotator, experts: list[Document]) -> Annotated:
    """Each document of the experts with what is predicted from its text and date alone."""
    predicted = annotator.annotate_all(Document(d.id, d.text, d.date) for d in experts)
    return list(zip(experts, predicted, strict=True))


class Placing(NamedTuple):
    """An event's relation to a time, and the first and last day that this allows, if any."""

    events: list[Event | Span]
    time: Time | None
    relation: Relation
    days: tuple[float, float] | None


def expert_entries(document: Document) -> Iterator[Placing]:
    """The experts' links, so that both sides are read as ranges of days."""
    events, times = {e.id: e for e in document.events}, {t.id: t for t in document.times}
    for link in document.links:
        time = times[link.time]
        is_now = time.value == "PRESENT_REF" and document.date
        days = day_range(document.date) if is_now else date_range(time.value)
        allowed = days and {
            Relation.BEFORE: (-inf, days.first - (not days.clock)),
            Relation.BEFORE_OR_OVERLAP: (-inf, days.last),
            Relation.OVERLAP: (days.first, days.last),
            Relation.OVERLAP_OR_AFTER: (days.first, inf),
            Relation.AFTER: (days.last + (not days.clock), inf),
        }.get(link.relation, (-inf, inf))
        yield Placing([events[link.event]], time, link.relation, allowed)


def dated_entries(document: Document, confidence: float) -> Iterator[Placing]:
    """The document's statements that reach the calendar part of a timeline."""
    events, times = {e.id: e for e in document.events}, {t.id: t for t in document.times}
    for statement in document.statements:
        when = statement.when
        if (
            when
            and (when.start or when.end)
            and not statement.doubt
            and statement.confidence >= confidence
        ):
            first = day_number(when.start) if when.start else -inf
            last = day_number(when.end) if when.end else inf
            told = [statement.word, *(events[event] for event in statement.events)]
            yield Placing(told, times.get(statement.time), statement.relation, (first, last))


def touch(first: Event | Time | Span, second: Event | Time | Span) -> bool:
    return first.start < second.end and second.start < first.end


def same_days(entry: Placing, expert: Placing) -> bool:
    """The same relation to the same days, where "up to" and "from" a date count as on it."""
    is_alike = entry.relation.coarse is expert.relation.coarse
    sides = zip(entry.days, expert.days, strict=True)
    closed = [ours == theirs for ours, theirs in sides if inf not in (abs(ours), abs(theirs))]
    return is_alike and bool(closed) and all(closed)


def agrees(entry: Placing, expert: Placing) -> bool:
    """The same days; or days that hold every day that the experts allow."""
    if not expert.days:
        return False
    (first, last), (expert_first, expert_last) = entry.days, expert.days
    return same_days(entry, expert) or (first <= expert_first and expert_last <= last)


def verdict(entry: Placing, experts: list[Placing]) -> str:
    about = [expert for expert in experts if touch(expert.events[0], entry.events[0])]
    if any(agrees(entry, expert) for expert in about):
        return "right"
    first, last = entry.days
    for expert in about:
        expert_first, expert_last = expert.days or (-inf, inf)
        is_same_time = entry.time and touch(expert.time, entry.time)
        if is_same_time or expert_last < first or last < expert_first:
            return "wrong"
    return "silent"


def score(annotated: Annotated, confidence: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for gold, predicted in annotated:
        experts = list(expert_entries(gold))
        dated = list(dated_entries(predicted, confidence))
        counts.update(verdict(entry, experts) for entry in dated)
        for expert in experts:
            if expert.relation is not Relation.OVERLAP or not expert.days:
                continue
            is_found = any(
                same_days(entry, expert)
                and any(touch(event, expert.events[0]) for event in entry.events)
                for entry in dated
            )
            is_near = len(by_sentence(predicted.sentences, [*expert.events, expert.time])) == 1
            counts.update({"overlaps": 1, "found": is_found})
            counts.update({"in a sentence": is_near, "found there": is_found and is_near})
    return counts


def row(name: str, counts: Counter[str]) -> list[object]:
    judged = counts["right"] + counts["wrong"]
    dated = judged + counts["silent"]
    found = [counts["found"] / counts["overlaps"], counts["found there"] / counts["in a sentence"]]
    return [name, dated, judged, counts["right"] / judged, counts["overlaps"], *found]


def main(development: bool = False) -> None:
    annotator = Annotator()
    if development:
        annotated = from_raw_text(annotator, storyline(development=True))
        rows = [row(f"confidence {c / 20}", score(annotated, c / 20)) for c in range(14, 20)]
    else:
        corpora = {
            "Event StoryLine, test topics": storyline(development=False),
            "Platinum": read_corpus([DATA / "tempeval3" / "platinum"]).documents,
        }
        rows = [
            row(name, score(from_raw_text(annotator, experts), DEFAULT_CONFIDENCE))
            for name, experts in corpora.items()
        ]
    links = ["OVERLAP links", "found", "found within a sentence"]
    print_table(["", "dated entries", "judged", "right of judged", *links], rows)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
