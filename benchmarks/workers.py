"""One Celery worker against two, and a job that loses a worker and its Redis on the way."""

import argparse
import os
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.interfaces import pinned
from benchmarks.news import articles, count_words
from tests.processes import RedisServer, Server, Worker, eventually
from tlink.cli.output import print_table
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.jobs import Job
from tlink.jobs.documents import document_item


def submit(client: JobClient, documents: list[Document]) -> Job:
    return client.submit("annotate", {}, map(document_item, documents))


def speed(client: JobClient, documents: list[Document]) -> float:
    """Words a second, from the first byte sent to the last result read."""
    client.wait(submit(client, documents[:100]).id)  # loads the models in every worker
    start = time.perf_counter()
    results = list(client.results(client.wait(submit(client, documents).id).id))
    seconds = time.perf_counter() - start
    if len(results) != len(documents):
        raise SystemExit(f"{len(results)} results came of {len(documents)} documents")
    return count_words(documents) / seconds


def survives(
    client: JobClient, documents: list[Document], worker: Worker, redis: RedisServer
) -> bool:
    job = submit(client, documents)
    eventually(lambda: client.get(job.id).done)
    worker.kill()
    redis.kill()
    redis.start()
    was_cut = not client.get(job.id).has_ended
    ids = [result["id"] for result in client.results(client.wait(job.id).id)]
    return was_cut and ids == [document.id for document in documents]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=800)
    documents = articles(parser.parse_args().documents)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        stack.callback((redis := RedisServer(folder)).stop)
        server = Server(folder, "--no-worker", env={"TLINK_REDIS_URL": redis.url})
        stack.callback(server.stop)
        client, speeds = JobClient(server.connection), []
        for core in sorted(os.sched_getaffinity(0))[:2]:
            with pinned({core}):
                worker = Worker(Path(folder, f"{core}.log"), redis.url, "--long-processes", 0)
            stack.callback(worker.stop)
            speeds.append(speed(client, documents))
        one, two = speeds
        is_whole = survives(client, documents, worker, redis)
    print_table(
        ("", "measured"),
        [
            ("one worker, words a second", f"{one:,.0f}"),
            ("two workers, words a second", f"{two:,.0f}"),
            ("two against one", f"{two / one:.2f}"),
            ("each document once, after kill -9 of a worker and Redis", str(is_whole)),
        ],
    )


if __name__ == "__main__":
    main()
