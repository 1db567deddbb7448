"""Starts and stops a server or a worker, with everything that it needs."""

import logging
import os
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.multiprocess import MultiProcessCollector

from tlink.runtime.errors import PreconditionError
from tlink.runtime.logs import start_logging
from tlink.runtime.metrics import STORED
from tlink.runtime.private_redis import EVICTING, durable_redis, private_redis, running_url
from tlink.runtime.processes import Child, stop_signal
from tlink.runtime.server import address, check_exposure, serving
from tlink.runtime.settings import Settings
from tlink.runtime.stores import celery_url
from tlink.serving import SERVICES
from tlink.serving.agreement import Agreement
from tlink.serving.services import needs_store, open_host, register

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

        host = open_host(settings, services)
        stack.push(host.exits)
        metrics_port = stack.enter_context(_metrics(settings))
        port = stack.enter_context(
            serving(settings, lambda to: register(to, host, services), host.tokens)
        )
        places = {"grpc": port, "metrics": metrics_port}
        details = {name: address(settings.host, port) for name, port in places.items()}
        log.info("ready", extra={"services": list(services), **details})
        while not stop.wait(1):
            agreement.announce()
            for child in children:
                child.keep_alive()
        log.info("draining")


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
    with ExitStack() as stack:
        host = open_host(settings, set(SERVICES) - {"parser"})
        worker = stack.enter_context(Worker(host.jobs, processes))
        stop = stop_signal()
        details: dict[str, object] = {"processes": dict(processes)}
        if serve_metrics:
            details["metrics"] = address(settings.host, stack.enter_context(_metrics(settings)))
        log.info("worker ready", extra=details)
        while not stop.wait(1):
            agreement.check()
            worker.look_after()


def _start_stores(settings: Settings, stack: ExitStack) -> tuple[Settings, list[Child]]:
    stores = {"redis_url": stack.enter_context(durable_redis(settings.data_dir))}
    if not settings.cache_url:
        stores["cache_url"] = stack.enter_context(
            private_redis(settings.data_dir, "cache", EVICTING)
        )
    log.info("Redis started", extra={"broker": celery_url(stores["redis_url"].url)})
    urls = {name: store.url for name, store in stores.items()}
    return settings.model_copy(update=urls), [store.child for store in stores.values()]


def _worker(settings: Settings) -> Child:
    """Its metrics reach the server's port through the folder that they share."""
    given = settings.model_dump(exclude_none=True)
    environment = os.environ | {f"TLINK_{name}".upper(): str(given[name]) for name in given}
    command = [sys.executable, "-P", "-m", "tlink.cli", "worker", "--no-metrics"]
    return Child("worker", command, settings.drain_seconds + 5, env=environment)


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
