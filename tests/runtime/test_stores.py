"""The data folder, and what Redis keeps in it."""

import shutil
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from tests.campaigns import people
from tests.processes import RedisServer, Worker, eventually, free_port, make_certificate
from tlink.jobs.broker import make_app
from tlink.runtime.erasing import erase_what_is_due
from tlink.runtime.errors import PreconditionError
from tlink.runtime.private_redis import DATA, durable_redis
from tlink.runtime.settings import Settings
from tlink.runtime.stores import open_durable
from tlink.serving import SERVICES
from tlink.serving.services import open_host
from tlink.serving.tasks import tasks_of


def open_to_others(folder):
    return {path.name for path in [folder, *folder.rglob("*")] if path.stat().st_mode & 0o077}


def test_a_data_folder_that_exists_already_is_made_private(tmp_path):
    (own := tmp_path / "own").mkdir(0o755)
    (home := tmp_path / "home" / DATA).mkdir(0o755, parents=True)
    (home.parent / "notes.txt").touch(0o644)
    for folder in (own, home.parent):
        with durable_redis(folder) as server:
            open_durable(server.url).set("tlink:text", "secret")
    assert open_to_others(own) <= {"redis.lock"}
    assert open_to_others(home.parent) - {"redis.lock"} == {"home", "notes.txt"}


def test_what_is_deleted_leaves_the_files_too(tmp_path):
    def is_on_disk():
        command = ["grep", "-rqs", "Ship 0000", tmp_path / DATA]
        return subprocess.run(command).returncode == 0

    with durable_redis(tmp_path) as server:
        host = open_host(Settings(redis_url=server.url), SERVICES)
        people.start(tasks_of(host), 1)
        erase_what_is_due(host.redis)
        assert is_on_disk()
        tasks_of(host).delete("t")
        erase_what_is_due(host.redis)
        eventually(lambda: not is_on_disk(), 20)


def test_a_full_disk_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(PreconditionError, match="is full: free some"), durable_redis(tmp_path):
        pass


def test_damaged_data_is_named_and_a_backup_can_take_its_place(tlink, tmp_path):
    folder, saved, junk = tmp_path / "data", tmp_path / "saved", tmp_path / "junk"
    with durable_redis(folder) as server:
        open_durable(server.url).set("tlink:text", "kept")
    tlink("backup", saved, "--data-dir", folder)
    (file,) = folder.glob(f"{DATA}/*.incr.aof")
    file.write_bytes(damaged := b"junk" + file.read_bytes())
    junk.write_text("no backup")

    assert "is damaged" in tlink("backup", tmp_path / "other", "--data-dir", folder).stderr
    assert "restore --replace" in tlink("restore", saved, "--data-dir", folder).stderr
    assert "not a tlink backup" in tlink("restore", junk, "--replace", "--data-dir", folder).stderr
    assert file.read_bytes() == damaged
    assert tlink("restore", saved, "--replace", "--data-dir", folder).exit_code == 0
    assert [kept.read_bytes() for kept in folder.glob(f"damaged-*/{file.name}")] == [damaged]
    with durable_redis(folder) as server:
        assert open_durable(server.url).get("tlink:text") == b"kept"


def test_jobs_run_over_tls_and_the_broker_checks_the_certificate(tmp_path):
    make_certificate(cert := tmp_path / "cert.pem", key := tmp_path / "key.pem")
    tls = ["--tls-port", port := free_port(), "--tls-cert-file", cert, "--tls-key-file", key]
    server = RedisServer(tmp_path, *tls, "--tls-auth-clients", "no")

    trusting = f"rediss://127.0.0.1:{port}?ssl_ca_certs={cert}"
    with ExitStack() as stack:
        stack.callback(server.stop)
        stack.callback(Worker(tmp_path / "log", trusting, "--long-processes", 0).stop)
        jobs = open_host(Settings(redis_url=trusting), SERVICES).jobs
        job = jobs.submit("score", {}, [{"unit": 1, "worker": 1, "answer": 1}])
        eventually(lambda: jobs.get(job.id).state == "succeeded", 60)
        doubting = make_app(Settings(redis_url=trusting.partition("?")[0]))
        with pytest.raises(Exception, match="CERTIFICATE_VERIFY_FAILED"):
            doubting.connection_for_write().ensure_connection(max_retries=0)


def test_on_windows_a_server_says_what_it_needs_and_output_is_utf_8(tmp_path):
    def run(*words):
        code = "import sys; sys.modules['fcntl'] = None; from tlink.cli.main import main; "
        code += "sys.stdout.reconfigure(encoding='cp1252'); main()"
        return subprocess.run([sys.executable, "-c", code, *words], capture_output=True)

    for words in (["serve"], ["backup", tmp_path / "saved"]):
        assert run(*words).stderr.startswith(b"Error: this needs Linux or macOS")
    (text := tmp_path / "a.txt").write_text("Łukasz left in 1994.")
    assert "Łukasz" in run("parse", text).stdout.decode()
