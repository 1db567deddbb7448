"""A server under load: many small calls, too many calls, dense documents, and large jobs.

The server and its callers share the machine. Callers send bytes that were made beforehand, and do
not decode the answers, so that they cost little.
"""

import argparse
import asyncio
import statistics
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import cycle, islice

import grpc
import psutil
from celery import Celery

from benchmarks.matrix import calls
from benchmarks.matrix.sample import Sample
from benchmarks.news import articles, count_words, sentences
from tests.processes import Server
from tlink.api import Annotator
from tlink.cli.output import print_table
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.document.proto import to_proto
from tlink.jobs.documents import document_item
from tlink.runtime.cores import lanes
from tlink.runtime.stores import celery_url
from tlink.v1.classifier_pb2 import AnnotateRequest

Row = tuple[str, str]

_ANNOTATE = "/tlink.v1.ClassifierService/Annotate"
_CLIENTS = 16
_DENSE = ", ".join(f"opened {1900 + n % 97}, closed {1905 + n % 89}" for n in range(4_600))
"""Just under the limit on event-time pairs."""


def small_calls(server: Server, options: argparse.Namespace) -> Iterator[Row]:
    documents, annotator = sentences(articles(100))[:1_500], Annotator()
    requests, words = list(map(_request, documents)), count_words(documents)
    batch = many = float("inf")
    for _ in range(options.rounds + 1):  # they take turns, and the first round warms them
        batch = min(batch, _seconds(lambda: list(annotator.annotate_all(documents))))
        many = min(many, asyncio.run(_one_after_another(server, requests, _CLIENTS)))
    yield "sentences in process, in batches", f"{words / batch:,.0f} words a second"
    figure = f"{len(requests) / many:,.0f} calls a second, {batch / many:.0%} of that"
    yield f"{_CLIENTS} clients, a sentence a call", figure


def overload(server: Server, options: argparse.Namespace) -> Iterator[Row]:
    requests = list(map(_request, articles(150)))
    rounds, costs = [], []
    for clients in (4, 16, 48):
        start = _processor_seconds(server)
        rounds.append(asyncio.run(_one_after_another(server, requests, clients)))
        costs.append((_processor_seconds(server) - start) / len(requests))
    peak, start = len(requests) / min(rounds), _processor_seconds(server)
    seconds, statuses = asyncio.run(_at_a_rate(server, requests, 4 * peak, 4 * options.rounds))
    served = statuses["OK"] / seconds
    figure = f"{served:.0f} of {peak:.0f} articles a second: {served / peak:.0%}, {dict(statuses)}"
    yield "four times the peak is offered", figure
    cost = (_processor_seconds(server) - start) / statuses["OK"]
    figure = f"{1e3 * cost:.0f} against {1e3 * min(costs):.0f} ms: {min(costs) / cost:.0%}"
    yield "  processor time for each that is served", figure


def dense(server: Server, options: argparse.Namespace) -> Iterator[Row]:
    """Each sentence has a new connection, and so may go to any process."""

    def send(text: str) -> float:
        with Connection(server.address) as connection:
            call = connection.channel.unary_unary(_ANNOTATE)
            return _seconds(lambda: call(_request(Document("a", text))))

    waits = []
    for _ in range(8):
        send("The minister resigned on Friday.")
    with largest_process(server) as megabytes, ThreadPoolExecutor(3) as pool:
        large = [pool.submit(send, _DENSE) for _ in range(3)]
        while not all(each.done() for each in large):
            waits.append(send("The minister resigned on Friday."))
            time.sleep(0.1)
    figure = f"median {statistics.median(waits):.3f} s, worst of {len(waits)} {max(waits):.2f} s"
    yield "a sentence beside three dense documents of 120 kB", figure
    slowest = max(each.result() for each in large)
    yield "those documents", f"{slowest:.0f} s, and {max(megabytes):,.0f} MB in a process"


def score(server: Server, options: argparse.Namespace) -> Iterator[Row]:
    sample, services = Sample([], 4_202, server), calls.Services()
    jobs, url = JobClient(server.connection), celery_url(server.redis_url)
    judgments, export = sample.judgments, sample.export_file

    def as_job() -> None:
        list(jobs.results(jobs.wait(jobs.submit("score", {}, judgments).id).id))

    with Celery(broker=url, backend=url, set_as_current=False) as celery:
        ways = {
            "in process": lambda: calls.score(services, export),
            "as a job": as_job,
            "from a plain Celery client": lambda: calls.score_job(celery, judgments),
        }
        rounds = [list(map(_seconds, ways.values())) for _ in range(options.rounds + 2)]
    best = list(map(min, zip(*rounds, strict=True)))
    for name, seconds in zip(ways, best, strict=True):
        figure = f"{seconds:.2f} s, {seconds / best[0]:.1f} times"
        yield f"{len(judgments):,} judgments scored {name}", figure


