"""How much of a chronology tlink finds, and how much is wrong, on model-labelled documents.

The scorer and the development documents lie beside the corpora. The held-out documents are only
reported on: their errors are not read, and no choice rests on them.
"""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tlink.chronology.dating.period import DAY
from tlink.document.model import Status
from tlink.document.ranges import iso_day
from training.chronology.labels import HELD_OUT, Label, Labelled, as_published, read_labels
from training.corpora import DATA

SCORER = DATA.parent / "tools" / "score-chronologies"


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


def score(title: str, folder: Path) -> None:
    print(title, flush=True)
    command = Path(sys.executable).with_name("tlink")
    subprocess.run([sys.executable, SCORER, folder, "--tlink", command], check=True)


def main(development: bool = False) -> None:
    score("Development documents", DATA / "chronologies" / "dev")
    if not development:
        with TemporaryDirectory() as folder:
            for labelled in read_labels(HELD_OUT):
                if re.search(r"\d BCE?\b", labelled.text):
                    print(f"Left out, since the scorer reads no year BC: {labelled.name}")
                else:
                    write_out(labelled, Path(folder))
            score("Held-out documents", Path(folder))


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--development", action="store_true")
    main(arguments.parse_args().development)
