"""Text to links through gRPC and Celery, against the same work in process.

With `--cores 1` the work has one core and the clients another, as if on a second machine.
Otherwise they all share the whole machine.
"""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import orjson
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from benchmarks.news import articles, count_words, sentences
from tests.processes import Server
from tlink.api import Annotator
from tlink.cli.output import print_table
from tlink.client.classifier import ClassifierClient
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.formats.jsonl import to_record
from tlink.jobs.documents import document_item

CLIENTS = 16


@contextmanager
def pinned(cores: set[int]) -> Iterator[None]:
    """Holds for this thread, and for the threads and processes that it starts."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, cores)
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


class Interfaces:
    """Each method takes documents and gives their results."""

    def __init__(self, address: str, work_cores: set[int]) -> None:
        self._cores, self._annotator = work_cores, Annotator()
        self._clients = [ClassifierClient(Connection(address)) for _ in range(CLIENTS)]
        self._jobs = JobClient(Connection(address))
        self._check = Connection(address).stub(HealthStub).Check

    def in_process(self, documents: list[Document]) -> list:
        with pinned(self._cores):
            return list(self._annotator.annotate_all(documents))

    def streamed(self, documents: list[Document]) -> list:
        return list(self._clients[0].annotate_all(documents))

    def celery(self, documents: list[Document]) -> list:
        job = self._jobs.submit("annotate", {}, map(document_item, documents))
        return list(self._jobs.results(self._jobs.wait(job.id).id))

    def many_clients(self, documents: list[Document]) -> list:
        results = [None] * len(documents)
        waiting = iter(enumerate(documents))

        def send(client: ClassifierClient) -> None:
            for place, document in waiting:
                results[place] = client.annotate(document)

        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(send, self._clients))
        return results

    def latencies(self, documents: list[Document]) -> tuple[list[float], ...]:
        """In process, over gRPC, and in process with a health check added, taking turns.

        The check runs none of tlink's code, so the third is a floor that grpcio sets.
        """
        local: list[float] = []
        remote: list[float] = []
        floor: list[float] = []
        for start in range(0, len(documents), 50):
            some = documents[start : start + 50]
            remote += (timed(self._clients[0].annotate, document)[0] for document in some)
            with pinned(self._cores):
                local += (timed(self._annotator.annotate, document)[0] for document in some)
            for seconds in local[start:]:
                time.sleep(seconds)  # as between real calls, the threads go to sleep
                floor.append(seconds + timed(self._check, HealthCheckRequest())[0])
        return local, remote, floor


def timed(work: Callable, argument: object) -> tuple[float, object]:
    start = time.perf_counter()
    result = work(argument)
    return time.perf_counter() - start, result


def speeds(ways: list[Callable], documents: list[Document], rounds: int) -> list[float]:
    """Words a second in each way's best round. All ways must give the same results."""
    best = [float("inf")] * len(ways)
    for _ in range(rounds):
        expected = None
        for index, way in enumerate(ways):
            seconds, results = timed(way, documents)
            best[index] = min(best[index], seconds)
            records = [to_record(r) if isinstance(r, Document) else r for r in results]
            records = orjson.loads(orjson.dumps(records))
            if records != (expected := expected or records):
                raise SystemExit(f"{way.__name__} gives other results than {ways[0].__name__}")
    return [count_words(documents) / seconds for seconds in best]


def measure(interfaces: Interfaces, documents: list[Document], rounds: int) -> None:
    whole = [interfaces.in_process, interfaces.streamed, interfaces.celery]
    speeds(whole, documents[:60], 1)  # loads the models everywhere
    local, streamed, celery = speeds(whole, documents, rounds)
    short = sentences(documents)[: 8 * len(documents)]
    batch, many = speeds([interfaces.in_process, interfaces.many_clients], short, rounds)
    print_table(
        ("", "words a second", "share"),
        [
            ("articles in process", round(local), ""),
            ("streamed gRPC", round(streamed), f"{streamed / local:.0%}"),
            ("Celery batch", round(celery), f"{celery / local:.0%}"),
            ("sentences in process, in batches", round(batch), ""),
            (f"{CLIENTS} clients, a sentence a call", round(many), f"{many / batch:.0%}"),
        ],
    )
    names = ("in process", "gRPC", "in process, and an empty call")
    centiles = [statistics.quantiles(times, n=100) for times in interfaces.latencies(short[:1000])]
    print()
    print_table(
        ("one sentence", "median, ms", "ratio", "99th percentile, ms"),
        [
            (name, 1e3 * each[49], each[49] / centiles[0][49], 1e3 * each[98])
            for name, each in zip(names, centiles, strict=True)
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=300)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--cores", type=int, help="for the work (default: all)")
    options = parser.parse_args()
    every = sorted(os.sched_getaffinity(0))
    work_cores = set(every[: options.cores])
    documents = articles(options.documents)
    with tempfile.TemporaryDirectory() as folder:
        with pinned(work_cores):
            server = Server(folder)
        try:
            with pinned(set(every) - work_cores or work_cores):
                measure(Interfaces(server.address, work_cores), documents, options.rounds)
        finally:
            server.stop()


if __name__ == "__main__":
    main()
