"""Jobs in Redis. `store.lua` makes every change, and describes the keys."""

import datetime
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import orjson
import redis

from tlink.document import Failure
from tlink.jobs.chunks import unpack
from tlink.jobs.model import Job, Page, State
from tlink.runtime.access import caller
from tlink.runtime.erasing import erase_within_an_hour
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError

FORMAT = 1
PAGE_BYTES = 2**20
_PAGE_CHUNKS = 1_000
_SCANNED_JOBS = 200

Record = dict[str, str]


class JobStore:
    def __init__(self, client: redis.Redis) -> None:
        self.redis: Any = client  # redis-py's types do not tell its sync replies from its async
        self._script = client.register_script(Path(__file__).with_suffix(".lua").read_text())

    def change(self, operation: str, job_id: str, *arguments: str | bytes | float) -> Any:
        return self._script(args=[operation, job_id, *arguments])

    def record(self, job_id: str) -> Record:
        """Every use of a job starts here, where another caller's is as good as none."""
        fields = self.redis.hgetall(f"tlink:job:{job_id}") if job_id.isalnum() else {}
        record = {key.decode(): value.decode() for key, value in fields.items()}
        is_live = "format" in record and float(record.get("expires", "inf")) >= time.time()
        if not (is_live and caller.get().sees_jobs_of(record.get("owner", ""))):
            raise NotFoundError(f"there is no job {job_id[:64]!r}: it may have expired")
        if int(record["format"]) > FORMAT:
            raise PreconditionError(f"job {job_id} was stored by a newer version of tlink")
        return record

    def get(self, job_id: str) -> Job:
        record = self.record(job_id)
        return Job(
            id=job_id,
            kind=record["kind"],
            state=State(record["state"]),
            total=int(record["total"]),
            done=int(record.get("done", 0)),
            failed=int(record.get("failed", 0)),
            stage=record.get("stage", ""),
            fraction=float(record.get("fraction", 0)),
            error=record.get("error", ""),
            arguments=orjson.loads(record["arguments"]),
            summary=orjson.loads(record.get("summary", "{}")),
            created=_moment(record["created"]),
            expires=_moment(record["expires"]) if "expires" in record else None,
        )

    def newest(self, count: int, token: str = "") -> tuple[list[Job], str]:
        """A page of the caller's jobs, and the next page's token."""
        found = list(islice(self._visible(_number(token) / 1e6 if token else None), count + 1))
        jobs = list(self._existing([job_id for job_id, _ in found[:count]]))
        return jobs, str(round(found[count - 1][1] * 1e6)) if len(found) > count else ""

    def _visible(self, before: float | None) -> Iterator[tuple[bytes, float]]:
        """The ids of the caller's jobs, newest first, each with its time."""
        while entries := self.redis.zrevrangebyscore(
            "tlink:jobs:created",
            *("+inf" if before is None else f"({before:.6f}", "-inf", 0, _SCANNED_JOBS),
            withscores=True,
        ):
            with self.redis.pipeline(transaction=False) as reads:
                for job_id, _ in entries:
                    reads.hget(b"tlink:job:" + job_id, "owner")
                owners = reads.execute()
            for entry, owner in zip(entries, owners, strict=True):
                if caller.get().sees_jobs_of((owner or b"").decode()):
                    yield entry
            before = entries[-1][1]

    def active_ids(self) -> list[str]:
        return [job_id.decode() for job_id in self.redis.smembers("tlink:jobs:active")]

    def _existing(self, job_ids: list[bytes]) -> Iterator[Job]:
        for job_id in job_ids:
            try:
                yield self.get(job_id.decode())
            except NotFoundError:
                continue

    def purge(self) -> None:
        """Deletes what has expired."""
        for job_id in self.redis.zrangebyscore("tlink:jobs:expiry", "-inf", time.time()):
            self.change("delete", job_id.decode())
            erase_within_an_hour(self.redis)

    def lines(self, job_id: str, part: str, field: str | int) -> list[bytes]:
        return unpack(self.redis.hget(f"tlink:job:{job_id}:{part}", field))

    def page(self, job_id: str, token: str = "", *, failures_only: bool = False) -> Page:
        record = self.record(job_id)
        if record["state"] != State.SUCCEEDED:
            why = f": {record['error']}" if record.get("error") else ""
            raise PreconditionError(
                f"job {job_id} has no results, since it is {record['state']}{why}"
            )
        _check_kept(job_id, record)

        chunks, has_finish = int(record["chunks"]), bool(record["finish_queue"])
        part, prefix = ("results", f"{record['attempt']}:") if has_finish else ("output", "")
        # The failures of the last step come after those of the chunks.
        end = max(chunks + 1, int(record.get("parts", 0)))
        first = place = _number(token) if token else 0
        results: list[bytes] = []
        failures: list[bytes] = []
        size = 0
        while place < min(end, first + _PAGE_CHUNKS):
            some = [] if failures_only else self.lines(job_id, part, f"{prefix}{place}")
            failed = []
            if record.get("failed", "0") != "0":
                failed = self.lines(job_id, "failures", "finish" if place == chunks else place)
            size += sum(map(len, some)) + sum(map(len, failed))
            if size > PAGE_BYTES and (results or failures):
                break
            results += some
            failures += failed
            place += 1
        _check_kept(job_id, self.record(job_id))  # results freed meanwhile must not look few
        return Page(
            results,
            [Failure(**orjson.loads(line)) for line in failures],
            str(place) if place < end else "",
        )


def _check_kept(job_id: str, record: Record) -> None:
    if "freed" in record:
        raise PreconditionError(
            f"the results of job {job_id} were collected and deleted: a batch leaves them on the "
            "server only with --keep"
        )


def _moment(seconds: str) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(float(seconds), datetime.UTC)


def _number(token: str) -> int:
    if not (token.isascii() and token.isdigit() and len(token) < 20):
        raise InputError("the page token is not one that this server gave")
    return int(token)
