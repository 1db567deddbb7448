"""Runs the parts named, or all. In full it takes about twenty minutes."""

import argparse
import statistics
import sys
import tempfile
from collections.abc import Iterator

from benchmarks.faults.kills import kill_in_turn
from benchmarks.faults.load import Load
from benchmarks.faults.malformed import send_malformed
from benchmarks.faults.pressure import overload, soak
from benchmarks.faults.review import Reviewed, kill_while_deciding, send_malformed_decisions
from tests.stack import Stack
from tlink.cli.output import print_table

Row = tuple[str, str, bool]
"""What was measured, the figure, and whether the service held up."""


def kills(stack: Stack, options: argparse.Namespace) -> Iterator[Row]:
    load = Load(stack)
    outcome = kill_in_turn(stack, load, options.kills)
    for name, times in outcome.recoveries.items():
        figure = f"median {statistics.median(times):.1f} s, worst {max(times):.1f} s"
        yield f"back within 15 s after {len(times)} kills of {name}", figure, max(times) <= 15
    yield _ledger(load, outcome.faults)


def memory(stack: Stack, options: argparse.Namespace) -> Iterator[Row]:
    load = Load(stack)
    for name, (early, late) in soak(stack, load, 60 * options.minutes).items():
        yield f"{name}'s memory, within 10%", f"{early:.0f} to {late:.0f} MB", late <= 1.1 * early
    yield _ledger(load, load.discrepancies())


def capacity(stack: Stack, options: argparse.Namespace) -> Iterator[Row]:
    peak, loaded, statuses = overload(stack, options.overload_seconds)
    figure = f"{loaded:.1f} of {peak:.1f} articles a second: {loaded / peak:.0%}"
    yield "throughput at four times capacity", figure, loaded > 0
    is_clean = statuses.keys() <= {"OK", "RESOURCE_EXHAUSTED"}
    yield "every call served or shed", str(dict(statuses)), is_clean


def malformed(stack: Stack, options: argparse.Namespace) -> Iterator[Row]:
    sent, faults = send_malformed(stack, options.inputs, options.seed)
    print(*faults, sep="\n", file=sys.stderr)
    yield f"INTERNAL or tracebacks in {dict(sent)}", str(len(faults)), not faults


def review(stack: Stack, options: argparse.Namespace) -> Iterator[Row]:
    page = Reviewed(stack.folder / "review")
    try:
        kill_while_deciding(page, kills := max(options.kills // 5, 1), options.seed)
        lost, confirmed = list(page.faults()), len(page.confirmed)
        faults = list(send_malformed_decisions(page, sent := options.inputs // 10, options.seed))
        page.restart()
        faults += page.faults()
    finally:
        page.process.stop()
    print(*lost, *faults, sep="\n", file=sys.stderr)
    yield f"lost of {confirmed:,} review decisions in {kills} kills", str(len(lost)), not lost
    yield f"faults in {sent:,} malformed review requests", str(len(faults)), not faults


def _ledger(load: Load, faults: list[str]) -> Row:
    print(*faults, sep="\n", file=sys.stderr)
    counts = (
        f"{len(load.judgments):,} judgments, {len(load.documents_by_job):,} jobs, "
        f"{len(load.timeline_by_job)} timelines, {len(load.model_by_job)} models, "
        f"beside {load.annotations:,} annotations"
    )
    return f"lost or doubled of {counts}", str(len(faults)), not faults


PARTS = {part.__name__: part for part in (kills, memory, capacity, malformed, review)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--overload-seconds", type=float, default=20)
    parser.add_argument("--inputs", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", metavar="FOLDER", help="an empty folder for the logs and data")
    options = parser.parse_args()
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder, Stack(options.keep or folder) as stack:
        for name in options.parts or PARTS:
            rows += PARTS[name](stack, options)
            stack.check()
    print_table(("", "measured", ""), [(*row, "" if held else "FAILED") for *row, held in rows])
    sys.exit(not all(held for *_, held in rows))


if __name__ == "__main__":
    main()
