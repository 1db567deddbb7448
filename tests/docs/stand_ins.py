"""Stand-ins for the files that the examples name, and for the people whom they wait for."""

import csv
import re
import shutil
import threading
import zipfile
from contextlib import contextmanager
from pathlib import Path

from tests.campaigns.people import (
    GOLD,
    Annotator,
    careful,
    label_studio_results,
    mturk_results,
    rows_of,
)
from tests.fixtures.corpora import timeml_text
from tlink.api import open_parser
from tlink.classifier.training import train
from tlink.client.tasks import TaskClient
from tlink.formats.corpus import read_corpus
from tlink.formats.jsonl import write_jsonl
from tlink.protocols.items import NONE

EXAMPLES = Path(__file__).parents[2] / "examples"

# Corpora on one subject have the same texts.
SUBJECTS = {
    "bank": ["timebank", "cleartk-output", "tempeval3/timebank", "train", "labels", "labelled"],
    "airline": ["aquaint", "tempeval2/train"],
    "museum": ["platinum", "held-out"],
}
RELATIONS = {"on": "IS_INCLUDED", "before": "BEFORE", "after": "AFTER"}
SMALL_BUNDLED = Path("small-bundled")
VERBS = ["raised", "lowered", "reviewed", "defended"]


def seed(folder):
    shutil.copytree(EXAMPLES, folder / "examples", ignore=shutil.ignore_patterns("node_modules"))
    shutil.copy(EXAMPLES / "article.txt", folder)
    shutil.copy(EXAMPLES / "crowd/judgments.csv", folder)
    for name in ("articles", "news", "reports"):
        shutil.copytree(EXAMPLES / "articles", folder / name)

    scores = ["document,sentence,label,score"]
    for subject, corpora in SUBJECTS.items():
        for number in range(15):
            name, verb = f"{subject}{number}", VERBS[number % 4]
            text = _marked_text(name, subject, verb, number)
            for corpus in corpora:
                (folder / corpus).mkdir(parents=True, exist_ok=True)
                (folder / corpus / f"{name}.tml").write_text(text)
            sentence = re.sub(r"<.*?>", "", text.partition("<TEXT>")[2].partition("</TEXT>")[0])
            scores += [f"{name},{sentence},{verb},0.9", f"{name},{sentence},said,0.{number % 9}"]
    with zipfile.ZipFile(folder / "M1-events-scores.csv.zip", "w") as archive:
        archive.writestr("scores.csv", "\n".join(scores))
    for corpus in ("labels", "labelled", "held-out"):
        with (folder / f"{corpus}.jsonl").open("wb") as file:
            write_jsonl(read_corpus([folder / corpus]).documents, file)
    documents = read_corpus([folder / "aquaint"]).documents
    train(documents, open_parser(), name="mine").model.save(folder / "mine")
    shutil.copytree(folder / "mine", folder / SMALL_BUNDLED)


def _marked_text(name, subject, verb, number):
    when = list(RELATIONS)[number % 3]
    body = (
        f"The {subject} {{e1 said}} that it {{e2 {verb}}} {number + 2} fees {when} "
        "{t1 2024-03-11 Monday}."
    )
    links = "".join(
        f'<TLINK lid="l{n}" eventInstanceID="ei{n}" relatedToTime="t1" relType="{relation}"/>'
        for n, relation in enumerate(["AFTER", RELATIONS[when]], 1)
    )
    return timeml_text(body, links, name)


def before(command, connect):
    """Does what a page expects people to have done by the time of this command."""
    if "project-1-export.json" in command:
        batch = Path("batch1/items-x3.json").read_bytes()
        results = label_studio_results(batch, dict.fromkeys((1, 2, 3), careful))
        Path("project-1-export.json").write_bytes(results)
    elif "--base bundled --out mine" in command:  # the page that makes it has none yet
        shutil.rmtree("mine")
    elif "--results batch.csv" in command:
        batch = Path("hits/items-x15.csv").read_bytes()
        Path("batch.csv").write_bytes(mturk_results(batch, dict.fromkeys("abc", _tick)))
    elif "--campaign round1" in command:
        for annotator in _team(connect(), "round1"):
            annotator.work(_tick)
    elif "--exclude picked.csv" in command:  # the sample pool is too small for both budgets
        Path("reports/more.txt").write_text(" ".join(f"It rained {n} times." for n in range(9)))
    elif command.startswith("tlink train picked.csv"):
        for sheet in map(Path, ("picked.csv", "test.csv")):
            sheet.write_text(re.sub("(?m)^,", "x,", sheet.read_text("utf-8")), "utf-8")
    elif command.startswith("tlink train round1.csv"):
        rows = rows_of(Path("round1.csv").read_bytes())
        with Path("round1.csv").open("w", newline="") as sheet:
            writer = csv.DictWriter(sheet, rows[0])
            writer.writeheader()
            writer.writerows(row | {"label": "O"} for row in rows)


@contextmanager
def annotators_at_work(connection, campaign):
    team, done = _team(connection, campaign), threading.Event()

    def work():
        while not done.wait(0.2):
            for annotator in team:
                annotator.work()

    thread = threading.Thread(target=work)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()


def _team(connection, campaign):
    return [Annotator(TaskClient(connection), name, campaign) for name in ("ann", "bo", "cy")]


def _tick(text):
    return GOLD.get(text) or (NONE,)
