"""Joins the model-labelled events, times and relations to the open texts. See README.md."""

import csv
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from tlink.document import Document, Event, Link, Relation, Time
from training.labels.texts import Text, open_texts

FOLDER = Path(__file__).with_name("open")
TUNING_ROUND, LATER_ROUND = "1", "2"
"""The parser's encoder is tuned on the first round's relations, and never sees the second's."""

RELATIONS = {"O": Relation.OVERLAP, "B": Relation.BEFORE, "A": Relation.AFTER, "V": Relation.VAGUE}


def open_labelled(rounds: Collection[str] = (TUNING_ROUND, LATER_ROUND)) -> list[Document]:
    """A document for each text, made of its labelled sentences with a blank line after each."""
    texts, documents = open_texts(), []
    for path in sorted(FOLDER.glob("*.tsv")):
        with path.open(encoding="utf-8", newline="") as file:
            rows = [row for row in csv.DictReader(file, delimiter="\t") if row["round"] in rounds]
        for name, own in groupby(rows, itemgetter("document")):
            documents.append(_document(texts[name], own))
    return documents


def _document(text: Text, rows: Iterable[dict[str, str]]) -> Document:
    document = Document(text.name, "", text.date, events_given=True, times_given=True)
    for row in rows:
        _add_sentence(document, text.sentence(int(row["start"]), int(row["end"])), row)
    return document


def _add_sentence(document: Document, sentence: str, row: dict[str, str]) -> None:
    offset = len(document.text)
    document.text += f"{sentence}\n\n"

    def place(span: str) -> tuple[int, int, str]:
        start, end = map(int, span.split("-"))
        return offset + start, offset + end, sentence[start:end]

    spans = enumerate(row["times"].split(), len(document.times) + 1)
    times = [Time(f"t{number}", *place(span)) for number, span in spans]
    document.times += times
    for field in row["events"].split():
        span, kind, letters = field.split(":")
        event = Event(f"e{len(document.events) + 1}", *place(span), kind)
        document.events.append(event)
        document.links += [
            Link(event.id, time.id, RELATIONS[letter])
            for time, letter in zip(times, letters, strict=True)
            if letter != "-"
        ]
