"""`tlink batch`, `jobs` and `health`, and plain Celery clients, against a real worker."""

import datetime
import json
import os
import subprocess
import sys
from contextlib import suppress
from uuid import uuid4

import psutil
import pytest
from celery import Celery
from redis import Redis

from benchmarks.faults.load import insist
from benchmarks.faults.samples import labelled
from tests.processes import Worker, eventually, free_port, metric
from tests.stack import ROOT
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.formats.jsonl import to_record, write_jsonl
from tlink.parser.crf.tagger import CrfTagger
from tlink.runtime.stores import celery_url

TEXT = "The minister resigned on Friday."


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "news").mkdir()
    for number in range(3):
        (folder / f"{number}.txt").write_text(f"{TEXT} Mill {number} closed in 1994.")
    return folder


@pytest.fixture
def celery(server):
    url = celery_url(server.redis_url)
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        yield app


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_a_batch_gives_what_annotate_gives_and_a_bad_file_fails_alone(tlink, server, folder):
    (folder / "broken.jsonl").write_text("{")
    (folder / "stamped.jsonl").write_text(json.dumps({"text": TEXT, "models": {"ocr": "1"}}))
    out, common = folder.parent / "out.jsonl", (folder, "--date", "2024-03-13")
    result = tlink("batch", *common, "--out", out, "--server", server.address)
    assert (result.exit_code, "broken.jsonl" in result.stderr) == (1, True)
    expected = lines(tlink("annotate", *common, "--format", "json").stdout)
    assert len(expected) == 4
    assert lines(out.read_text()) == expected
    assert metric(server.metrics(), "tlink_job_steps_total", outcome="done")


def test_a_batch_writes_every_output_that_annotate_does(tlink, server, folder, tmp_path):
    (folder / "0.jsonl").write_text(json.dumps({"text": "x" * 5_000_001}))  # fails on the worker
    names = ("t.html", "t.csv", "t.txt", "t.jsonl", "timeml")

    def written(command, *options):
        target = tmp_path / command
        outs = [word for name in names for word in ("--out", target / name)]
        tlink(command, folder, "--format", "timeml", "--mentions", *outs, *options)
        return {p.name: p.read_bytes() for p in target.rglob("[!.]*") if p.is_file()}

    expected = written("annotate")
    assert len(expected) == 7
    assert written("batch", "--server", server.address) == expected


def test_a_batch_resumes_its_job_and_starts_afresh_once_it_is_collected(tlink, server, folder):
    def job(*options):
        arguments = (folder, "--out", folder.parent / "out.jsonl", "--server", server.address)
        return json.loads(tlink("batch", *arguments, "--format", "json", *options).stdout)["job"]

    assert job("--no-wait")["id"] == (first := job())["id"]
    assert first["state"] == "succeeded"
    assert job()["id"] != first["id"]


def test_a_batch_neither_reads_its_own_results_nor_overwrites_its_input(tlink, server, folder):
    out = folder / "out.jsonl"
    for _ in range(2):
        assert tlink("batch", folder, "--out", out, "--server", server.address).exit_code == 0
        assert len(lines(out.read_text())) == 3
    assert "would overwrite" in tlink("batch", out, "--out", out, "--server", server.address).stderr


