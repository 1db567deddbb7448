"""How soon a reviewer who follows the order of asking meets the timeline's wrong entries.

The reviewer answers from model-labelled chronologies that no model was trained on. An entry is
wrong if its time cannot be its label's, or if it mistakes a fact for a non-fact or the reverse.
One that no label covers takes a turn, and counts neither way.
"""

import argparse
import datetime
import json
from collections import Counter
from collections.abc import Iterator
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from tlink.api import Annotator
from tlink.chronology.collection import build_chronology
from tlink.chronology.ordering import seconds_of
from tlink.chronology.review.asking import Urgency, suspicions_after, weight
from tlink.chronology.review.dates import Dates
from tlink.chronology.review.decisions import Action
from tlink.chronology.review.session import Request, Session
from tlink.cli.output import print_table
from tlink.document.model import Basis, Document, Status
from tlink.document.ranges import day_number, iso_day
from tlink.protocols.chronology import Entry, EntryKind, Section, TimelineOptions
from training.chronology.labels import HELD_OUT, Label, Labelled, documents_of, read_labels
from training.corpora import DATA

DAY = 86_400
SHARES = (0.05, 0.10, 0.15, 0.25, 0.50)
Case = list[tuple[Document, list[Label]]]


def development() -> Iterator[Labelled]:
    """The chronologies on which the order was chosen, whose labels quote their documents."""
    for path in sorted((DATA / "chronologies" / "dev").glob("*/*")):
        if path.suffix == ".json":
            continue
        given = json.loads(path.with_suffix(".json").read_text("utf-8"))
        date = given["date"] and datetime.date.fromisoformat(given["date"])
        genre = "mail" if path.suffix == ".eml" else "text"
        labelled = Labelled(f"{genre}/{path.name}", path, path.read_text("utf-8"), date)
        squeezed = [at for at, character in enumerate(labelled.text) if not character.isspace()]
        text = "".join(labelled.text.split())
        for fact in given["facts"]:
            quote = "".join(fact["quote"].split())
            if (at := text.find(quote)) >= 0:
                sides = fact.get("day") or (fact["start"] or "", fact["end"] or "")
                when = "d" * ("day" in fact) + "{}..{}".format(*sides)
                marks = Basis(fact["basis"]), Status(fact.get("status", "fact")), False, False
                span = squeezed[at], squeezed[at + len(quote) - 1] + 1
                labelled.labels.append(Label(*span, when, *marks))
        yield labelled


def annotated(collection: list[Labelled]) -> Case:
    read = [each for labelled in collection for each in documents_of(labelled)]
    documents = Annotator().annotate_all(document for document, _ in read)
    return [(document, labels) for document, (_, labels) in zip(documents, read, strict=True)]


class Key:
    """The right answers. A story's origin may differ from its labels', by their commonest gap."""

    def __init__(self, case: Case, entries: list[Entry]) -> None:
        self._labels = [labels for _, labels in case]
        self._gaps: dict[int, Counter[int]] = {}
        for entry in entries:
            label = self.label(entry)
            if label and label.period.is_relative and entry.when and entry.when.day is not None:
                gaps = self._gaps.setdefault(entry.mentions[0].document, Counter())
                gaps[entry.when.day - label.period.first // DAY] += 1

    def label(self, entry: Entry) -> Label | None:
        at, labels = entry.statement.word.start, self._labels[entry.mentions[0].document]
        holding = (each for each in labels if each.start <= at < each.end and not each.is_message)
        found = min(holding, key=lambda each: each.end - each.start, default=None)
        return found if entry.kind is EntryKind.EVENT else None

    def gap(self, entry: Entry) -> int:
        gaps = self._gaps.get(entry.mentions[0].document)
        return gaps.most_common(1)[0][0] if gaps else 0

    def has_wrong_status(self, entry: Entry) -> bool:
        label = self.label(entry)
        return bool(label) and (label.status is Status.FACT) != (entry.caveat is None)

    def has_wrong_date(self, entry: Entry) -> bool:
        if (label := self.label(entry)) is None:
            return False
        period, when = label.period, entry.when
        if period.is_relative:
            first, last = period.first // DAY, period.last // DAY
            slack = max(1, abs(last) * 0.15)
            return (
                when.day is None or not first - slack <= when.day - self.gap(entry) <= last + slack
            )
        if not (when.start or when.end):
            return True
        low = (
            day_number(when.start) * DAY + seconds_of(when.start_time or "00:00")
            if when.start
            else -inf
        )
        high = (
            day_number(when.end) * DAY + seconds_of(when.end_time or "23:59") if when.end else inf
        )
        return low > period.last + 60 or high < period.first - 120

    def is_wrong(self, entry: Entry) -> bool:
        return self.has_wrong_status(entry) or self.has_wrong_date(entry)

    def answers(self, entry: Entry) -> Iterator[Request]:
        label = self.label(entry)
        if self.has_wrong_status(entry):
            yield Request(Action.STATUS, entry.id, status=label.status)
        if self.has_wrong_date(entry):
            yield Request(Action.DATE, entry.id, when=self._dates(label, entry))
        yield Request(Action.ACCEPT, entry.id)

    def _dates(self, label: Label, entry: Entry) -> Dates:
        first, last = label.period.first // DAY, label.period.last // DAY
        if label.period.is_relative:
            gap = self.gap(entry)
            return Dates(day=first + gap, end_day=last + gap, origin=entry.when.origin)
        sides = label.when.split("..")
        return Dates(iso_day(first) if sides[0] else None, iso_day(last) if sides[-1] else None)


def simulate(case: Case) -> list[list[object]]:
    documents, options = [document for document, _ in case], TimelineOptions()
    machines = build_chronology(documents, options).entries
    dated = [entry for entry in machines if entry.section is Section.DATED]
    key, urgency = Key(case, dated), Urgency(documents)
    at_first = sum(map(key.is_wrong, dated))
    by_confidence = sorted(dated, key=lambda entry: entry.statement.confidence)
    stops, rows = {round(share * len(dated)): share for share in SHARES}, []
    with TemporaryDirectory() as scratch:
        session = Session(Path(scratch, "review.jsonl"), documents, machines, options)
        for turn in range(1, max(stops) + 1):
            entries = session.outcome.applied_to(machines)
            suspicions = suspicions_after(session.outcome)
            asked = max(entries, key=lambda entry: urgency.of(entry) * weight(entry, suspicions))
            for request in list(key.answers(asked)):
                session.decide(request)
            if turn in stops:
                entries = session.outcome.applied_to(machines)
                left = sum(key.is_wrong(e) for e in entries if e.section is Section.DATED)
                plain = sum(map(key.is_wrong, by_confidence[:turn])) / at_first
                rows.append([stops[turn], turn, at_first - left, 1 - left / at_first, plain])
    print(f"{len(documents)} documents, {len(dated):,} dated entries, {at_first} of them wrong")
    return rows


def main(development_set: bool = False) -> None:
    collection = list(development()) if development_set else read_labels(HELD_OUT)
    columns = ["share asked", "entries", "mended", "share of the wrong", "by confidence alone"]
    print_table(columns, simulate(annotated(collection)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--development", action="store_true")
    main(parser.parse_args().development)
