"""Joins the model-labelled date links and event links to the open texts. See README.md."""

import csv
from collections.abc import Collection, Iterable
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from tlink.document import Document, Event
from tlink.document.model import DateLink, EventLink
from training.labels.open_text import RELATIONS, TUNING_ROUND
from training.labels.texts import Text, open_texts

FILE = Path(__file__).with_name("graph.tsv")


def graph_labelled(rounds: Collection[str] = (TUNING_ROUND,)) -> list[Document]:
    """A document for each passage, with a blank line after each sentence, and no times."""
    texts = open_texts()
    with FILE.open(encoding="utf-8", newline="") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["round"] in rounds]
    return [_document(texts[name], own) for name, own in groupby(rows, itemgetter("document"))]


def _document(text: Text, rows: Iterable[dict[str, str]]) -> Document:
    document = Document(text.name, "", text.date, events_given=True)
    for row in rows:
        offset, sentence = len(document.text), text.sentence(int(row["start"]), int(row["end"]))
        document.text += f"{sentence}\n\n"
        for field in row["events"].split():
            span, to_date, to_event = field.split(":")
            start, end = map(int, span.split("-"))
            name = f"e{len(document.events) + 1}"
            document.events.append(Event(name, offset + start, offset + end, sentence[start:end]))
            if to_date != "-":
                document.date_links.append(DateLink(name, RELATIONS[to_date]))
            if to_event:
                link = EventLink(name, f"e{to_event[1:]}", RELATIONS[to_event[0]])
                document.event_links.append(link)
    return document
