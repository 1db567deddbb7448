"""Memory over a long run, and throughput past capacity."""

import statistics
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import psutil
from grpc_health.v1.health_pb2 import HealthCheckRequest
from grpc_health.v1.health_pb2_grpc import HealthStub

from benchmarks.faults import samples
from benchmarks.faults.load import Load
from tests.stack import SERVICES, Stack
from tlink.client.connection import Connection
from tlink.document.proto import to_proto
from tlink.v1.classifier_pb2 import AnnotateRequest

_ANNOTATE = "/tlink.v1.ClassifierService/Annotate"


def soak(stack: Stack, load: Load, seconds: float) -> dict[str, tuple[float, float]]:
    """Each part's megabytes in the second fifth of the run, once it is warm, and in the last."""
    readings: dict[str, list[float]] = {name: [] for name in (*SERVICES, "worker")}
    with load.running():
        for _ in range(50):
            time.sleep(seconds / 50)
            for name, series in readings.items():
                series.append(_megabytes(stack.processes[name][0].process.pid))
    return {n: (statistics.mean(s[10:20]), statistics.mean(s[40:])) for n, s in readings.items()}


def _megabytes(pid: int) -> float:
    parent = psutil.Process(pid)
    return sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True))) / 2**20


def overload(stack: Stack, seconds: float) -> tuple[float, float, Counter[str]]:
    """Articles a second at the peak and when four times that is offered, and the statuses."""
    connection = stack.connect(timeout=60)
    call, options = connection.channel.unary_unary(_ANNOTATE), connection.call_options({})
    request = AnnotateRequest(document=to_proto(samples.article(0))).SerializeToString()

    def closed_loop(clients: int) -> float:
        def send(end: float) -> int:
            calls = 0
            while time.monotonic() < end:
                calls += bool(call(request, **options))
            return calls

        start = time.monotonic()
        with ThreadPoolExecutor(clients) as pool:
            calls = sum(pool.map(send, [start + seconds / 3] * clients))
        return calls / (time.monotonic() - start)

    peak = max(map(closed_loop, (4, 16, 48)))

    # The callers keep to their rate, however the server fares.
    calls, start = [], time.monotonic()
    for number in range(int(4 * peak * seconds)):
        time.sleep(max(start + number / (4 * peak) - time.monotonic(), 0))
        calls.append(call.future(request, **options))
    for name in ("parser", "classifier"):
        with Connection(f"{stack.addresses[name][0]}:50051", timeout=10) as direct:
            direct.stub(HealthStub).Check(HealthCheckRequest())
    statuses = Counter(future.code().name for future in calls)
    return peak, statuses["OK"] / (time.monotonic() - start), statuses
