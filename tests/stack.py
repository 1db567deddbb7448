"""docker-compose.yml without Docker: each container's own command, environment and files, run as
a plain process.

In place of the network, every replica gets a loopback address of its own, and a small DNS server
answers nginx as Docker's would. In place of the mounts, paths are rewritten into a folder.
"""

import json
import os
import random
import re
import shlex
import shutil
import socket
import socketserver
import struct
import subprocess
import sys
import threading
from functools import cache
from itertools import chain
from pathlib import Path

import yaml

from tests.processes import TLINK, Process, eventually, fetch, free_port

ROOT = Path(__file__).parent.parent
SERVICES = ("parser", "classifier", "crowd", "active")
_INNERMOST_VARIABLE = re.compile(r"\$\{(\w+)(?::([-+?])([^${}]*))?\}")


def interpolate(text, variables):
    def value(match):
        name, operator, other = match.groups()
        given = str(variables.get(name, ""))
        if operator == "?" and not given:
            raise KeyError(name)
        return {"-": given or other, "+": given and other}.get(operator, given)

    while _INNERMOST_VARIABLE.search(text):
        text = _INNERMOST_VARIABLE.sub(value, text)
    return text


class Stack:
    """Everything but Grafana. `replicas` is as `--scale`, and `variables` as lines of `.env`."""

    def __init__(self, folder, replicas=None, **variables):
        self.folder = Path(folder)
        subprocess.run([ROOT / "deploy/make-secrets.sh", self.folder / ".env"], check=True)
        self.secrets = dict(line.split("=") for line in (self.folder / ".env").read_text().split())
        services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
        variables = {"TLINK_SERVER_PROCESSES": 1} | variables
        self.compose = json.loads(interpolate(json.dumps(services), self.secrets | variables))

        network = f"127.{random.randrange(64, 255)}.{random.randrange(255)}"
        hosts = (f"{network}.{number}" for number in range(2, 255))
        self.addresses = {
            name: [next(hosts) for _ in range((replicas or {}).get(name, 1))]
            for name, service in self.compose.items()
            if name != "grafana" and "profiles" not in service
        }
        self.address = f"{self.addresses['gateway'][0]}:50051"
        self.prometheus_url = f"http://127.0.0.1:{free_port()}"
        self.processes = {}

    def __enter__(self):
        self._dns = _Dns(self.addresses)
        try:
            for names in (("redis", "cache"), (*SERVICES, "worker", "gateway", "prometheus")):
                for name in names:
                    self.processes[name] = []
                    self.processes[name].extend(self._run(name, a) for a in self.addresses[name])
                for name in names:
                    for replica in range(len(self.addresses[name])):
                        self.await_ready(name, replica)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for processes in reversed(self.processes.values()):
            for process in processes:
                process.stop()
        self._dns.shutdown()
        self._dns.server_close()

    def await_ready(self, name, replica=0):
        process = self.processes[name][replica]
        if name == "gateway":
            eventually(lambda: _listens(self.addresses[name][replica], 8081) or process.check())
        else:
            process.wait_for(r'(Ready to accept|ready to receive|"event":"(worker )?ready")')

    def all_processes(self):
        return list(chain.from_iterable(self.processes.values()))

    def check(self):
        """Raises if any process has ended."""
        for process in self.all_processes():
            process.check()

    def is_healthy(self, name):
        """Runs the container's own health check."""
        kind, *words = self.compose[name]["healthcheck"]["test"]
        words = [word.replace("localhost", self.addresses[name][0]) for word in words]
        command = ["sh", "-c", *words] if kind == "CMD-SHELL" else _program(words)
        env = self.processes[name][0].env | {"no_proxy": "*"}
        return subprocess.run(command, env=env, capture_output=True).returncode == 0

    def connect(self, token="TLINK_ADMIN_TOKEN", **options):
        from tlink.client.connection import Connection

        return Connection(self.address, token=self.secrets[token], **options)

    def redis_url(self, user="", password="REDIS_PASSWORD"):
        return f"redis://{user}:{self.secrets[password]}@{self.addresses['redis'][0]}:6379"

    def metrics(self, name, replica=0):
        return fetch(f"http://{self.addresses[name][replica]}:9464/metrics")

    def logs(self):
        return "".join(process.log() for process in self.all_processes())

    def _run(self, name, address):
        service = self.compose[name]
        root = self.folder / f"{name}-{address}"
        (root / "tmp").mkdir(parents=True)
        mounts = [volume.split(":")[:2] for volume in service.get("volumes", ())]
        inside = "|".join(re.escape(path) for path in ["/tmp", *(target for _, target in mounts)])

        def local(text):
            text = re.sub(rf"(?<![\w/])({inside})\b", lambda path: f"{root}{path[0]}", text)
            text = text.replace("0.0.0.0", address).replace("127.0.0.11", self._dns.address)
            text = _for_this_nginx(text)
            return re.sub(r"(?m)^(\s*listen )(\d+)", rf"\g<1>{address}:\2", text)

        for source, target in mounts:
            _mount(source, root / target.lstrip("/"), local)
        words = service["command"]
        command = [
            local(word) for word in (shlex.split(words) if isinstance(words, str) else words)
        ]
        if name == "prometheus":
            self._list_targets(root / "etc/prometheus/prometheus.yml")
            listen = f"--web.listen-address={self.prometheus_url.removeprefix('http://')}"
            command = ["prometheus", *command, listen]
        if name == "gateway" and os.geteuid() == 0:  # or its workers could not reach the folder
            command += ["-g", "user root;"]
        env = {
            key: self._resolve(local(str(value)))
            for key, value in service.get("environment", {}).items()
        }
        return Process(_program(command), root / "log", env | {"TMPDIR": root / "tmp"})

    def _resolve(self, text):
        text = text.replace("localhost:8080", "gateway:8080")
        names = "|".join(self.addresses)
        return re.sub(rf"\b({names})(?=:\d)", lambda name: self.addresses[name[0]][0], text)

    def _list_targets(self, path):
        """Prometheus asks only the system's DNS, so it is told what Docker's would answer."""
        config = yaml.safe_load(path.read_text())
        config["global"] = dict.fromkeys(config["global"], "1s")
        for job in config["scrape_configs"]:
            job["static_configs"] = [
                {
                    "targets": [f"{address}:{lookup['port']}" for address in self.addresses[name]],
                    "labels": {"__meta_dns_name": name},
                }
                for lookup in job.pop("dns_sd_configs")
                for name in lookup["names"]
            ]
        path.write_text(yaml.safe_dump(config))


