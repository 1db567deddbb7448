"""A worker: one Celery worker for each queue, so that training never holds up short steps."""

import logging
import multiprocessing
import os
import signal
import socket
import time
import warnings
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing.process import BaseProcess
from typing import Self

import billiard
import redis
from celery.exceptions import SecurityWarning
from celery.signals import setup_logging
from kombu.exceptions import OperationalError

from tlink.jobs.queue import Jobs
from tlink.jobs.tasks import answer_waiters, register_tasks
from tlink.runtime.processes import STOP_SIGNALS, end_with_parent

log = logging.getLogger(__name__)


class Worker:
    """Works for the length of a `with` block. Running steps then get time to end.

    This process only supervises. Models load after the fork, in each process that needs them.
    """

    def __init__(self, jobs: Jobs, processes: Mapping[str, int]) -> None:
        self._jobs, self._processes = jobs, processes
        register_tasks(jobs)
        setup_logging.connect(_keep_our_logging)

    def __enter__(self) -> Self:
        self._consumers = {queue: self._fork(queue) for queue, n in self._processes.items() if n}
        return self

    def look_after(self) -> None:
        """To be called every second."""
        for queue, consumer in self._consumers.items():
            if not consumer.is_alive():  # Celery gives up at a message that is not Celery's
                log.warning("restarting", extra={"child": queue, "status": consumer.exitcode})
                self._consumers[queue] = self._fork(queue)
        with suppress(redis.RedisError, OperationalError):
            self._jobs.revive()
            self._jobs.store.purge()
            answer_waiters(self._jobs)

    def __exit__(self, *_: object) -> None:
        deadline = time.monotonic() + self._jobs.settings.drain_seconds
        for consumer in self._consumers.values():
            consumer.terminate()
        for consumer in self._consumers.values():
            consumer.join(max(deadline - time.monotonic(), 0))
            consumer.kill()

    def _fork(self, queue: str) -> BaseProcess:
        consumer = multiprocessing.get_context("fork").Process(target=self._consume, args=[queue])
        consumer.start()
        return consumer

    def _consume(self, queue: str) -> None:
        os.setpgrp()  # Ctrl-C is for the supervisor, which then stops us in order
        end_with_parent(signal.SIGKILL)
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_DFL)
        warnings.simplefilter("ignore", SecurityWarning)  # about root and pickle, which is off
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # Celery says its farewells there, not as JSON
        # On macOS billiard would spawn, and its processes would know none of our tasks.
        billiard.set_start_method("fork", force=True)
        self._jobs.celery.set_current()
        self._jobs.celery.Worker(
            hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
            queues=[queue],
            concurrency=self._processes[queue],
            quiet=True,
            redirect_stdouts=False,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()


def _keep_our_logging(**_: object) -> None:
    """Celery leaves logging alone if anything listens for this signal."""
