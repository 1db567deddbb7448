"""Joins the labels, which hold no text, to the silver documents."""

import csv
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from tlink.document import Document, Link, Relation
from tlink.formats.corpora.timeml import read_timeml
from training.corpora import DATA

LABELS = Path(__file__).with_name("silver.tsv")
SILVER = DATA / "tempeval3" / "silver"


def model_labelled(strategies: Collection[str] | None = None) -> list[Document]:
    """The labelled documents, with the corpus's spans but neither its links nor its time values.

    `strategies` keeps the pairs that these picked: `["random"]` is a fair sample of all pairs.
    """
    documents: dict[str, Document] = {}
    with LABELS.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            if strategies is not None and row["strategy"] not in strategies:
                continue
            name = row["document"]
            if name not in documents:
                silver = read_timeml(SILVER / f"{name}.tml")
                times = [replace(time, type=None, value=None) for time in silver.times]
                documents[name] = replace(
                    silver, times=times, links=[], date_links=[], event_links=[]
                )
            documents[name].links.append(_link(documents[name], row))
    return list(documents.values())


def _link(document: Document, row: dict[str, str]) -> Link:
    events = {(event.start, event.end): event.id for event in document.events}
    times = {(time.start, time.end): time.id for time in document.times}
    return Link(
        events[int(row["event_start"]), int(row["event_end"])],
        times[int(row["time_start"]), int(row["time_end"])],
        Relation(row["label"]),
    )
