"""Starts and stops a server or a worker, with everything that it needs."""

import logging
import sys
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.multiprocess import MultiProcessCollector
from redis import RedisError

from tlink.runtime.erasing import erase_what_is_due
from tlink.runtime.errors import PreconditionError
from tlink.runtime.logs import start_logging
from tlink.runtime.metrics import STORED
from tlink.runtime.private_redis import (
    EVICTING,
    PrivateRedis,
    durable_redis,
    private_redis,
    running_url,
)
from tlink.runtime.processes import Child, stop_signal
from tlink.runtime.server import address, check_exposure, claim_port
from tlink.runtime.settings import Settings, environment_of
from tlink.runtime.stores import celery_url
from tlink.runtime.temporary import keep_folder
from tlink.serving import SERVICES
from tlink.serving.agreement import Agreement
from tlink.serving.environment import metrics_folder
from tlink.serving.host import Host
from tlink.serving.replica import await_ready, count_processes, replica
from tlink.serving.services import needs_store, open_host, serving_host

log = logging.getLogger(__name__)


def run_server(settings: Settings, services: Collection[str], with_worker: bool | None) -> None:
    """Serves until told to stop. A worker is the default with every service, or its own Redis."""
    start_logging(settings.log_level)
    check_exposure(settings)
    stop = stop_signal()
    with ExitStack() as stack:
        owns_store = (needs_store(services) or bool(with_worker)) and not settings.redis_url
        settings, children = _start_stores(settings, stack) if owns_store else (settings, [])
        agreement = Agreement(settings, parses="parser" in services or not settings.gateway)
        agreement.announce()
        if with_worker is None:
            with_worker = owns_store or set(services) == set(SERVICES)
        if with_worker:
            children.append(stack.enter_context(_worker(settings)))

        processes = count_processes(settings, services)
        if processes > 1:
            settings = settings.model_copy(update={"port": claim_port(settings)})
        host = open_host(settings, services)
        stack.push(host.exits)
        metrics_port = stack.enter_context(_metrics(settings))
        port, replicas = _start_processes(host, processes, stack)
        places = {"grpc": port, "metrics": metrics_port}
        details = {name: address(settings.host, port) for name, port in places.items()}
        log.info("ready", extra={"services": list(services), "processes": processes, **details})
        while not stop.wait(1):
            keep_folder(metrics_folder())
            for child in [*children, *replicas]:
                child.keep_alive()
            agreement.announce()
            if needs_store(services):
                with suppress(RedisError):
                    erase_what_is_due(host.redis)
        log.info("draining")
        for child in replicas:  # all drain at once
            child.process.terminate()


def _start_processes(host: Host, count: int, stack: ExitStack) -> tuple[int, list[Child]]:
    """Serves here and in replicas, and gives the port once all are ready."""
    replicas: list[Child] = []

    def start_replicas() -> None:
        # They come second, so that a model which has to be refitted is refitted once.
        settings = host.settings
        if "crowd" in host.services:
            from tlink.serving import crowd

            settings = settings.model_copy(update={"public_url": crowd.open_pages(host)})
        replicas.extend(
            stack.enter_context(replica(settings, host.services)) for _ in range(count - 1)
        )
        for child in replicas:
            await_ready(child)

    return stack.enter_context(serving_host(host, shared=count > 1, then=start_replicas)), replicas


def run_worker(settings: Settings, processes: Mapping[str, int], serve_metrics: bool) -> None:
    """Works until SIGTERM or Ctrl-C. `processes` says how many take from each queue."""
    from tlink.jobs.worker import Worker

    start_logging(settings.log_level)
    check_exposure(settings)
    if not (url := settings.redis_url or running_url(settings.data_dir)):
        raise PreconditionError(
            f"there is no queue to work on: set TLINK_REDIS_URL, or run `tlink serve` on "
            f"{settings.data_dir} first"
        )
    settings = settings.model_copy(update={"redis_url": url})
    # With a gateway, parsing is left to the parser service, which may have another engine.
    agreement = Agreement(settings, parses=not settings.gateway)
    agreement.check()
    tempfile.tempdir = str(metrics_folder())  # Celery's own files then go with it, after any end
    with ExitStack() as stack:
        host = open_host(settings, set(SERVICES) - {"parser"})
        worker = stack.enter_context(Worker(host.jobs, processes))
        stop = stop_signal()
        details: dict[str, object] = {"processes": dict(processes)}
        if serve_metrics:
            details["metrics"] = address(settings.host, stack.enter_context(_metrics(settings)))
        log.info("worker ready", extra=details)
        while not stop.wait(1):
            keep_folder(metrics_folder())
            agreement.check()
            worker.look_after()


def _start_stores(
    settings: Settings, stack: ExitStack
) -> tuple[Settings, list[Child | PrivateRedis]]:
    stores = {"redis_url": stack.enter_context(durable_redis(settings.data_dir))}
    if not settings.cache_url:
        stores["cache_url"] = stack.enter_context(
            private_redis(settings.data_dir, "cache", EVICTING)
        )
    log.info("Redis started", extra={"broker": celery_url(stores["redis_url"].url)})
    urls = {name: store.url for name, store in stores.items()}
    return settings.model_copy(update=urls), [*stores.values()]


def _worker(settings: Settings) -> Child:
    """Its metrics reach the server's port through the folder that they share."""
    command = [sys.executable, "-P", "-m", "tlink.cli", "worker", "--no-metrics"]
    return Child("worker", command, settings.drain_seconds + 5, env=environment_of(settings))


@contextmanager
def _metrics(settings: Settings) -> Iterator[int]:
    """Serves the metrics of this process and its children, and gives the port."""
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    ProcessCollector(registry=registry)
    registry.register(STORED)
    try:
        server, _ = start_http_server(settings.metrics_port, settings.host, registry)
    except OSError as error:
        raise PreconditionError(
            f"cannot serve metrics on {address(settings.host, settings.metrics_port)} "
            f"({error.strerror}): choose another port with `metrics_port`"
        ) from None
    try:
        yield server.server_port
    finally:
        server.shutdown()
        server.server_close()
