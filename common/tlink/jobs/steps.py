"""A worker's side of a job: claim one step, do it, and store what came of it."""

import logging
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import orjson
import redis
from prometheus_client import Counter
from redis.backoff import ConstantBackoff
from redis.retry import Retry

from tlink.batching.batches import bisecting, failure
from tlink.document import Failure
from tlink.jobs.chunks import dump, pack
from tlink.jobs.kinds import JobKind
from tlink.jobs.model import Json, State, item_id
from tlink.jobs.queue import Jobs
from tlink.jobs.store import PAGE_BYTES
from tlink.runtime.errors import LimitError, TlinkError, UnavailableError
from tlink.runtime.logs import request_id
from tlink.runtime.parts import batched_by_size
from tlink.runtime.stopping import StoppedError, checkpoint, while_wanted

MAX_ATTEMPTS = 5
_RESULT_BYTES = PAGE_BYTES // 4

STEPS = Counter("tlink_job_steps", "Steps of jobs that workers took up.", ["outcome"])
FAILED = Counter("tlink_jobs_failed", "Jobs that ended in failure.", ["kind"])

# Work that is done is worth waiting for a restarting Redis, and storing it twice does no harm.
_PATIENCE = Retry(ConstantBackoff(0.5), 120)

log = logging.getLogger(__name__)


def run_step(jobs: Jobs, job_id: str, queue: str, sent: float) -> bool:
    """Does one step of the job, if one is waiting on this queue, and says whether it did."""
    claim = jobs.store.change("claim", job_id, queue, sent, jobs.settings.job_lease_seconds)
    if claim:
        STEPS.labels(_Step(jobs, job_id, claim[0].decode(), claim[1]).run()).inc()
    return bool(claim)


class _Step:
    """A chunk to process, or the job's last step, to which it is the `Run`."""

    def __init__(self, jobs: Jobs, job_id: str, name: str, attempt: int) -> None:
        self.job_id = job_id
        self._jobs, self._name, self._attempt = jobs, name, attempt
        self._record = jobs.store.record(job_id)
        # Jobs that were let in get room to finish.
        self._quota = 2 * jobs.quota
        self._wanted = True
        self._progress = ("", 0.0)
        self._parts = 0
        self._failures: list[bytes] = []

    def run(self) -> str:
        """Gives the outcome's name."""
        request_id.set(self._record["request_id"])
        place = {"job": self.job_id, "step": self._name, "attempt": self._attempt}
        if self._attempt > MAX_ATTEMPTS:
            return self._fail(
                f"a step was cut short {MAX_ATTEMPTS} times: its worker may be running out of "
                "memory, or a service that it needs is down"
            )
        try:
            kind = self._jobs.kind(self._record["kind"])
            arguments = kind.read_arguments(orjson.loads(self._record["arguments"]))
            with self._leased(), while_wanted(lambda: self._wanted):
                (self._finish if self._name == "finish" else self._process)(kind, arguments)
        except StoppedError:
            return "stopped"
        except (redis.RedisError, UnavailableError):
            log.warning("step put off until its lease ends", extra=place, exc_info=True)
            return "put_off"
        except TlinkError as error:
            return self._fail(str(error))
        except Exception as error:
            log.exception("a job met a bug", extra=place)
            return self._fail(
                f"this is a bug in tlink ({type(error).__name__}): see the worker's log"
            )
        log.info("step done", extra=place)
        return "done"

    def _process(self, kind: JobKind[Any], arguments: Any) -> None:
        process = kind.process
        assert process is not None
        items = list(map(orjson.loads, self._lines("input", self._name)))
        outputs = bisecting(lambda some: process(arguments, some), items, _item_failure)
        lines = list(self._without_failures(outputs))
        self._store(
            *("complete", self._name, pack(lines), pack(self._failures)),
            *(len(items), len(self._failures), self._quota),
        )

    def _finish(self, kind: JobKind[Any], arguments: Any) -> None:
        assert kind.finish is not None
        summary = dump(kind.finish(arguments, self) or {})
        failures = self._failures
        self._store("finish", self._attempt, self._parts, summary, pack(failures), len(failures))

    def items(self) -> Iterator[Json]:
        part = "output" if self._jobs.kind(self._record["kind"]).process else "input"
        for number in range(int(self._record["chunks"])):
            checkpoint()
            yield from map(orjson.loads, self._lines(part, number))
        # A job that has ended has lost its chunks, and must not look like one with fewer items.
        self._wanted = bool(self._change("renew", *self._lease()))
        checkpoint()

    def emit(self, results: Iterable[Json]) -> None:
        for chunk in batched_by_size(self._without_failures(results), len, _RESULT_BYTES):
            checkpoint()
            self._store("emit", f"{self._attempt}:{self._parts}", pack(chunk), self._quota)
            self._parts += 1

    def progress(self, stage: str, fraction: float) -> None:
        self._progress = (stage, float(fraction))
        checkpoint()

    def _without_failures(self, outputs: Iterable[Json]) -> Iterator[bytes]:
        for output in outputs:
            if isinstance(output, Failure):
                self._failures.append(dump(output))
            else:
                yield dump(output)

    def _fail(self, reason: str) -> str:
        self._change("stop", State.FAILED.value, reason.encode(errors="replace"))
        FAILED.labels(self._record["kind"]).inc()
        log.warning("job failed", extra={"job": self.job_id, "kind": self._record["kind"]})
        return "failed"

    def _store(self, *change: Any) -> None:
        if (order := self._change(*change)) == b"full":
            raise LimitError(
                "its results do not fit the quota for jobs: delete old jobs, or raise "
                "TLINK_JOB_QUOTA_MB"
            )
        self._jobs.wake(self.job_id, order)

    def _change(self, operation: str, *arguments: Any) -> Any:
        return _PATIENCE.call_with_retry(
            lambda: self._jobs.store.change(operation, self.job_id, *arguments), lambda _: None
        )

    def _lines(self, part: str, field: str | int) -> list[bytes]:
        return _PATIENCE.call_with_retry(
            lambda: self._jobs.store.lines(self.job_id, part, field), lambda _: None
        )

    def _lease(self) -> tuple[str, float, str, float]:
        return self._name, self._jobs.settings.job_lease_seconds, *self._progress

    @contextmanager
    def _leased(self) -> Iterator[None]:
        """Renews the lease, which also passes on the progress and learns of a cancellation."""
        over, pause = threading.Event(), min(self._jobs.settings.job_lease_seconds / 4, 0.5)

        def renew() -> None:
            while self._wanted and not over.wait(pause):
                with suppress(redis.RedisError):
                    self._wanted = bool(
                        self._jobs.store.change("renew", self.job_id, *self._lease())
                    )

        threading.Thread(target=renew, daemon=True).start()
        try:
            yield
        finally:
            over.set()


def _item_failure(item: Json, error: Exception) -> Failure:
    return failure(item_id(item), error)
