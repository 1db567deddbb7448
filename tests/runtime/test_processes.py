"""One server of two processes. The tests share it, and the rough ones come last."""

import shutil
import sys
import tempfile
from pathlib import Path

import psutil
import pytest

from benchmarks.faults.load import insist
from tests.campaigns import people
from tests.processes import Process, Server, eventually, fetch, metric
from tests.runtime.test_commands import is_alive
from tlink import api
from tlink.client.classifier import ClassifierClient
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.runtime.errors import PreconditionError
from tlink.runtime.server import claim_port
from tlink.runtime.settings import Settings
from tlink.serving.services import serving_host

VOTES = [{"unit": 1, "worker": 1, "answer": 1}]


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with tempfile.TemporaryDirectory() as scratch:  # short, for the sockets' sake
        env = {"TMPDIR": scratch, "TLINK_PROCESSES": 1, "TLINK_LONG_PROCESSES": 0}
        server = Server(tmp_path_factory.mktemp("two"), "--processes", 2, env=env)
        yield server
        server.stop()


def family(server):
    return psutil.Process(server.process.pid).children(recursive=True)


def replica(server):
    found = [c for c in family(server) if is_alive(c) and "tlink.serving.replica" in c.cmdline()]
    return found[0] if found else None


def connection_to(process, server):
    """Connects until the kernel hands a connection to this process."""

    def peers():
        port = int(server.address.rpartition(":")[2])
        return {c.raddr for c in process.net_connections() if c.raddr and c.laddr.port == port}

    def attempt():
        before, connection = peers(), Connection(server.address)
        list(JobClient(connection).list())
        return connection if peers() - before else connection.close()

    return eventually(attempt, 60)


@pytest.fixture
def both(server):
    processes = (psutil.Process(server.process.pid), replica(server))
    return [connection_to(process, server) for process in processes]


def test_both_serve_the_active_model_and_count_in_one_place(server, both, small_model):
    first, second = map(ClassifierClient, both)
    first.add("small", small_model.export())
    for activator, other, name in ((first, second, "small"), (second, first, "bundled")):
        activator.activate(name)
        assert other.annotate("It shut in 1994.").models["classifier"].startswith(name)
    assert metric(server.metrics(), "grpc_server_handled_total", grpc_method="Annotate") == 2


def test_links_from_either_lead_to_the_one_page(both):
    people.start(TaskClient(both[0]), 2)
    for name, connection in zip(("ann", "bo"), both, strict=True):
        assert "<form" in fetch(TaskClient(connection).invite("t", [name])[name])


def test_a_second_server_cannot_join_the_port(server):
    with pytest.raises(PreconditionError, match="another program has the port"):
        claim_port(Settings(port=server.address.rpartition(":")[2]))


def test_it_mends_a_lost_process_and_sockets_that_were_cleaned_away(server):
    (lost := replica(server)).kill()
    shutil.rmtree(Path(server.redis_url.removeprefix("unix://")).parent)
    eventually(lambda: replica(server) not in (None, lost), 30)
    client = JobClient(Connection(server.address))
    assert insist(lambda: client.wait(client.submit("score", {}, VOTES, "key").id), 60).done
    eventually(lambda: api.health(server=server.address) == "SERVING", 10)


def test_kill_9_leaves_no_process_and_no_folder(server):
    children, scratch = family(server), Path(server.env["TMPDIR"])
    assert list(scratch.iterdir())
    server.kill()
    eventually(lambda: not any(map(is_alive, children)), 10)
    assert list(scratch.iterdir()) == []


def test_health_tells_of_a_store_that_is_down(make_host, tmp_path):
    host = make_host(redis_url=f"unix://{tmp_path}/none.sock")
    host.services = ["active"]
    with serving_host(host) as port:
        eventually(lambda: api.health(server=f"127.0.0.1:{port}") == "NOT_SERVING", 10)


def test_a_worker_runs_jobs_where_billiard_would_spawn(host, redis_url, tmp_path):
    code = "import billiard.context as c; c._default_context._default_context = c.SpawnContext(); "
    command = [sys.executable, "-c", code + "from tlink.cli.main import main; main()", "worker"]
    command += ["--no-metrics", "--processes", 1, "--long-processes", 0]
    worker = Process(command, tmp_path / "log", {"TLINK_REDIS_URL": redis_url})
    try:
        job = host.jobs.submit("score", {}, VOTES)
        eventually(lambda: host.jobs.get(job.id).state == "succeeded", 60)
    finally:
        worker.stop()
