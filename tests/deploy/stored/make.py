"""Stores models, campaigns and jobs, and backs them up, for later releases to open.

When a stored format changes, add a file with `python -m tests.deploy.stored.make NUMBER`. Never
change or remove an earlier one.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.faults import samples
from tests.campaigns import people
from tests.campaigns.test_questions import notes
from tests.processes import TLINK, Server
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.jobs.documents import document_item
from tlink.protocols.campaigns import Plan
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design

TEXT = "The mill opened in 1894."
FOREVER = {"TLINK_JOB_KEEP_HOURS": 10**7}


def start_campaign(connection, kind):
    """One of whole documents, whose first round has one answer."""
    plan = Plan(Design(kind, judgments=1, builtin_gold=False), "8", rounds=1, model="ward")
    CampaignClient(connection).create(kind.value, plan, notes(6))
    worker = people.Annotator(TaskClient(connection), "ann", kind.value)
    turn = worker.turn()
    worker.answer(turn, *(turn.item.options[:1] or ["AFTER"]))


def main(number):
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, env=FOREVER)
        classifier, jobs = ClassifierClient(server.connection), JobClient(server.connection)
        classifier.train("mills", map(samples.labelled, range(30)), TrainingOptions())
        classifier.activate("mills")
        jobs.wait(jobs.submit("annotate", {}, ["The mill closed in 1994.", 7]).id)
        plan = Plan(Design(judgments=1, builtin_gold=False), "10", rounds=1, strategy="random")
        CampaignClient(server.connection).create("news", plan, people.articles(6))
        people.Annotator(TaskClient(server.connection), "ann", "news").work(limit=2)
        classifier.add("ward", Path(__file__).with_name("ward-model.zip").read_bytes())
        for kind in (Kind.DATES, Kind.ORDER):
            start_campaign(server.connection, kind)
        server.stop()

        server = Server(folder, "--no-worker", env=FOREVER)
        jobs = JobClient(server.connection)
        jobs.submit("annotate", {}, [TEXT])
        jobs.submit("timeline", {"model": "ward"}, ["A tremor appeared on 3 May 2021."])
        jobs.submit("select", {"model": "bundled", "budget": 1, "strategy": "random"}, [TEXT])
        labels = [document_item(samples.labelled(30))]
        jobs.submit("train", {"name": "more", "base": "mills"}, labels)
        file = Path(__file__).with_name(f"format-{number}.backup")
        subprocess.run([*TLINK, "backup", file, "--data-dir", Path(folder, "data")], check=True)
        server.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]))
