"""Saves a model, a tagger and an exported campaign, for later releases to open.

Run it with a release's own code: `python make_files.py FOLDER`, from the root of that release.
Never change or remove the files of an earlier one.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.faults import samples
from tests.campaigns import people
from tests.processes import TLINK, Server
from tlink.client.tasks import TaskClient
from tlink.formats.jsonl import write_jsonl


def tlink(*arguments):
    subprocess.run([*TLINK, *arguments], check=True)


def saved(documents, path):
    with path.open("wb") as file:
        write_jsonl(documents, file)
    return path


def main(out):
    out.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        labels = saved(map(samples.labelled, range(30)), Path(folder, "labels.jsonl"))
        tlink("train", labels, "--out", out / "mills")
        tlink("tagger", "train", labels, "--out", out / "tagger")

        pool, server = saved(people.articles(6), Path(folder, "pool.jsonl")), Server(folder)
        there = ("--server", server.connection.address)
        plan = "--budget 10 --rounds 1 --judgments 1 --strategy random --no-builtin-gold".split()
        try:
            tlink("models", "import", out / "mills", *there)
            tlink("models", "activate", "mills", *there)
            tlink("campaign", "create", "news", pool, *plan, *there)
            people.Annotator(TaskClient(server.connection), "ann", "news").work(limit=2)
            tlink("campaign", "export", "news", "--out", out / "news.zip", *there)
        finally:
            server.stop()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
