"""The input of every feature at one size. Each part is made when it is first asked for."""

import csv
import io
import json
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from pathlib import Path
from zlib import crc32

from benchmarks.commands import TLINK, Run, run, temporary_server
from tests.processes import Server
from tlink.api import Annotator, open_review
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.document import Document, Link
from tlink.document.spans import by_sentence
from tlink.formats.jsonl import to_record, write_jsonl
from tlink.parser.sentences import split_sentences
from tlink.protocols.campaigns import Plan
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.items import Item, ItemSpan, Kind
from tlink.protocols.tasks import Design, Platform

_WORKERS, _WORKERS_A_UNIT, _RIGHT = 160, 15, 4
_numbers = count()


@dataclass
class Sample:
    """Raw `documents`, and a crowd's judgments of so many `units`. Files go beside the server's."""

    documents: list[Document]
    units: int
    server: Server

    def run(self, command: str) -> Run:
        """A `tlink` command, whose fields name parts of this sample."""
        fields = set(re.findall(r"{(\w+)", command))
        parts = {field: getattr(self, field) for field in fields}
        return run(TLINK, *(word.format_map(parts) for word in command.split()), keep_output=True)

    @property
    def address(self) -> str:
        return self.server.address

    @property
    def name(self) -> str:
        """A new one each time, since a server does not repeat what it has done under a name."""
        return f"run{next(_numbers)}"

    @property
    def out(self) -> Path:
        return self.server.folder / self.name

    @property
    def budget(self) -> int:
        """A pair for every 1,000 characters."""
        return sum(len(document.text) for document in self.documents) // 1000 + 5

    @cached_property
    def text_file(self) -> Path:
        return self._jsonl(self.documents)

    @cached_property
    def text_folder(self) -> Path:
        (folder := self.out).mkdir()
        for document in self.documents:
            (folder / f"{document.date} {document.id}.txt").write_text(document.text, "utf-8")
        return folder

    @cached_property
    def review_file(self) -> Path:
        """It accepts the first hundred entries."""
        review = open_review(self.text_file, review=self.out.with_suffix(".review.jsonl"))
        for entry in review.timeline.entries[:100]:
            review.decide("accept", entry)
        return review.path

    @cached_property
    def job(self) -> str:
        """One that has ended."""
        client = JobClient(self.server.connection)
        return client.wait(client.submit("annotate", {}, map(to_record, self.documents)).id).id

    @cached_property
    def corpus(self) -> list[Document]:
        """The documents with tlink's own events and times, and a label for each time."""
        corpus = []
        for document in Annotator().annotate_all(self.documents):
            links = {k.time: Link(k.event, k.time, k.relation) for k in document.links}
            marks = {"links": list(links.values()), "events_given": True, "times_given": True}
            marks["events"] = [
                replace(e, status=None, when=None, participants=[]) for e in document.events
            ]
            corpus.append(
                Document(document.id, document.text, document.date, times=document.times, **marks)
            )
        return corpus

    @cached_property
    def corpus_file(self) -> Path:
        return self._jsonl(self.corpus)

    @cached_property
    def test_file(self) -> Path:
        return self._jsonl(self.corpus[::4])

    @cached_property
    def model(self) -> tuple[str, Path]:
        """Its name on the server, and its exported file."""
        client = ClassifierClient(self.server.connection)
        name = client.train(self.name, self.corpus, TrainingOptions()).name
        (path := self.out.with_suffix(".zip")).write_bytes(client.export(name))
        return name, path

    @cached_property
    def verdict_file(self) -> Path:
        """A crowd's scores that reject one event in ten."""
        draw, rows = random.Random(0).random, []
        for document in self.corpus:
            sentences = split_sentences(document)
            for number, events in by_sentence(sentences, document.events).items():
                start, end = sentences[number].start, sentences[number].end
                place = [document.id, number, document.text[start:end]]
                labels = (f"{e.text}__{e.start - start}__{e.end - start}" for e in events)
                rows += ([*place, label, int(draw() > 0.1)] for label in labels)
        return self._csv(["document", "sentence_id", "sentence", "label", "score"], rows)

    @cached_property
    def _candidates(self) -> list[list[str]]:
        """As in Inel & Aroyo's main job: 13 spans a sentence, of which the first few are right."""
        draw = random.Random(0).randrange
        starts = range(0, 78, 6)
        return [[f"w{draw(10_000):04}__{s}__{s + 5}" for s in starts] for _ in range(self.units)]

    @cached_property
    def judgments(self) -> list[dict]:
        generator, judgments = random.Random(0), []
        care = [generator.betavariate(5, 2) for _ in range(_WORKERS)]
        for unit, spans in enumerate(self._candidates):
            for worker in generator.sample(range(_WORKERS), _WORKERS_A_UNIT):
                chances = [care[worker]] * _RIGHT + [(1 - care[worker]) / 2] * (len(spans) - _RIGHT)
                ticked = [s for s, p in zip(spans, chances, strict=True) if generator.random() < p]
                answer = ticked or ["no_event"]
                judgments.append({"unit": str(unit), "worker": str(worker), "answer": answer})
        return judgments

    @cached_property
    def export_file(self) -> Path:
        """The judgments as Figure Eight exports them."""
        return self._csv(
            ["_unit_id", "_created_at", "_worker_id", "events"],
            (
                [j["unit"], "1/4/2019 21:50:43", j["worker"], json.dumps(j["answer"])]
                for j in self.judgments
            ),
        )

    @cached_property
    def expert_file(self) -> Path:
        rows = ([unit, s] for unit, spans in enumerate(self._candidates) for s in spans[:_RIGHT])
        return self._csv(["unit", "label"], rows)

    @property
    def ready_campaign(self) -> str:
        """A new one of relations, whose only round has been answered."""
        plan = Plan(Design(builtin_gold=False), str(4 * self.budget), rounds=1)
        name = CampaignClient(self.server.connection).create(self.name, plan, self.documents).name
        return self._collect(*self._answers(name, ["BEFORE", "OVERLAP", "AFTER"]))

    @property
    def new_campaign(self) -> str:
        """Of events, with an item for each unit."""
        spans = tuple(ItemSpan(start, start + 5) for start in range(0, 78, 6))
        items = (Item(str(n), f"{n:05} " * 25, candidates=spans) for n in range(self.units))
        plan = Plan(Design(Kind.EVENTS, builtin_gold=False))
        return CampaignClient(self.server.connection).create(self.name, plan, items=items).name

    @property
    def answers(self) -> tuple[str, Path]:
        return self._answers(self.new_campaign, ["0:5", "6:11", "12:17"])

    @cached_property
    def campaign(self) -> str:
        """An answered one, for the features that leave it as it is."""
        return self._collect(*self.answers)

    @cached_property
    def campaign_file(self) -> Path:
        (path := self.out).write_bytes(CampaignClient(self.server.connection).export(self.campaign))
        return path

    @cached_property
    def backup_file(self) -> Path:
        """Of a store that holds the campaign and nothing else."""
        with temporary_server("--no-worker") as server:
            CampaignClient(server.connection).restore(self.campaign_file.read_bytes())
            run(TLINK, "backup", path := self.out, "--data-dir", server.folder / "data")
        return path

    @cached_property
    def data_folder(self) -> Path:
        run(TLINK, "restore", self.backup_file, "--data-dir", folder := self.out)
        return folder

    def _answers(self, campaign: str, labels: list[str]) -> tuple[str, Path]:
        """Sends the campaign's items to Mechanical Turk, and writes what three workers answer."""
        sent = TaskClient(self.server.connection).export_items(campaign, Platform("mturk"))
        rows = (
            [item["item"], f"w{worker}", labels[crc32(item["text"].encode()) % len(labels)]]
            for item in csv.DictReader(io.StringIO(sent["items-x3.csv"].decode()))
            for worker in range(3)
        )
        return campaign, self._csv(["item", "worker", "answer"], rows)

    def _collect(self, campaign: str, answers: Path) -> str:
        tasks = TaskClient(self.server.connection)
        if skipped := tasks.import_results(campaign, answers.name, answers.read_bytes()).skipped:
            raise SystemExit(f"the campaign refused answers: {skipped}")
        return campaign

    def _jsonl(self, documents: list[Document]) -> Path:
        with (path := self.out.with_suffix(".jsonl")).open("wb") as file:
            write_jsonl(documents, file)
        return path

    def _csv(self, header: list[str], rows: Iterable[list]) -> Path:
        with (path := self.out.with_suffix(".csv")).open("w", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return path
