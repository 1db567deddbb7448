"""Selecting against annotating the silver news, and a worker's memory as the pool grows.

Takes several minutes on the whole corpus; `--documents 250` takes about one.
"""

import argparse
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.commands import TLINK, run
from tests.processes import Server
from tlink.cli.output import print_table
from tlink.client.active import ActiveClient
from tlink.document import Document
from tlink.formats.jsonl import write_jsonl
from tlink.formats.timeml import read_timeml
from tlink.runtime.jobs import State
from training.corpora import DATA

_SILVER_DOCUMENTS, _PAIRS = 2452, 2000


def worker_megabytes(folder: str, pools: list[list[Document]], budget: int) -> list[float]:
    """The peak of the server's largest child process during each selection."""
    server = Server(folder, env={"TLINK_PROCESSES": 1})
    client, peaks = ActiveClient(server.connection), []
    try:
        for pool in pools:
            job, peak = client.start_selection(pool, budget), 0
            while not (job := client.jobs.get(job.id)).has_ended:
                for child in psutil.Process(server.process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        peak = max(peak, child.memory_info().rss)
                time.sleep(0.05)
            if job.state is not State.SUCCEEDED:
                raise RuntimeError(job.error)
            peaks.append(peak / 2**20)
    finally:
        server.stop()
    return peaks


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--documents", type=int, default=_SILVER_DOCUMENTS)
    count = options.parse_args().documents
    budget = _PAIRS * count // _SILVER_DOCUMENTS
    files = sorted((DATA / "tempeval3" / "silver").glob("*.tml"))[:count]
    pool = [Document(each.id, each.text, each.date) for each in map(read_timeml, files)]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "pool.jsonl")
        with path.open("wb") as file:
            write_jsonl(pool, file)
        annotating = run(TLINK, "annotate", path, "--format", "json")[:3]
        selecting = run(TLINK, "select", path, "--budget", budget, "--format", "json")[:3]
        small, large = worker_megabytes(folder, [pool[::10], pool], budget)

    print(f"{budget:,} pairs from {count:,} documents, as plain text")
    names = ("Seconds", "CPU seconds", "Peak MB")
    print_table(
        ["", "Annotate", "Select", "Ratio", "Target"],
        [
            [name, round(first, 1), round(second, 1), second / first, target]
            for name, first, second, target in zip(
                names, annotating, selecting, ("at most 1.2", "at most 1.2", ""), strict=True
            )
        ],
    )
    print(
        f"A worker's peak: {small:.0f} MB on a tenth of the pool, {large:.0f} MB on all of it: "
        f"{large / small:.2f} times (target: flat)"
    )


if __name__ == "__main__":
    main()
