"""How much of a chronology tlink finds, and how much is wrong, on model-labelled documents.

The scorer and the development documents lie beside the corpora. The held-out documents are only
reported on: their errors are not read, and no choice rests on them.
"""

import argparse
import json
import re
import runpy
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from tlink.chronology.dating.period import DAY
from tlink.cli.output import print_table
from tlink.document.model import Status
from tlink.document.ranges import iso_day
from training.chronology.labels import HELD_OUT, Label, Labelled, as_published, read_labels
from training.corpora import DATA

SCORER = DATA.parent / "tools" / "score-chronologies"
SURE = 0.9
SHARES = {
    "key found": ("key found", "key labels"),
    "all found": ("all found", "all labels"),
    "wrong": ("wrong", "judged"),
    f"wrong at {SURE}": ("sure wrong", "sure judged"),
    "unlisted": ("unlisted", "entries"),
    "key ranked first": ("first", "key labels"),
}
"""Each column, as the scorer's count and the count that it is a share of."""


def fact_of(label: Label, text: str) -> dict[str, object]:
    """The label as the scorer reads it."""
    fact = {"quote": text[label.start : label.end], "basis": label.basis.value}
    fact |= {"key": label.is_key, "message": label.is_message}
    if label.status is not Status.FACT:
        fact["status"] = label.status.value
    period = label.period
    if period.is_relative:
        return fact | {"day": [period.first // DAY, period.last // DAY]}
    sides = label.when.split("..")
    return fact | {"start": _moment(sides[0], period.first), "end": _moment(sides[-1], period.last)}


def _moment(written: str, second: int) -> str | None:
    if not written:
        return None
    return written[:16] if "T" in written else iso_day(second // DAY)


def write_out(labelled: Labelled, folder: Path) -> None:
    path = (folder / labelled.name).with_suffix(labelled.path.suffix)
    path.parent.mkdir(exist_ok=True)
    if labelled.genre == "mail":
        path.write_bytes(labelled.path.read_bytes())
    else:
        path.write_text(as_published(labelled.text) if labelled.genre == "news" else labelled.text)
    facts = [fact_of(label, labelled.text) for label in labelled.labels]
    date = labelled.date and labelled.date.isoformat()
    path.with_suffix(".json").write_text(json.dumps({"date": date, "facts": facts}))


def counts_by_document(folder: Path) -> Iterator[tuple[str, Counter[str]]]:
    """Each document's genre and the scorer's counts, for all entries and for the surest."""
    scorer, command = runpy.run_path(str(SCORER)), Path(sys.executable).with_name("tlink")
    for path in sorted(each for each in folder.glob("*/*") if each.suffix != ".json"):
        labels = json.loads(path.with_suffix(".json").read_text())
        rows = scorer["entries"](command, ["--mentions"], path, labels["date"])
        surest = [row for row in rows if float(row["confidence"]) >= SURE]
        counts, sure = (scorer["score"](path, labels, each, False) for each in (rows, surest))
        counts.update({"sure wrong": sure["wrong"], "sure judged": sure["judged"]})
        yield path.parent.name, counts


def score(title: str, folder: Path) -> None:
    """Prints each genre's shares, and all documents' with 95% bootstrap intervals."""
    genres, counts = zip(*counts_by_document(folder), strict=True)
    parts, wholes = (
        np.array([[each[share[side]] for share in SHARES.values()] for each in counts])
        for side in (0, 1)
    )
    rows = []
    for genre in [*dict.fromkeys(genres), "all"]:
        own = [genre in (each, "all") for each in genres]
        rows.append([genre, sum(own), *(parts[own].sum(0) / wholes[own].sum(0).clip(1)).tolist()])
    drawn = np.random.default_rng(0).integers(len(counts), size=(2000, len(counts)))
    ends = np.percentile(parts[drawn].sum(1) / wholes[drawn].sum(1), [2.5, 97.5], axis=0)
    rows.append(["95% interval", "", *(f"{low:.2f}–{high:.2f}" for low, high in ends.T)])
    print_table([title, "documents", *SHARES], rows)


def main(development: bool = False) -> None:
    score("development", DATA / "chronologies" / "dev")
    if not development:
        with TemporaryDirectory() as folder:
            for labelled in read_labels(HELD_OUT):
                if re.search(r"\d BCE?\b", labelled.text):
                    print(f"Left out, since the scorer reads no year BC: {labelled.name}")
                else:
                    write_out(labelled, Path(folder))
            score("held out", Path(folder))


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
