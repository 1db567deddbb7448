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

from tlink.api import Annotator
from tlink.cli.output import print_table
from tlink.document import Document, Event, Relation, Time
from tlink.document.ranges import date_range, day_range
from tlink.document.spans import by_sentence
from tlink.formats.corpus import read_corpus
from tlink.timeline import DEFAULT_CONFIDENCE
from tlink.timeline.entries import entries_of
from tlink.timeline.entry import PRESENT, Entry, Section
from tlink.timeline.lexicon import Status
from training.corpora import DATA

TARGET = 0.85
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
    for mention in (*document.events, *document.times):
        mention.start -= bisect_left(gaps, mention.start)
        mention.end -= bisect_left(gaps, mention.end)
    return replace(document, text=_TOKEN_GAP.sub("", document.text), sentences=[])


def from_raw_text(annotator: Annotator, experts: list[Document]) -> Annotated:
    """Each document of the experts with what is predicted from its text and date alone."""
    predicted = annotator.annotate_all(Document(d.id, d.text, d.date) for d in experts)
    return list(zip(experts, predicted, strict=True))


def expert_entries(document: Document) -> Iterator[Entry]:
    """The experts' links, as entries, so that both sides are read as ranges of days."""
    events, times = {e.id: e for e in document.events}, {t.id: t for t in document.times}
    for link in document.links:
        time = times[link.time]
        is_now = time.value == PRESENT and document.date
        days = day_range(document.date) if is_now else date_range(time.value)
        yield Entry("", Status.FACT, link.relation, 1, events[link.event], time, days, (0, 0))


def touch(first: Event | Time, second: Event | Time) -> bool:
    return first.start < second.end and second.start < first.end


def limits(entry: Entry) -> tuple[float, float]:
    return entry.earliest or -inf, entry.latest or inf


def agrees(entry: Entry, expert: Entry) -> bool:
    """The same relation to the same days; or days that hold every day that the experts allow."""
    if not expert.days:
        return False
    (first, last), (expert_first, expert_last) = limits(entry), limits(expert)
    same = entry.days[:2] == expert.days[:2] and entry.relation.coarse is expert.relation.coarse
    return same or (first <= expert_first and expert_last <= last)


def verdict(entry: Entry, experts: list[Entry]) -> str:
    about = [expert for expert in experts if touch(expert.event, entry.event)]
    if any(agrees(entry, expert) for expert in about):
        return "right"
    first, last = limits(entry)
    for expert in about:
        expert_first, expert_last = limits(expert)
        if touch(expert.time, entry.time) or expert_last < first or last < expert_first:
            return "wrong"
    return "silent"


def score(annotated: Annotated, confidence: float) -> Counter[str]:
    counts: Counter[str] = Counter()
    for gold, predicted in annotated:
        experts = list(expert_entries(gold))
        dated = [e for e in entries_of(predicted, confidence) if e.section is Section.DATED]
        counts.update(verdict(entry, experts) for entry in dated)
        for expert in experts:
            if expert.relation is not Relation.OVERLAP or not expert.days:
                continue
            counts["overlaps"] += 1
            if len(by_sentence(predicted.sentences, [expert.event, expert.time])) == 1:
                counts["in a sentence"] += 1
                counts["found"] += any(
                    entry.relation.coarse is Relation.OVERLAP
                    and entry.days[:2] == expert.days[:2]
                    and any(touch(event, expert.event) for event in (entry.event, *entry.also))
                    for entry in dated
                )
    return counts


def row(name: str, counts: Counter[str]) -> list[object]:
    judged = counts["right"] + counts["wrong"]
    dated = judged + counts["silent"]
    right = [counts["right"] / judged, TARGET, counts["right"] / dated]
    found = [counts["found"] / counts[links] for links in ("in a sentence", "overlaps")]
    return [name, dated, judged, *right, counts["in a sentence"], *found]


def main(development: bool = False) -> None:
    annotator = Annotator()
    if development:
        annotated = from_raw_text(annotator, storyline(development=True))
        rows = [row(f"confidence {c / 20}", score(annotated, c / 20)) for c in range(8, 20)]
    else:
        corpora = {
            "Event StoryLine, test topics": storyline(development=False),
            "Platinum": read_corpus([DATA / "tempeval3" / "platinum"]).documents,
        }
        rows = [
            row(name, score(from_raw_text(annotator, experts), DEFAULT_CONFIDENCE))
            for name, experts in corpora.items()
        ]
    shares = ["right of judged", "target", "right of all"]
    links = ["OVERLAP in a sentence", "found", "found of all OVERLAP"]
    print_table(["", "dated entries", "judged", *shares, *links], rows)


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
