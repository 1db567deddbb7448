"""Prometheus metrics that are not one service's own."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import redis
from prometheus_client import Counter, Histogram, Metric
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tlink.runtime.errors import UnavailableError

_LABELS = ("grpc_type", "grpc_service", "grpc_method")
_STARTED = Counter("grpc_server_started", "Calls started.", _LABELS)
_HANDLED = Counter(
    "grpc_server_handled", "Calls ended, in success or not.", (*_LABELS, "grpc_code")
)
_RECEIVED = Counter("grpc_server_msg_received", "Messages received.", _LABELS)
_SENT = Counter("grpc_server_msg_sent", "Messages sent.", _LABELS)
_SECONDS = Histogram(
    "grpc_server_handling_seconds",
    "Time from a call's start to its end.",
    _LABELS,
    buckets=(0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120),
)
SHED = Counter("tlink_calls_shed", "Calls refused because the server was at its limit.")

_TYPES = {
    (False, False): "unary",
    (True, False): "client_stream",
    (False, True): "server_stream",
    (True, True): "bidi_stream",
}


class MethodMetrics:
    """One method's series, under the names that go-grpc-middleware made usual."""

    def __init__(self, path: str, request_streaming: bool, response_streaming: bool) -> None:
        self._labels = (_TYPES[request_streaming, response_streaming], *path[1:].split("/"))
        self.started = _STARTED.labels(*self._labels)
        self.received = _RECEIVED.labels(*self._labels)
        self.sent = _SENT.labels(*self._labels)
        self._seconds = _SECONDS.labels(*self._labels)
        self._succeeded = _HANDLED.labels(*self._labels, "OK")

    def ended(self, status: str, seconds: float) -> None:
        self._seconds.observe(seconds)
        if status == "OK":
            self._succeeded.inc()
        else:  # spelled as Go spells them
            code = status.title().replace("_", "").replace("Cancelled", "Canceled")
            _HANDLED.labels(*self._labels, code).inc()


class StoredMetrics(Collector):
    """Figures that are read from the store at each scrape, and left out while it is down."""

    def __init__(self) -> None:
        self.readers: list[Callable[[], Iterable[Metric]]] = []

    def collect(self) -> Iterator[Metric]:
        if not self.readers:
            return
        is_up = True
        try:
            for read in self.readers:
                with suppress(UnavailableError):  # another service is down, which has its own alert
                    yield from read()
        except redis.RedisError:
            is_up = False
        yield GaugeMetricFamily("tlink_store_up", "1 if the durable Redis answers.", is_up)


STORED = StoredMetrics()
