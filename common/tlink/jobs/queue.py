"""Submitting jobs and reading their results.

The store is the truth, and a Celery message says no more than "do a step of this job". So a lost
or repeated message costs only time. Each job keeps a few messages in the queue, and each finished
step sends the next, so that a small job takes turns with a large one instead of waiting for it.
"""

import hashlib
import logging
import secrets
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

import redis

from tlink.jobs.chunks import CHUNK_BYTES, dump, dump_item, pack
from tlink.jobs.kinds import LONG_QUEUE, SHORT_QUEUE, Arguments, JobKind
from tlink.jobs.model import Job, Json, State
from tlink.jobs.store import JobStore
from tlink.runtime.access import caller
from tlink.runtime.erasing import erase_within_an_hour
from tlink.runtime.errors import AlreadyExistsError, InputError, LimitError, UnavailableError
from tlink.runtime.logs import request_id
from tlink.runtime.parts import PART_BYTES, batched_by_size
from tlink.runtime.settings import Settings
from tlink.runtime.stopping import checkpoint

STEP_TASK = "tlink.step"

log = logging.getLogger(__name__)


class Jobs:
    def __init__(
        self, client: redis.Redis, settings: Settings, kinds: Callable[[], Iterable[JobKind[Any]]]
    ) -> None:
        """`kinds` is asked on first use, since the kinds themselves may need this object."""
        self.store, self.settings, self._list_kinds = JobStore(client), settings, kinds
        self.quota = int(settings.job_quota_mb * 2**20)

    @cached_property
    def kinds(self) -> dict[str, JobKind[Any]]:
        return {kind.name: kind for kind in self._list_kinds()}

    @cached_property
    def celery(self) -> Any:
        from tlink.jobs.broker import make_app

        return make_app(self.settings)

    def kind(self, name: str) -> JobKind[Any]:
        if name not in self.kinds:
            choices = ", ".join(sorted(self.kinds))
            raise InputError(f"there is no kind of job {name[:64]!r}: choose from {choices}")
        return self.kinds[name]

    def submit(
        self,
        kind_name: str,
        arguments: Arguments | Mapping[str, Json],
        items: Iterable[Json] = (),
        request_key: str = "",
        *,
        by_worker: bool = False,
    ) -> Job:
        """Stores the job whole or not at all. A repeated `request_key` gives the earlier job.

        A worker takes the job's first short step itself, so no message is sent for that one.
        """
        kind = self.kind(kind_name)
        caller.get().require(kind.needs)
        given = kind.read_arguments(arguments)
        # Each chunk is a write to disk, and only those that are steps need to be small.
        size = CHUNK_BYTES if kind.process else PART_BYTES
        upload = _Upload(given, _named(items) if kind.items == "documents" else items, size)
        key = _stored_key(kind.name, request_key) if request_key else ""
        self.store.purge()
        if key and (earlier := self.store.redis.hget("tlink:jobs:keys", key)):
            return self._repeat(earlier.decode(), upload)
        if self.store.redis.scard("tlink:jobs:active") >= self.settings.max_jobs:
            raise self._refusal(b"busy")

        prepared = kind.prepare(given) if kind.prepare else given
        job_id = secrets.token_hex(8)
        self._upload(job_id, upload)
        outcome, *details = self._start(job_id, kind, prepared, upload, key)
        if outcome != b"started":
            self.store.change("delete", job_id)
            if outcome == b"earlier":
                return self._repeat(details[0].decode(), upload)
            raise self._refusal(outcome)
        log.info("job stored", extra={"job": job_id, "kind": kind.name, "items": upload.total})
        self.wake(job_id, details[0] if details else None, short_steps_taken=int(by_worker))
        return self.get(job_id)

    def _upload(self, job_id: str, upload: "_Upload") -> None:
        try:
            for number, chunk in enumerate(upload.chunks):
                if refusal := self.store.change("upload", job_id, number, pack(chunk), self.quota):
                    raise self._refusal(refusal)
        except BaseException:
            with suppress(redis.RedisError):  # then it expires
                self.store.change("delete", job_id)
            raise

    def _start(
        self, job_id: str, kind: JobKind[Any], arguments: Arguments, upload: "_Upload", key: str
    ) -> Any:
        finish_queue = (LONG_QUEUE if kind.long else SHORT_QUEUE) if kind.finish else ""
        return self.store.change(
            *("start", job_id, key, upload.chunk_count, upload.chunk_count if kind.process else 0),
            *(self.settings.max_jobs, self.settings.job_width),
            *("kind", kind.name, "arguments", arguments.model_dump_json(), "total", upload.total),
            *("digest", upload.digest(), "request_id", request_id.get() or job_id),
            *("queue", SHORT_QUEUE, "finish_queue", finish_queue),
            *("owner", caller.get().name),
            *("keep", self.settings.job_keep_hours * 3600),
        )

    def _repeat(self, job_id: str, upload: "_Upload") -> Job:
        if self.store.record(job_id)["digest"] != upload.digest():
            raise AlreadyExistsError(
                f"this request key belongs to job {job_id}, which has other arguments or items"
            )
        return self.get(job_id)

    def _refusal(self, reason: bytes) -> Exception:
        if reason == b"full":
            return LimitError(
                f"stored jobs would pass their quota of {self.settings.job_quota_mb:g} MiB: "
                "send less, delete old jobs, or raise TLINK_JOB_QUOTA_MB"
            )
        if reason == b"busy":
            return LimitError(
                f"{self.settings.max_jobs:,} jobs are waiting or running, which is the limit: "
                "try again later"
            )
        return UnavailableError("the upload paused for over ten minutes and was dropped")

    def wake(self, job_id: str, order: list[Any] | None, short_steps_taken: int = 0) -> None:
        """Sends the messages that the store asked for. If they are lost, `revive` sends more."""
        from kombu.exceptions import OperationalError

        if order:
            queue, count, sent = order[0].decode(), order[1], float(order[2])
            count -= short_steps_taken if queue == SHORT_QUEUE else 0
            with suppress(OperationalError, redis.RedisError):
                for _ in range(count):
                    self.celery.send_task(
                        STEP_TASK, [job_id, queue, sent], queue=queue, ignore_result=True
                    )

    def revive(self) -> None:
        """Sends new messages for work whose message or worker was lost."""
        for job_id in self.store.active_ids():
            self.wake(job_id, self.store.change("revive", job_id, self.settings.job_width))

    def get(self, job_id: str) -> Job:
        return self.store.get(job_id)

    def cancel(self, job_id: str) -> Job:
        self.store.record(job_id)
        self.store.change("stop", job_id, State.CANCELLED.value, "")
        return self.get(job_id)

    def delete(self, job_id: str, *, results_only: bool = False) -> None:
        self.store.record(job_id)
        self.store.change("free" if results_only else "delete", job_id)
        erase_within_an_hour(self.store.redis)


