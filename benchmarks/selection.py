"""A worker's memory as the pool of a selection grows tenfold."""

import argparse
import time
from contextlib import suppress

import psutil

from benchmarks.commands import temporary_server
from benchmarks.news import articles
from tests.processes import Server
from tlink.client.active import ActiveClient
from tlink.document import Document
from tlink.jobs import State

_SILVER_DOCUMENTS, _PAIRS = 2452, 2000


def worker_megabytes(server: Server, pool: list[Document], budget: int) -> float:
    """The peak of the server's largest child process during a selection."""
    client, peak = ActiveClient(server.connection), 0
    job = client.start_selection(pool, budget)
    while not (job := client.jobs.get(job.id)).has_ended:
        for child in psutil.Process(server.process.pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, child.memory_info().rss)
        time.sleep(0.05)
    if job.state is not State.SUCCEEDED:
        raise RuntimeError(job.error)
    return peak / 2**20


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--documents", type=int, default=_SILVER_DOCUMENTS)
    pool = articles(options.parse_args().documents)
    budget = _PAIRS * len(pool) // _SILVER_DOCUMENTS
    with temporary_server(env={"TLINK_PROCESSES": 1}) as server:
        small, large = (worker_megabytes(server, part, budget) for part in (pool[::10], pool))
    print(
        f"Picking {budget:,} pairs, a worker peaks at {small:.0f} MB on a tenth of "
        f"{len(pool):,} documents and {large:.0f} MB on all"
    )


if __name__ == "__main__":
    main()