def timeline(server: Server, options: argparse.Namespace) -> Iterator[Row]:
    """Each document is two sentences of news, as long as a short mail, and no two are alike."""
    jobs, short = JobClient(server.connection), sentences(articles(options.documents // 5))
    groups = zip(short[::2], short[1::2], strict=False)
    documents = [Document(a.id, f"{a.text} {b.text}", a.date) for a, b in groups]
    jobs.wait(jobs.submit("timeline", {}, map(document_item, documents[:500])).id)
    for count in (options.documents // 4, options.documents):
        items, start = map(document_item, documents[:count]), time.perf_counter()
        with largest_process(server) as megabytes:
            job = jobs.submit("timeline", {}, items)
            merging = next((time.perf_counter() for j in jobs.watch(job.id) if j.done == count), 0)
            entries = sum(len(page.results) for page in jobs.pages(jobs.wait(job.id).id))
        end = time.perf_counter()
        figure = f"{end - start:.1f} s ({end - merging:.1f} merging), {max(megabytes):,.0f} MB"
        yield f"{count:,} documents to {entries:,} entries", f"{figure} in the largest process"


def _request(document: Document) -> bytes:
    return AnnotateRequest(document=to_proto(document)).SerializeToString()


def _processor_seconds(server: Server) -> float:
    """Of the server and its callers. Other work on the machine changes this less than the clock."""
    parent = psutil.Process(server.process.pid)
    family = [psutil.Process(), parent, *parent.children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in family)


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


async def _connected(server: Server, count: int) -> list[grpc.aio.Channel]:
    own = [("grpc.use_local_subchannel_pool", 1), ("grpc.enable_http_proxy", 0)]
    channels = [grpc.aio.insecure_channel(server.address, own) for _ in range(count)]
    await asyncio.gather(*(channel.channel_ready() for channel in channels))
    return channels


async def _one_after_another(server: Server, requests: list[bytes], clients: int) -> float:
    """The seconds for them all, when each client waits for its answer before it sends again."""

    async def client(channel: grpc.aio.Channel) -> None:
        call = channel.unary_unary(_ANNOTATE)
        for request in left:
            await call(request)
        await channel.close()

    channels, left = await _connected(server, clients), iter(requests)
    start = time.perf_counter()
    await asyncio.gather(*map(client, channels))
    return time.perf_counter() - start


async def _at_a_rate(
    server: Server, requests: list[bytes], rate: float, seconds: float
) -> tuple[float, Counter[str]]:
    """The callers keep to their rate, however the server fares."""
    channels, sent = await _connected(server, _CLIENTS), []
    methods = cycle([channel.unary_unary(_ANNOTATE) for channel in channels])
    start = time.perf_counter()
    for number, request in enumerate(islice(cycle(requests), int(rate * seconds))):
        await asyncio.sleep(max(start + number / rate - time.perf_counter(), 0))
        sent.append(next(methods)(request))
    statuses = Counter([(await call.code()).name for call in sent])
    spent = time.perf_counter() - start
    await asyncio.gather(*(channel.close() for channel in channels))
    return spent, statuses


@contextmanager
def largest_process(server: Server) -> Iterator[list[float]]:
    """The megabytes of the server's largest process, read four times a second."""
    parent, readings, over = psutil.Process(server.process.pid), [], threading.Event()
    family = [parent, *parent.children(recursive=True)]

    def read() -> None:
        while not over.wait(0.25):
            with suppress(psutil.NoSuchProcess):
                readings.append(max(each.memory_info().rss for each in family) / 2**20)

    threading.Thread(target=read, daemon=True).start()
    try:
        yield readings
    finally:
        over.set()


PARTS = {part.__name__: part for part in (small_calls, overload, score, timeline, dense)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--documents", type=int, default=10_000, help="for the larger timeline")
    parser.add_argument("--processes", type=int, default=lanes())
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, "--processes", options.processes)
        try:
            rows = [row for name in options.parts or PARTS for row in PARTS[name](server, options)]
        finally:
            server.stop()
    print_table(("", "measured"), rows)


if __name__ == "__main__":
    main()
