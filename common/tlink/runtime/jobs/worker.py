"""A worker: one Celery worker for each queue, so that training never holds up short steps."""

import multiprocessing
import os
import signal
import socket
import time
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress

import redis
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging
from kombu.exceptions import OperationalError

from tlink.runtime.errors import UnavailableError
from tlink.runtime.jobs.queue import Jobs
from tlink.runtime.jobs.tasks import answer_waiters, register_tasks
from tlink.runtime.processes import end_with_parent


@contextmanager
def consuming(jobs: Jobs, processes: Mapping[str, int]) -> Iterator[Callable[[], None]]:
    """Gives a function to call every second. On leaving, the running steps get time to end.

    It forks, so enter it before any thread starts. Models load later, in each process.
    """
    register_tasks(jobs)
    setup_logging.connect(_keep_our_logging)
    consumers = [
        multiprocessing.get_context("fork").Process(target=_consume, args=(jobs, queue, count))
        for queue, count in processes.items()
        if count
    ]

    def look_after_jobs() -> None:
        if not all(consumer.is_alive() for consumer in consumers):
            raise UnavailableError("a Celery worker ended unexpectedly")
        with suppress(redis.RedisError, OperationalError):
            jobs.revive()
            jobs.store.purge()
            answer_waiters(jobs)

    for consumer in consumers:
        consumer.start()
    try:
        yield look_after_jobs
    finally:
        deadline = time.monotonic() + jobs.settings.drain_seconds
        for consumer in consumers:
            consumer.terminate()
        for consumer in consumers:
            consumer.join(max(deadline - time.monotonic(), 0))
            consumer.kill()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone if anything listens for this signal."""


def _consume(jobs: Jobs, queue: str, processes: int) -> None:
    os.setpgrp()  # Ctrl-C is for the supervisor, which then stops us in order
    end_with_parent(signal.SIGKILL)
    warnings.simplefilter("ignore", SecurityWarning)  # about root: the risk is pickle, which is off
    jobs.celery.set_current()
    jobs.celery.Worker(
        hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
        queues=[queue],
        concurrency=processes,
        quiet=True,
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