def _program(command):
    first, *rest = command
    known = {"tlink": TLINK, "python": [sys.executable]}
    # Debian keeps nginx in /usr/sbin, which is not on every user's path.
    return [*(known.get(first) or [shutil.which(first) or f"/usr/sbin/{first}"]), *rest]


@cache
def _nginx_version():
    said = subprocess.run(_program(["nginx", "-v"]), capture_output=True, text=True).stderr
    return tuple(map(int, re.search(r"(\d+)\.(\d+)\.(\d+)", said).groups()))


def _for_this_nginx(text):
    """Debian 12's is older than the directive `http2`."""
    if _nginx_version() >= (1, 25, 1):
        return text
    return re.sub(r"(listen 5005\d[^;]*)", r"\1 http2", text.replace("http2 on;", ""))


def _mount(source, target, rewrite):
    target.parent.mkdir(parents=True, exist_ok=True)
    if not source.startswith((".", "/")):
        target.mkdir()
    elif (ROOT / source).is_dir():
        for file in (ROOT / source).iterdir():
            _mount(str(file), target / file.name, rewrite)
    else:
        target.write_text(rewrite((ROOT / source).read_text()))


def _listens(host, port):
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0


class _Dns(socketserver.UDPServer):
    """Answers a question for a service's name with the address of each replica."""

    def __init__(self, addresses):
        super().__init__(("127.0.0.1", 0), None)
        self.address, self._addresses = "{}:{}".format(*self.server_address), addresses
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def finish_request(self, request, client_address):
        query, channel = request
        found = self._addresses.get(query[13 : 13 + query[12]].decode(), [])
        header = query[:2] + struct.pack(">5H", 0x8180, 1, len(found), 0, 0)
        records = (struct.pack(">HHHIH4s", 0xC00C, 1, 1, 1, 4, socket.inet_aton(a)) for a in found)
        channel.sendto(header + query[12:] + b"".join(records), client_address)
