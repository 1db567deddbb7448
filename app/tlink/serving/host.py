"""What a server or worker process offers to the services in it.

A service plugs in with a module of this package that defines `register(server, host)` and, if it
has jobs, `job_kinds(host)`. Every process imports these modules, so they load models only on use.
"""

import threading
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any

import grpc
from prometheus_client import Metric
from redis import Redis

from tlink.client.connection import Connection
from tlink.jobs.kinds import JobKind
from tlink.jobs.metrics import queue_metrics
from tlink.jobs.queue import Jobs
from tlink.jobs.servicer import JobServicer
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import PreconditionError
from tlink.runtime.metrics import STORED
from tlink.runtime.settings import Settings
from tlink.runtime.stores import open_cache, open_durable
from tlink.serving import SERVICES
from tlink.v1.jobs_pb2_grpc import add_JobServiceServicer_to_server


def needs_store(services: Collection[str]) -> bool:
    return set(services) != {"parser"}


class Host:
    """`services` are those that this process serves. `exits` closes when it stops."""

    def __init__(self, settings: Settings, services: Collection[str] = ()) -> None:
        self.settings, self.services = settings, services
        self.exits = ExitStack()
        self._parser: DocumentParser | None = None
        self._loading = threading.Lock()

    @cached_property
    def redis(self) -> Redis:
        """The durable store."""
        if not self.settings.redis_url:
            raise PreconditionError("this needs Redis: set TLINK_REDIS_URL")
        return open_durable(self.settings.redis_url)

    @cached_property
    def cache(self) -> Redis | None:
        return open_cache(self.settings.cache_url) if self.settings.cache_url else None

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(self.redis, self.settings, self._job_kinds)

    @property
    def parser(self) -> DocumentParser:
        from tlink.serving.parser import open_parser

        with self._loading:
            self._parser = self._parser or open_parser(self)
            return self._parser

    def remote(self, service: str) -> Connection | None:
        """The way to a service that runs elsewhere, or None if this process does its work."""
        return None if service in self.services else self._gateway

    @cached_property
    def _gateway(self) -> Connection | None:
        if not self.settings.gateway:
            return None
        # Callers' own tokens have been checked by the time one service calls another.
        token = self.settings.admin_token or self.settings.token
        return self.exits.enter_context(Connection(self.settings.gateway, token=token))

    def watch(self, read: Callable[[], Iterable[Metric]]) -> None:
        """Adds figures that `read` takes from the store at each scrape."""
        STORED.readers.append(read)
        self.exits.callback(STORED.readers.remove, read)

    def register(self, server: grpc.Server, services: Collection[str]) -> None:
        beside_classifier = ["chronology"] if "classifier" in services else []
        for module in _modules([*services, *beside_classifier]):
            module.register(server, self)
        if needs_store(services):
            add_JobServiceServicer_to_server(JobServicer(self.jobs), server)
            self.watch(lambda: queue_metrics(self.jobs))

    def _job_kinds(self) -> Iterator[JobKind[Any]]:
        for module in _modules([*SERVICES, "batch", "chronology"]):
            if hasattr(module, "job_kinds"):
                yield from module.job_kinds(self)


def _modules(names: Iterable[str]) -> list[ModuleType]:
    return [import_module(f"{__package__}.{name}") for name in names]