def _stored_key(kind: str, request_key: str) -> str:
    """Each caller has keys of its own, so that none can lead to another's job."""
    owner = [name] if (name := caller.get().name) else []
    return hashlib.sha256(dump([kind, request_key, *owner])).hexdigest()


def _named(documents: Iterable[Json]) -> Iterator[Json]:
    """A document may be bare text. One without an id gets its place, for a failure to name."""
    for number, document in enumerate(documents, 1):
        fields = document if isinstance(document, dict) else {"text": document}
        if fields.get("id") in (None, ""):  # it goes first, so that an "ID" is read in its place
            fields = {"id": str(number)} | {key: fields[key] for key in fields if key != "id"}
        yield fields


class _Upload:
    """Items on their way in, counted and hashed as they pass."""

    def __init__(self, arguments: Arguments, items: Iterable[Json], size: int) -> None:
        self._hash = hashlib.sha256(arguments.model_dump_json(exclude_defaults=True).encode())
        self.total = self.chunk_count = 0
        self.chunks = self._read(items, size)

    def _read(self, items: Iterable[Json], size: int) -> Iterator[list[bytes]]:
        for chunk in batched_by_size(map(dump_item, items), len, size):
            checkpoint()
            self._hash.update(b"\n" + b"\n".join(chunk))
            self.total += len(chunk)
            self.chunk_count += 1
            yield chunk

    def digest(self) -> str:
        """Reads whatever is left."""
        for _ in self.chunks:
            pass
        return self._hash.hexdigest()
