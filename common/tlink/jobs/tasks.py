"""The Celery tasks: the workers' own, and those that plain Celery clients send."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from typing import Any

import orjson
import redis
from celery import Celery, Task
from celery.exceptions import Ignore
from celery.states import READY_STATES

from tlink.jobs.kinds import SHORT_QUEUE, JobKind
from tlink.jobs.messages import read_call
from tlink.jobs.model import Job, Json
from tlink.jobs.queue import STEP_TASK, Jobs
from tlink.jobs.steps import FAILED, run_step
from tlink.runtime.access import UNNAMED, caller
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError, TlinkError
from tlink.runtime.garbage import collection_put_off
from tlink.runtime.logs import request_id

_WAITERS = "tlink:jobs:waiters"  # from a plain client's task id to its job's id
_STRATEGY = "tlink.jobs.messages:pass_on_unread"
_FIRST_STEPS = 2  # all that a small job has: one chunk, and a last step


def register_tasks(jobs: Jobs) -> Celery:
    app = jobs.celery

    def step(job_id: str, queue: str, sent: float) -> None:
        _work_on(jobs, job_id, queue, sent, steps=1)

    @_as_unnamed()
    def get(job: str) -> Json:
        return _plain(jobs.get(str(job)))

    @_as_unnamed()
    def cancel(job: str) -> Json:
        return _plain(jobs.cancel(str(job)))

    @_as_unnamed()
    def results(job: str, page_token: str = "") -> Json:
        return _answer(jobs, jobs.get(str(job)), str(page_token))

    options = {"shared": False, "lazy": False, "throws": (TlinkError, TypeError)}
    app.task(step, name=STEP_TASK, ignore_result=True, **options)
    for task in (get, cancel, results):
        app.task(task, name=f"tlink.jobs.{task.__name__}", **options)
    for kind in jobs.kinds.values():
        FAILED.labels(kind.name)  # Prometheus sees no rise in a series that starts at 1
        entrance, name = _entrance(jobs, kind), f"tlink.{kind.name}"
        app.task(entrance, name=name, bind=True, Strategy=_STRATEGY, **options)
    return app


@contextmanager
def _as_unnamed() -> Iterator[None]:
    """The broker's password opens no more jobs than TLINK_TOKEN does."""
    token = caller.set(UNNAMED)
    try:
        yield
    finally:
        caller.reset(token)


def _work_on(jobs: Jobs, job_id: str, queue: str, sent: float, steps: int) -> None:
    with suppress(redis.ConnectionError, NotFoundError):  # `Jobs.revive` makes up for it
        while steps and run_step(jobs, job_id, queue, sent):
            steps -= 1
        answer_waiters(jobs, only=job_id)


def _entrance(jobs: Jobs, kind: JobKind[Any]) -> Any:
    """A task that becomes a job. A large job's result is stored later, and holds up no worker."""

    @collection_put_off()  # the items are many small objects, and are gone when this returns
    def store(task: Task, given: tuple[Json, ...], named: dict[str, Json]) -> Job:
        positional, arguments = read_call(given, named)
        items = arguments.pop(kind.items, None)
        if positional or not isinstance(items, list):
            raise InputError(f"{task.name} takes keyword arguments, with a list in {kind.items!r}")
        # Without a key, a crash just now would make two jobs.
        key = str(arguments.pop("request_key", "") or task.request.id)
        return jobs.submit(kind.name, arguments, items, key, by_worker=True)

    def submit(task: Task, /, *positional: Json, **arguments: Json) -> None:
        if _has_job(jobs, task.request.id):  # its worker died, or took long, in the steps below
            raise Ignore
        request_id.set("")
        job = store(task, positional, arguments)
        task.update_state(state="STARTED", meta={"job": _plain(job)})
        jobs.store.redis.hset(_WAITERS, task.request.id, job.id)
        # The job's messages queue behind every task sent so far. Left to them, a burst of small
        # tasks would all become jobs before any ended, and pass the limit on jobs.
        _work_on(jobs, job.id, SHORT_QUEUE, 0, _FIRST_STEPS)
        raise Ignore

    return submit


def _has_job(jobs: Jobs, task_id: str) -> bool:
    """Its request key cannot tell, since a job that fails or is cancelled gives that up."""
    is_waiting = jobs.store.redis.hexists(_WAITERS, task_id)
    return bool(is_waiting) or jobs.celery.backend.get_state(task_id) in READY_STATES


def answer_waiters(jobs: Jobs, only: str | None = None) -> None:
    """Gives the plain clients whose jobs have ended their results."""
    backend = jobs.celery.backend
    for task_id, job_id in jobs.store.redis.hgetall(_WAITERS).items():
        if only not in (None, job_id.decode()):
            continue
        try:
            job = jobs.get(job_id.decode())
            if not job.has_ended:
                continue
            backend.mark_as_done(task_id.decode(), _answer(jobs, job, ""))
        except (NotFoundError, PreconditionError) as error:
            backend.mark_as_failure(task_id.decode(), error)
        jobs.store.redis.hdel(_WAITERS, task_id)


def _answer(jobs: Jobs, job: Job, token: str) -> Json:
    page = jobs.store.page(job.id, token)
    return {
        "job": _plain(job),
        "results": list(map(orjson.Fragment, page.results)),  # they are JSON already
        "failures": list(map(asdict, page.failures)),
        "next_page_token": page.next_token,
    }


def _plain(job: Job) -> Json:
    return orjson.loads(orjson.dumps(job))
