import os
import threading
from contextlib import suppress

import pytest

from tests.processes import RedisServer, eventually
from tlink.client.jobs import JobClient
from tlink.document import Failure
from tlink.jobs import State
from tlink.jobs.broker import make_app
from tlink.jobs.kinds import LONG_QUEUE, SHORT_QUEUE, Arguments, JobKind
from tlink.jobs.metrics import queue_metrics
from tlink.jobs.steps import FAILED, MAX_ATTEMPTS, run_step
from tlink.runtime import errors
from tlink.runtime.settings import Settings
from tlink.runtime.statuses import MAX_REQUEST_BYTES


class Scale(Arguments):
    by: int = 2


def scale(arguments, items):
    if any(item["n"] < 0 for item in items):
        raise errors.InputError("it is negative")
    return [item | {"n": item["n"] * arguments.by} for item in items]


def add_up(arguments, run):
    numbers = [item["n"] for item in run.items()]
    if not numbers:
        raise errors.InputError("nothing to add")
    run.emit([*reversed(numbers), Failure("last", "why")])
    return {"sum": sum(numbers)}


def grow(arguments, items):
    return [os.urandom(2**15).hex().ljust(arguments.by) for _ in items]


def spin(arguments, run):
    eventually(lambda: run.progress("spinning", 0.5))


KINDS = [
    JobKind("scale", Scale, "rows", process=scale),
    JobKind("sum", Scale, "rows", process=scale, finish=add_up, long=True),
    JobKind("spin", Scale, "rows", finish=spin),
    JobKind("grow", Scale, "rows", process=grow),
]


@pytest.fixture
def make_jobs(make_host):
    def make(**settings):
        jobs = make_host(**settings).jobs
        jobs.kinds = {kind.name: kind for kind in KINDS}
        return jobs

    return make


@pytest.fixture
def jobs(host):
    host.jobs.kinds = {kind.name: kind for kind in KINDS}
    return host.jobs


@pytest.fixture
def client(jobs, serve):
    return JobClient(serve())


def rows(count):
    """Three fill a chunk."""
    return [{"id": str(n), "n": n, "padding": os.urandom(10_000).hex()} for n in range(count)]


def stored_bytes(redis):
    return int(redis.get("tlink:jobs:bytes") or 0)


def test_results_come_in_order_and_in_pages(client, work):
    job = client.submit("scale", {"by": 3}, rows(120))
    assert (job.state, job.total, job.done, job.expires) == (State.QUEUED, 120, 0, None)
    with pytest.raises(errors.PreconditionError, match="queued"):
        list(client.results(job.id))
    work()
    job = client.wait(job.id)
    assert (job.state, job.done, job.arguments) == (State.SUCCEEDED, 120, {"by": 3})
    assert (job.expires - job.created).days == 7
    assert len(list(client.pages(job.id))) > 1
    assert [row["n"] for row in client.results(job.id)] == list(range(0, 360, 3))


def test_a_bad_item_fails_alone(client, work):
    job = client.submit("scale", {}, [{"n": 1}, {"id": "x", "n": -1}, {"n": 2}])
    work()
    assert client.get(job.id).failed == 1
    assert list(client.results(job.id)) == [{"n": 2}, {"n": 4}]
    assert list(client.failures(job.id)) == [Failure("x", "it is negative")]


def test_the_last_step_merges_the_chunks_on_its_own_queue(jobs, client, work):
    job = jobs.submit("sum", {}, rows(7))
    while run_step(jobs, job.id, SHORT_QUEUE, 0):
        pass
    assert (jobs.get(job.id).state, jobs.store.redis.llen(LONG_QUEUE)) == (State.RUNNING, 1)
    work()
    assert jobs.get(job.id).summary == {"sum": 42}
    assert list(client.results(job.id)) == [12, 10, 8, 6, 4, 2, 0]
    assert list(client.failures(job.id)) == [Failure("last", "why")]


def test_a_failed_job_says_why_and_has_no_results(jobs, work):
    job = jobs.submit("sum", {})
    work()
    assert (jobs.get(job.id).state, jobs.get(job.id).error) == (State.FAILED, "nothing to add")
    with pytest.raises(errors.PreconditionError, match="nothing to add"):
        jobs.store.page(job.id)


def test_a_request_key_makes_one_job(client):
    job = client.submit("scale", {}, rows(0), "key")
    assert client.submit("scale", {"by": 2}, [], "key").id == job.id
    with pytest.raises(errors.AlreadyExistsError, match=job.id):
        client.submit("scale", {}, rows(1), "key")
    assert [listed.id for listed in client.list()] == [job.id]


def test_racing_submissions_with_one_key_make_one_job(jobs, redis):
    items, ids = rows(4), []

    def overtaken():
        yield from items
        ids.append(jobs.submit("scale", {}, items, "key").id)

    assert [jobs.submit("scale", {}, overtaken(), "key").id] == ids
    jobs.delete(*ids)
    assert stored_bytes(redis) == 0


def test_a_cancelled_job_stops_and_frees_its_key(client, work):
    job = client.submit("spin", {}, [], "key")
    worker = threading.Thread(target=work)
    worker.start()
    assert next(seen for seen in client.watch(job.id) if seen.stage).fraction == 0.5
    assert client.cancel(job.id).state is State.CANCELLED
    worker.join()
    assert client.get(job.id).state is State.CANCELLED
    assert client.submit("spin", {}, [], "key").id != job.id


