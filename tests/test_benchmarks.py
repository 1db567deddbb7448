"""The measuring tools, since a fault in them would pass for a good result."""

import sys

from benchmarks.commands import run
from benchmarks.matrix.__main__ import measure


def test_a_command_s_peak_memory_is_its_own():
    ballast = b"x" * (200 << 20)
    assert 50 < run(sys.executable, "-c", "b'x' * (50 << 20)").megabytes < 100 < len(ballast) >> 20


def test_interfaces_that_differ_are_named_with_the_place():
    results = {
        "Command": {"links": [{"level": 0, "time": "t1"}], "seconds": 2},
        "Python": {"links": [{"level": 0}]},
        "gRPC": {"links": [{"level": 1}]},
        "Celery": {"links": []},
    }
    _, faults = measure({name: lambda _, r=r: (1, r) for name, r in results.items()}, None)
    assert [fault.split(" is ")[0] for fault in faults] == [
        "gRPC against Command: .links[0].level",
        "Celery against Command: .links",
    ]
