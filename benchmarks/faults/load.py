"""Steady mixed load, with a ledger of everything that the servers acknowledged."""

import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import count

from benchmarks.faults import samples
from tests.stack import Stack
from tlink.client.chronology import ChronologyClient
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.jobs import State
from tlink.jobs.documents import document_item
from tlink.protocols.tasks import Design
from tlink.runtime.errors import UnavailableError

_ANNOTATORS = ("ann", "bo", "cy")
_ITEMS = 6_000
_JOB_DOCUMENTS = 4


def insist(call: Callable, seconds: float = 120):
    """Repeats a call until it is answered, as a careful client would."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return call()
        except UnavailableError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


class Load:
    def __init__(self, stack: Stack, items: int = _ITEMS) -> None:
        connection = stack.connect(timeout=120)
        self.classifier, self.jobs = ClassifierClient(connection), JobClient(connection)
        self.chronology = ChronologyClient(connection)
        self.tasks, self.name = TaskClient(connection), f"load-{secrets.token_hex(4)}"
        self.tasks.create(self.name, Design(builtin_gold=False))
        self.tasks.add(self.name, list(map(samples.item, range(items))))
        links = self.tasks.invite(self.name, _ANNOTATORS)
        self._tokens = {name: link.rstrip("/").rpartition("/")[2] for name, link in links.items()}
        self._earlier_jobs = {job.id for job in self.jobs.list()}
        self._numbers = count()

        self.annotations = 0
        self.judgments: list[tuple[str, str]] = []
        self.documents_by_job: dict[str, list[str]] = {}
        self.model_by_job: dict[str, str] = {}
        self.timeline_by_job: dict[str, list[str]] = {}

    def annotate(self) -> None:
        document = samples.article(next(self._numbers))
        if not insist(lambda: self.classifier.annotate(document)).links:
            raise AssertionError("an article came back without links")
        self.annotations += 1

    def judge(self, annotator: str) -> None:
        token = self._tokens[annotator]
        if item := insist(lambda: self.tasks.turn(self.name, token)).item:
            insist(lambda: self.tasks.answer(self.name, token, item.id, ["OVERLAP"]))
            self.judgments.append((annotator, item.text))

    def submit(self) -> str:
        documents = [samples.article(next(self._numbers)) for _ in range(_JOB_DOCUMENTS)]
        items, key = list(map(document_item, documents)), f"{self.name}-{documents[0].id}"
        job = insist(lambda: self.jobs.submit("annotate", {}, items, key))
        self.documents_by_job[job.id] = [document.id for document in documents]
        return job.id

    def build_timeline(self) -> None:
        """In a call, and as a job, which must come to the same entries."""
        documents = [samples.article(next(self._numbers)) for _ in range(2)]
        built = insist(lambda: self.chronology.build_timeline(documents))
        if built.failures or not built.entries:
            raise AssertionError(f"a timeline came back without entries: {built.failures}")
        items, key = list(map(document_item, documents)), f"{self.name}-{documents[0].id}"
        job = insist(lambda: self.jobs.submit("timeline", {}, items, key))
        self.timeline_by_job[job.id] = [entry.id for entry in built.entries]

    def train(self) -> None:
        number = next(self._numbers)
        name, items = (
            f"{self.name}-{number}",
            [document_item(samples.labelled(number + n)) for n in range(30)],
        )
        job = insist(lambda: self.jobs.submit("train", {"name": name}, items, name))
        self.model_by_job[job.id] = name

    @contextmanager
    def running(self) -> Iterator[None]:
        stop = threading.Event()

        def repeat(action: Callable, pause: float) -> None:
            action()
            while not stop.wait(pause):
                action()

        judges = [(partial(self.judge, annotator), 0.15) for annotator in _ANNOTATORS]
        plan = [(self.annotate, 0.1), (self.submit, 1), (self.build_timeline, 2)]
        plan += [(self.train, 15), *judges]
        with ThreadPoolExecutor(len(plan)) as pool:
            threads = [pool.submit(repeat, *entry) for entry in plan]
            try:
                yield
            finally:
                stop.set()
        for thread in threads:
            thread.result()

    def discrepancies(self) -> list[str]:
        """Every way in which the store differs from the ledger."""
        texts = {result.item.id: result.item.text for result in self.tasks.results(self.name)}
        stored = [(j.worker, texts[j.item]) for j in self.tasks.judgments(self.name)]
        faults = _differences("judgment", set(self.judgments), stored)
        if len(set(self.judgments)) < len(self.judgments):
            faults.append("an acknowledged judgment was asked for again")

        results_by_job = self.documents_by_job | self.timeline_by_job
        acknowledged = {*results_by_job, *self.model_by_job}
        listed = [job.id for job in self.jobs.list() if job.id not in self._earlier_jobs]
        faults += _differences("job", acknowledged, listed)
        for job in map(self.jobs.wait, acknowledged.intersection(listed)):
            if job.state is not State.SUCCEEDED:
                faults.append(f"job {job.id} {job.state}: {job.error}")
            elif expected := results_by_job.get(job.id):
                faults += _differences(
                    "result", expected, [r["id"] for r in self.jobs.results(job.id)]
                )

        models = [info.name for info in self.classifier.models() if info.name.startswith(self.name)]
        for name in models:
            self.classifier.export(name)
        return faults + _differences("model", self.model_by_job.values(), models)


def _differences(kind: str, acknowledged, stored) -> list[str]:
    wanted, found = Counter(acknowledged), Counter(stored)
    lost = [f"lost {kind} {entry}" for entry in wanted - found]
    return lost + [f"doubled {kind} {entry}" for entry in found - wanted]
