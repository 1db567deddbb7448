"""The services that a process can host, and their kinds of job.

Each is imported only where it is served, so that a process has only its own services' metrics.
"""

import gc
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import grpc

from tlink.jobs.kinds import JobKind
from tlink.jobs.metrics import queue_metrics
from tlink.jobs.servicer import JobServicer
from tlink.runtime.server import serving
from tlink.runtime.settings import Settings
from tlink.runtime.stores import answers
from tlink.serving.access_servicer import AccessServicer
from tlink.serving.host import Host
from tlink.v1.access_pb2_grpc import add_AccessServiceServicer_to_server
from tlink.v1.jobs_pb2_grpc import add_JobServiceServicer_to_server


def open_host(settings: Settings, services: Collection[str], *, is_replica: bool = False) -> Host:
    """The host of a process that does the work of these services."""
    return Host(settings, services, _job_kinds, is_replica=is_replica)


def needs_store(services: Collection[str]) -> bool:
    """Whether any of these services keeps data in Redis."""
    return set(services) != {"parser"}


def serving_host(
    host: Host, *, shared: bool = False, then: Callable[[], None] = lambda: None
) -> AbstractContextManager[int]:
    """Serves the host's services. `then` is called once they have loaded, before the first call."""

    def load(server: grpc.Server) -> None:
        register(server, host, host.services)
        gc.freeze()  # or every full search for garbage would go through the models
        then()

    def is_well() -> bool:
        return not needs_store(host.services) or answers(host.redis)

    return serving(host.settings, load, host.tokens, is_well=is_well, shared=shared)


def register(server: grpc.Server, host: Host, services: Collection[str]) -> None:
    """Adds the named services to a gRPC server."""
    if "parser" in services:
        from tlink.serving import parser

        parser.register(server, host)
    if "classifier" in services:
        from tlink.serving import campaigns, chronology, classifier

        classifier.register(server, host, partial(campaigns.check_unneeded, host))
        chronology.register(server, host)
    if "crowd" in services:
        from tlink.serving import crowd

        crowd.register(server, host)
    if "active" in services:
        from tlink.serving import active

        active.register(server, host)
    if needs_store(services):
        add_JobServiceServicer_to_server(JobServicer(host.jobs), server)
        add_AccessServiceServicer_to_server(AccessServicer(host.tokens), server)
        host.watch(lambda: queue_metrics(host.jobs))


def _job_kinds(host: Host) -> list[JobKind[Any]]:
    from tlink.serving import active, batch, chronology, classifier, crowd

    return [
        *classifier.job_kinds(host),
        *crowd.job_kinds(host),
        *active.job_kinds(host),
        *batch.job_kinds(host),
        *chronology.job_kinds(host),
    ]
