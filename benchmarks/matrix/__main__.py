"""Times every feature through every interface that offers it, and fails if their results differ.

The command line starts from cold. The other interfaces are warm, and share the machine with their
server. A cell is the best of three runs, or of as many as begin within half a second.

The text is a tenth of the pool, with every genre. Labels are tlink's own, and the crowd is
simulated, with 15 judgments a unit.
"""

import argparse
import inspect
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial

import orjson
from celery import Celery

from benchmarks.commands import temporary_server
from benchmarks.matrix.calls import Services
from benchmarks.matrix.features import Feature, chosen_features, feature_option
from benchmarks.matrix.sample import Sample
from benchmarks.matrix.texts import SIZES, texts, warm_up_text
from benchmarks.news import count_words
from benchmarks.tables import print_header, print_row

COMMAND = "Command"
INTERFACES = (COMMAND, "Python", "gRPC", "Celery")
_UNITS = dict(zip(SIZES, (1, 30, 1000, 4202), strict=True))

Way = Callable[[Sample], tuple[float, object]]


def through_command(feature: Feature, sample: Sample) -> tuple[float, object]:
    cost = sample.run(feature.command)
    return cost.seconds, feature.read(cost.output) if feature.call else None


def through_call(call: Callable, client: object, sample: Sample) -> tuple[float, object]:
    parts = [getattr(sample, name) for name in list(inspect.signature(call).parameters)[1:]]
    start = time.perf_counter()
    result = call(client, *parts)
    seconds = time.perf_counter() - start
    return seconds, orjson.loads(orjson.dumps(result, list, orjson.OPT_SERIALIZE_NUMPY))


def ways_of(feature: Feature, clients: dict[str, object]) -> dict[str, Way]:
    offered = dict.fromkeys(feature.interfaces, feature.call) | {"Celery": feature.job}
    return {COMMAND: partial(through_command, feature)} | {
        name: partial(through_call, call, clients[name]) for name, call in offered.items() if call
    }


def best_run(way: Way, sample: Sample) -> tuple[float, object]:
    runs = [way(sample)]
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < 0.5:
        runs.append(way(sample))
    return min(runs, key=lambda run: run[0])


def differences(part: object, whole: object, path: str = "") -> Iterator[str]:
    """Where two JSON values differ, but for the keys that only `whole` has."""
    if isinstance(part, dict) and isinstance(whole, dict):
        for key, value in part.items():
            yield from differences(value, whole.get(key, "(missing)"), f"{path}.{key}")
    elif isinstance(part, list) and isinstance(whole, list) and len(part) == len(whole):
        for index, pair in enumerate(zip(part, whole, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    elif part != whole:
        yield f"{path} is {part!r:.100}, not {whole!r:.100}"


def measure(ways: dict[str, Way], sample: Sample) -> tuple[dict[str, float], list[str]]:
    """Each way's seconds, and the first place at which it differs from the first way."""
    runs = {name: best_run(way, sample) for name, way in ways.items()}
    (first, (_, expected)), *others = runs.items()
    found = ((name, next(differences(result, expected), None)) for name, (_, result) in others)
    faults = [f"{name} against {first}: {place}" for name, place in found if place]
    return {name: seconds for name, (seconds, _) in runs.items()}, faults


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.3g} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.matrix", description=__doc__)
    feature_option(parser)
    parser.add_argument("--size", nargs="+", choices=SIZES, default=SIZES)
    parser.add_argument("--interface", nargs="+", choices=INTERFACES, default=INTERFACES)
    options, faults = parser.parse_args(), []
    with temporary_server() as server:
        broker = server.event("Redis started")["broker"]
        celery = Celery(broker=broker, backend=broker)
        clients = {"Python": Services(), "gRPC": Services(server.address), "Celery": celery}
        table = {}
        for feature in chosen_features(options.feature):
            ways = ways_of(feature, clients)
            table[feature] = {name: ways[name] for name in ways if name in options.interface}
        warm_up = Sample(warm_up_text(), 30, server)
        for ways in table.values():
            for name in ways.keys() - {COMMAND}:
                ways[name](warm_up)

        for size in options.size:
            sample = Sample(texts(size), _UNITS[size], server)
            print(f"\n**{SIZES[size]}**: {count_words(sample.documents):,} words", end=", ")
            print(f"and the crowd's units: {_UNITS[size]:,}.\n")
            print_header("", *options.interface)
            for feature, ways in table.items():
                if ways and size in feature.sizes:
                    seconds, found = measure(ways, sample)
                    faults += (f"{feature.name}, {size}: {fault}" for fault in found)
                    cells = (duration(seconds[i]) if i in ways else "–" for i in options.interface)
                    print_row(feature.name, *cells)
    if faults:
        sys.exit("\n".join(["\nThe results differ:", *faults]))
    print("\nEvery interface gave the same results.")


if __name__ == "__main__":
    main()
