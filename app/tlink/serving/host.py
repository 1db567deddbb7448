"""What a server or worker process offers to the services in it.

`services.py` lists the services. Workers import them all, so they load models only on use.
"""

import threading
from collections.abc import Callable, Collection, Iterable
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from prometheus_client import Metric
from redis import Redis

from tlink.client.connection import Connection
from tlink.client.parser import ParserClient
from tlink.jobs.kinds import JobKind
from tlink.jobs.queue import Jobs
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import PreconditionError
from tlink.runtime.metrics import STORED
from tlink.runtime.settings import Settings
from tlink.runtime.stores import open_cache, open_durable
from tlink.runtime.tokens import Tokens


class Host:
    """The stores, the parser and the queue of one process. Make one with `services.open_host`.

    `services` are those that this process serves. `exits` closes when it stops. A replica leaves
    the pages to its server's first process.
    """

    def __init__(
        self,
        settings: Settings,
        services: Collection[str],
        job_kinds: Callable[["Host"], Iterable[JobKind[Any]]],
        *,
        is_replica: bool = False,
    ) -> None:
        self.settings, self.services, self._job_kinds = settings, services, job_kinds
        self.exits, self.is_replica = ExitStack(), is_replica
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
    def tokens(self) -> Tokens:
        return Tokens(self.settings, self.redis if self.settings.redis_url else None)

    @cached_property
    def jobs(self) -> Jobs:
        return Jobs(self.redis, self.settings, lambda: self._job_kinds(self))

    @property
    def parser(self) -> DocumentParser:
        """The parser, here or behind the gateway. It is loaded on first use."""
        with self._loading:
            self._parser = self._parser or self._open_parser()
            return self._parser

    def _open_parser(self) -> DocumentParser:
        if connection := self.remote("parser"):
            return ParserClient(connection)
        from tlink.serving.counted_parser import CountedParser

        return CountedParser(self.settings)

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
