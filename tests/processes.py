"""Real servers and workers as child processes, for tests and benchmarks."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from functools import cached_property
from pathlib import Path

from tlink.runtime.processes import spawn

TLINK = [sys.executable, "-m", "tlink.cli"]
PATIENCE = 120


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=PATIENCE):
    """Polls until `condition()` is true, and gives its value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was not met in {seconds} s")
        time.sleep(0.02)
    return value


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=30) as page:
        return page.read().decode()


def make_certificate(cert, key, address="127.0.0.1"):
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=tlink"
    details = ["-addext", f"subjectAltName=IP:{address}", "-out", cert, "-keyout", key]
    subprocess.run([*command.split(), *details], check=True, capture_output=True)


def metric(text, name, **labels):
    """The sum of a metric's samples that have these labels."""
    from prometheus_client.parser import text_string_to_metric_families

    return sum(
        sample.value
        for family in text_string_to_metric_families(text)
        for sample in family.samples
        if sample.name == name and labels.items() <= sample.labels.items()
    )


class Process:
    """A command whose output goes to a file. It can be stopped, killed and started again."""

    def __init__(self, command, log, env=None, **options):
        self.command, self.log_path = list(map(str, command)), Path(log)
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TLINK_")}
        self.env = inherited | {name: str(value) for name, value in (env or {}).items()}
        self._options = options
        self.start()

    def start(self):
        with self.log_path.open("ab") as log:
            self._start_of_log = log.tell()
            self.process = spawn(
                self.command, stdout=log, stderr=log, env=self.env, **self._options
            )

    def log(self):
        return self.log_path.read_text(errors="replace")

    def check(self):
        if self.process.poll() is not None:
            raise RuntimeError(f"{self.command} ended:\n{self.log()}")

    def wait_for(self, pattern):
        """The first line since the last start that matches."""

        def found():
            text = self.log_path.read_bytes()[self._start_of_log :].decode(errors="replace")
            return re.search(rf"^.*{pattern}.*\n", text, re.MULTILINE) or self.check()

        return eventually(found)[0]

    def event(self, name):
        return json.loads(self.wait_for(f'"event":"{name}"'))

    def kill(self):
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()

    def stop(self):
        """Gives the exit status."""
        self.process.terminate()
        return self.process.wait(PATIENCE)


class RedisServer(Process):
    """Durable, as in production, on a free port."""

    def __init__(self, folder, *options):
        from tlink.runtime.private_redis import DURABLE

        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder]
        super().__init__([*command, "--save", "", *DURABLE, *options], Path(folder, "redis.log"))

    def start(self):
        super().start()
        self.wait_for("Ready to accept connections")


class Server(Process):
    """`tlink serve` on free ports, with its data and its log in `folder`. It has one process."""

    def __init__(self, folder, *arguments, env=None, **options):
        self.folder = Path(folder)
        port, metrics_port, http_port = free_port(), free_port(), free_port()
        self.address, self.http_url = f"127.0.0.1:{port}", f"http://127.0.0.1:{http_port}"
        self.metrics_url = f"http://127.0.0.1:{metrics_port}/metrics"
        command = [*TLINK, "serve", *arguments, "--data-dir", self.folder / "data", "--port", port]
        command += ["--metrics-port", metrics_port, "--http-port", http_port]
        env = {"TLINK_SERVER_PROCESSES": 1} | (env or {})
        super().__init__(command, self.folder / "serve.log", env, **options)

    def start(self):
        super().start()
        self.event("ready")

    @property
    def redis_url(self):
        return self.env.get("TLINK_REDIS_URL") or (self.folder / "data/redis-url").read_text()

    @cached_property
    def connection(self):
        from tlink.client.connection import Connection

        return Connection(self.address, token=self.env.get("TLINK_ADMIN_TOKEN"))

    def metrics(self):
        return fetch(self.metrics_url)


class Worker(Process):
    """`tlink worker` with one process for short steps, unless told otherwise."""

    def __init__(self, log, redis_url, *arguments, env=None, **options):
        command = [*TLINK, "worker", "--metrics-port", 0, "--processes", 1, *arguments]
        super().__init__(command, log, {"TLINK_REDIS_URL": redis_url} | (env or {}), **options)

    def start(self):
        super().start()
        self.metrics_url = f"http://{self.event('worker ready')['metrics']}/metrics"