def test_a_batch_that_trains_leaves_other_results_alone(tlink, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (earlier := tmp_path / "results.jsonl").write_text("{}")
    with (tmp_path / "labels.jsonl").open("wb") as stream:
        write_jsonl(map(labelled, range(30)), stream)
    options = ("--kind", "train", "--set", "name=2024", "--server", server.address)
    assert tlink("batch", "labels.jsonl", *options).stdout.startswith("Trained 2024@")
    assert earlier.read_text() == "{}"


def test_a_batch_does_not_replace_a_pipe(tlink, server, folder):
    os.mkfifo(pipe := folder.parent / "pipe")
    result = tlink("batch", folder, "--out", pipe, "--server", server.address)
    assert "ordinary file" in result.stderr
    assert pipe.is_fifo()


def test_a_batch_scores_an_export(tlink, server, tmp_path):
    export, out = tmp_path / "export.csv", tmp_path / "scores.jsonl"
    export.write_text("unit,worker,Q1\nu,a,X\nu,b,X\nu,c,Y\n")
    options = ("--kind", "score", "--set", "answer=Q1", "--out", out, "--server", server.address)
    assert tlink("batch", export, *options).exit_code == 0
    assert lines(out.read_text())[0]["label"] == "X"


def test_jobs_are_listed_watched_fetched_and_deleted(tlink, server):
    job = JobClient(server.connection).submit("annotate", {}, [{"ID": "a", "Text": TEXT}, 7])

    def jobs(*arguments):
        return tlink("jobs", *arguments, "--server", server.address)

    assert "succeeded" in jobs("watch", job.id).stdout
    assert job.id in jobs("list").stdout
    assert json.loads(jobs("cancel", job.id, "--format", "json").stdout)["state"] == "succeeded"
    results = jobs("results", job.id)
    assert [(record["id"], record["text"]) for record in lines(results.stdout)] == [("a", TEXT)]
    assert (results.exit_code, "document '2'" in results.stderr) == (1, True)
    assert jobs("delete", job.id).exit_code == 0
    assert "no job" in jobs("show", job.id).stderr


def test_health_tells_a_server_from_none(tlink, server):
    assert tlink("health", "--wait", "--server", server.address).stdout == "SERVING\n"
    result = tlink("health", "--server", f"127.0.0.1:{free_port()}")
    assert (result.exit_code, "tlink serve" in result.stderr) == (1, True)


def test_the_celery_example_runs_without_tlink(server):
    forbid = "import runpy, sys; sys.modules['tlink'] = None; sys.argv.pop(0); "
    command = [sys.executable, "-c", forbid + "runpy.run_path(sys.argv[0])"]
    command += [ROOT / "examples/celery_client.py", celery_url(server.redis_url)]
    first, second = subprocess.check_output(command, text=True).splitlines()
    assert first.startswith("a [{'event'")
    assert second.startswith("b failed:")


def test_plain_tasks_of_every_kind_become_jobs(celery, server):
    judgments = [{"unit": "u", "worker": worker, "answer": "A"} for worker in "abc"]
    tasks = {
        "score": {"judgments": judgments},
        "select": {"documents": [TEXT], "budget": 1, "strategy": "random"},
        "train": {"documents": [to_record(labelled(n)) for n in range(30)], "name": "by-celery"},
    }
    for kind, arguments in tasks.items():
        job = celery.send_task(f"tlink.{kind}", kwargs=arguments).get(timeout=300)["job"]
        stored = JobClient(server.connection).get(job["id"])
        assert (stored.kind, stored.state, bool(stored.summary)) == (kind, "succeeded", True)


def test_a_burst_of_small_plain_tasks_does_not_fill_the_queue(redis_url, tmp_path):
    url, judgments = celery_url(redis_url), [{"unit": 1, "worker": 1, "answer": 1}]
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        sent = [app.send_task("tlink.score", kwargs={"judgments": judgments}) for _ in range(5)]
        worker = Worker(tmp_path / "log", redis_url, env={"TLINK_MAX_JOBS": 2})
        try:
            assert {task.get(timeout=120)["job"]["state"] for task in sent} == {"succeeded"}
        finally:
            worker.stop()


def test_a_worker_stops_unless_it_has_the_servers_tagger(start_server, redis_url, tmp_path):
    tagger = CrfTagger([], [], [[0] * 5] * 5)
    tagger.save(tmp_path / "tagger")
    worker = Worker(tmp_path / "log", redis_url)
    try:
        start_server("parser", "--tagger", tmp_path / "tagger", TLINK_REDIS_URL=redis_url)
        assert worker.process.wait(120) == 1
        assert f"last started has engine bundled and tagger {tagger.name}" in worker.log()
        with pytest.raises(RuntimeError, match="ended"):
            worker.start()
        worker = Worker(tmp_path / "log", redis_url, "--tagger", tmp_path / "tagger")
    finally:
        worker.stop()


def test_half_an_emoji_fails_only_its_own_document(celery, server):
    documents = [TEXT, "cut \ud83d"]
    page = celery.send_task("tlink.annotate", kwargs={"documents": documents}).get(timeout=120)
    assert (len(page["results"]), [failure["id"] for failure in page["failures"]]) == (1, ["2"])
    client = JobClient(server.connection)
    assert client.wait(client.submit("annotate", {}, documents).id).failed == 1


def test_a_plain_task_may_hold_what_only_python_writes(celery):
    documents = [{"id": 10**18, "text": TEXT, "date": datetime.date(2024, 3, 13)}]
    (result,) = celery.send_task("tlink.annotate", kwargs={"documents": documents}).get(120)[
        "results"
    ]
    assert (result["id"], result["date"]) == (str(10**18), "2024-03-13")
    judgments = [{"unit": "é", "worker": 1, "answer": "A", "gold": float("nan")}]
    page = celery.send_task("tlink.score", kwargs={"judgments": judgments}).get(timeout=120)
    assert page["results"][0]["id"] == "é"


def test_a_client_of_celerys_first_protocol_is_answered(server):
    url, judgments = celery_url(server.redis_url), [{"unit": 1, "worker": 1, "answer": 1}]
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        app.conf.task_protocol = 1
        assert app.send_task("tlink.score", kwargs={"judgments": judgments}).get(120)["results"]


@pytest.mark.parametrize("body", [b'[[], {"judgments": [secret', b"[1]", b"[[1], {}, {}]"])
def test_a_damaged_plain_task_is_refused(celery, server, body):
    headers = {"task": "tlink.score", "id": str(uuid4())}
    with celery.producer_or_acquire() as producer:
        kind = {"content_type": "application/json", "content_encoding": "utf-8"}
        producer.publish(body, routing_key="celery", headers=headers, **kind)
    with pytest.raises(Exception, match=r"not a Celery message|takes keyword arguments"):
        celery.AsyncResult(headers["id"]).get(timeout=120)
    assert "secret" not in server.log()


def test_a_plain_task_sent_twice_with_one_key_is_one_job(celery):
    arguments = {"documents": [TEXT], "request_key": "twice"}
    sent = [celery.send_task("tlink.annotate", kwargs=arguments) for _ in range(2)]
    assert len({task.get(timeout=120)["job"]["id"] for task in sent}) == 1


def test_a_plain_task_that_is_delivered_again_does_not_redo_its_failed_job(celery, server):
    def send(judgment, **options):
        task = celery.send_task("tlink.score", kwargs={"judgments": [judgment]}, **options)
        return task.get(timeout=120, propagate=False)

    client = JobClient(server.connection)
    before = len(list(client.list()))
    for _ in range(2):
        assert "must be an object" in str(send("junk", task_id="again"))
    send({"unit": 1, "worker": 1, "answer": 1})  # the worker takes tasks in order
    assert len(list(client.list())) == before + 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({}, "a list in 'documents'"), ({"documents": [], "model": "absent"}, "absent")],
)
def test_a_bad_plain_task_raises_its_cause(celery, arguments, cause):
    with pytest.raises(Exception, match=cause):
        celery.send_task("tlink.annotate", kwargs=arguments).get(timeout=120)