def test_a_step_that_runs_twice_counts_once(jobs):
    job = jobs.submit("scale", {}, rows(4))
    _, second = (jobs.store.change("claim", job.id, SHORT_QUEUE, 0, lease) for lease in (0, 99))
    for _ in range(2):
        jobs.store.change("complete", job.id, second[0], b"", b"", 1, 0, jobs.quota)
    assert (jobs.get(job.id).done, jobs.get(job.id).state) == (1, State.RUNNING)


def test_lost_messages_are_sent_again(jobs, redis):
    jobs.submit("scale", {}, rows(7))
    assert redis.llen(SHORT_QUEUE) == 3
    redis.delete(SHORT_QUEUE)
    eventually(lambda: jobs.revive() or redis.llen(SHORT_QUEUE))
    jobs.revive()
    assert redis.llen(SHORT_QUEUE) == 3


def test_a_worker_reads_on_after_redis_missed_its_acknowledgement(tmp_path):
    store = RedisServer(tmp_path)
    with make_app(Settings(redis_url=store.url)).connection() as connection:
        queue = connection.SimpleQueue("steps")
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("step")
        message = queue.get_nowait()
        store.kill()
        with pytest.raises(connection.connection_errors):
            message.ack()
        store.start()
        assert queue.channel.qos.can_consume()
    store.stop()


def test_a_step_that_keeps_killing_its_worker_fails_the_job(jobs, work):
    job = jobs.submit("scale", {}, rows(1))
    for _ in range(MAX_ATTEMPTS):
        jobs.store.change("claim", job.id, SHORT_QUEUE, 0, 0)
    work()
    assert "cut short" in jobs.get(job.id).error


def test_a_broken_upload_makes_no_job(client, redis):
    def broken():
        yield from rows(40)
        eventually(lambda: stored_bytes(redis))
        raise errors.InputError("the disk failed")

    for _ in range(5):
        with pytest.raises(errors.InputError, match="the disk failed"):
            client.submit("scale", {}, broken())
        eventually(lambda: list(client.list()) or not stored_bytes(redis))
        assert list(client.list()) == []


def test_past_the_quota_jobs_are_refused_and_leave_nothing(make_jobs, redis):
    jobs = make_jobs(job_quota_mb=0.1)
    kept = jobs.submit("scale", {}, rows(3))
    used = stored_bytes(redis)
    with pytest.raises(errors.LimitError, match="quota"):
        jobs.submit("scale", {}, rows(30))
    assert (stored_bytes(redis), jobs.store.active_ids()) == (used, [kept.id])


def test_results_past_the_quota_fail_the_job_and_are_counted(make_jobs, work, redis):
    jobs, failed = make_jobs(job_quota_mb=0.01), FAILED.labels("grow")
    job, before = jobs.submit("grow", {"by": 2**16}, [1]), failed.collect()[0].samples[0].value
    work(jobs)
    assert "TLINK_JOB_QUOTA_MB" in jobs.get(job.id).error
    assert (failed.collect()[0].samples[0].value, stored_bytes(redis)) == (before + 1, 0)


def test_a_result_may_be_larger_than_a_request(client, work):
    job = client.submit("grow", {"by": MAX_REQUEST_BYTES}, [1])
    work()
    assert [len(text) for text in client.results(job.id)] == [MAX_REQUEST_BYTES]


def test_a_full_queue_refuses_more(make_jobs):
    jobs = make_jobs(max_jobs=1)
    jobs.submit("scale", {}, rows(4))
    with pytest.raises(errors.LimitError, match="waiting or running"):
        jobs.submit("scale", {}, rows(1))
    values = {family.name: family.samples[0].value for family in queue_metrics(jobs)}
    assert (values["tlink_queue_depth"], values["tlink_jobs_active"]) == (2, 1)


def test_results_expire(make_jobs, work, redis):
    jobs = make_jobs(job_keep_hours=1e-9)
    job = jobs.submit("scale", {}, rows(4), "key")
    with suppress(errors.NotFoundError):
        work(jobs)
    eventually(lambda: jobs.store.purge() or not redis.keys("tlink:job:*"))
    assert (stored_bytes(redis), redis.hlen("tlink:jobs:keys")) == (0, 0)
    with pytest.raises(errors.NotFoundError, match="expired"):
        jobs.get(job.id)


def test_listing_pages_through_every_job(jobs):
    ids = [jobs.submit("scale", {}).id for _ in range(5)]
    first, token = jobs.store.newest(3)
    rest, end = jobs.store.newest(3, token)
    assert ([job.id for job in first + rest], end) == (ids[::-1], "")


@pytest.mark.parametrize(
    ("kind", "arguments", "cause"),
    [
        ("shrink", {}, "choose from grow, scale, spin, sum"),
        ("scale", {"bye": 1}, "no argument 'bye': it takes rows, by"),
        ("scale", {"by": "much"}, "by: .*integer"),
    ],
)
def test_bad_arguments_are_named(client, kind, arguments, cause):
    with pytest.raises(errors.InputError, match=cause):
        client.submit(kind, arguments)