def test_junk_in_the_queue_neither_stops_the_worker_nor_reaches_its_log(celery, server):
    with Redis.from_url(server.redis_url) as store:
        store.lpush("celery", b"secret \xff", b'{"secret": 1}', b"[]")
    celery.send_task("no.such.task", ["secret"])
    celery.send_task("tlink.step", ["secret", 1, "secret"])
    assert celery.send_task("tlink.annotate", kwargs={"documents": [TEXT]}).get(timeout=120)
    assert "secret" not in server.log()


def test_serve_restarts_its_children_stops_them_and_keeps_its_jobs(start_server, tlink):
    server = start_server("crowd")
    client, judgment = JobClient(server.connection), {"unit": 1, "worker": 1, "answer": 1}
    job = client.submit("score", {}, [judgment])
    for child in psutil.Process(server.process.pid).children():
        child.kill()
    assert insist(lambda: client.wait(client.submit("score", {}, [judgment], "again").id)).done
    for end in (server.stop, server.kill):
        children = psutil.Process(server.process.pid).children(recursive=True)
        assert end() in (0, None)
        eventually(lambda children=children: not any(map(is_alive, children)))
        server.start()
    assert JobClient(Connection(server.address)).wait(job.id).state == "succeeded"


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE


def test_a_batch_frees_the_room_of_what_it_has_collected(tlink, server, folder):
    def job(*options):
        arguments = (folder, "--out", folder.parent / "out.jsonl", "--server", server.address)
        return json.loads(tlink("batch", *arguments, "--format", "json", *options).stdout)["job"]

    client, stored = JobClient(server.connection), "tlink_job_stored_bytes"
    before, collected = metric(server.metrics(), stored), job()["id"]
    assert metric(server.metrics(), stored) == before
    assert client.get(collected).state == "succeeded"
    assert "--keep" in tlink("jobs", "results", collected, "--server", server.address).stderr
    assert len(list(client.results(job("--keep")["id"]))) == 3
