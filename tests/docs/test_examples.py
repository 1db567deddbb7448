"""Runs the manual's examples, a page at a time in a scratch folder.

Every `sh`, `console` and `python` block runs, unless the line above it is
`<!-- not run: REASON -->`. Each must succeed, and print what the page shows: see `shown.py`.
`make site` checks the links.
"""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack, redirect_stdout
from itertools import pairwise
from pathlib import Path

import pytest
import urllib3
from markdown_it import MarkdownIt

from tests.docs import stand_ins
from tests.docs.shown import missing, shown_in_comments
from tests.processes import Process, free_port
from tlink.client.connection import DEFAULT_ADDRESS, Connection
from tlink.runtime.stores import celery_url

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
PROGRAMS = [Path(sys.executable).parent, ROOT / "build/programs/bin", os.environ["PATH"]]

NOT_RUN = re.compile(r"<!-- not run: \S.* -->")
STARTS_SERVER = re.compile(r"(\w+=\S+ )*tlink serve\b")
CALLS_SERVER = re.compile(r"tlink (batch|campaign|health|jobs|models)\b|--campaign ")
NEEDS_SHELL = re.compile(r"^(?!tlink )|[$|&;<>*`]")


def examples(page):
    blocks = pairwise(MarkdownIt().parse(Path(ROOT, page).read_text()))
    unmarked = (block for above, block in blocks if not NOT_RUN.fullmatch(above.content.strip()))
    return [block for block in unmarked if block.info in ("sh", "console", "python")]


def commands(block):
    """Each command, with the output that the page shows for it."""
    content = block.content.replace("\\\n", "")
    if block.info == "console":
        parts = re.split(r"(?m)^\$ ", content)[1:]
        return [part.partition("\n")[::2] for part in parts]
    return [(line, "") for line in content.splitlines() if line and not line.startswith("#")]


class Reader:
    """Follows one page. Its server is on free ports, which stand in for the default ones."""

    def __init__(self, tlink, exits):
        self._tlink, self._exits = tlink, exits
        self._ports = {f"TLINK_{kind}PORT": free_port() for kind in ("", "HTTP_", "METRICS_")}
        self._address = f"127.0.0.1:{self._ports['TLINK_PORT']}"
        self._server = None

    def run_python(self, code):
        names = {}
        if "broker=url" in code:
            self._need_server()
            names["url"] = celery_url(Path("tlink-data/redis-url").read_text())
        with redirect_stdout(io.StringIO()) as printed:
            exec(self._readdressed(code), names)
        assert not missing(shown_in_comments(code), printed.getvalue()), printed.getvalue()

    def run(self, command, shown):
        if STARTS_SERVER.match(command):
            self._serve(command)
            return
        if command.startswith("tlink review "):
            self._review(command)
            return
        stand_ins.before(command, self._connect)
        command = self._readdressed(command)
        with ExitStack() as stack:
            patch = stack.enter_context(pytest.MonkeyPatch.context())
            if CALLS_SERVER.search(command):
                self._need_server()
                patch.setenv("TLINK_SERVER", self._address)
            if "--base bundled" in command:  # refitting the real one takes seconds each time
                patch.setattr("tlink.classifier.model.BUNDLED_FOLDER", stand_ins.SMALL_BUNDLED)
            if waiting := re.match(r"tlink campaign run (\S+)", command):
                stack.enter_context(stand_ins.annotators_at_work(self._connect(), waiting[1]))
            status, printed = self._execute(command)
        assert status == 0, f"{command}\n{printed}"
        assert not missing(shown, printed), f"{command}\n{printed}"

    def _execute(self, command):
        """A plain command runs in this process, which saves loading the models each time."""
        if not NEEDS_SHELL.search(command):
            result = self._tlink(*shlex.split(command, comments=True)[1:])
            return result.exit_code, result.output
        shell = ["bash", "-eu", "-o", "pipefail", "-c", command]
        result = subprocess.run(shell, capture_output=True, text=True, timeout=300, check=False)
        return result.returncode, result.stderr + result.stdout

    def _serve(self, command):
        """After `&` the page goes straight on, as a shell would."""
        foreground, in_background, _ = command.partition("&")
        settings = self._ports | {"TLINK_PROCESSES": 1}
        self._server = Process(["bash", "-c", f"exec env {foreground}"], "server.log", settings)
        self._exits.callback(self._server.stop)
        if not in_background:
            self._server.event("ready")

    def _review(self, command):
        """Makes one decision through the printed link, and stops it."""
        arguments = shlex.split(command, comments=True)
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as server:
            try:
                decision = {"action": "add", "start": 0, "end": 5}
                link = server.stdout.readline().strip()
                assert urllib3.request("POST", f"{link}decide", json=decision).status == 200
            finally:
                server.terminate()

    def _need_server(self):
        if self._server is None:
            self._serve("tlink serve")

    def _connect(self):
        return self._exits.enter_context(Connection(self._address))

    def _readdressed(self, text):
        if DEFAULT_ADDRESS in text:
            self._need_server()
        return text.replace(DEFAULT_ADDRESS, self._address)


@pytest.fixture(scope="module")
def seeded(tmp_path_factory):
    stand_ins.seed(folder := tmp_path_factory.mktemp("seeded"))
    return folder


@pytest.fixture
def reader(seeded, tmp_path, tlink, monkeypatch):
    monkeypatch.chdir(shutil.copytree(seeded, tmp_path / "scratch"))
    monkeypatch.setenv("PATH", os.pathsep.join(map(str, PROGRAMS)))
    for name in [name for name in os.environ if name.startswith("TLINK_")]:
        monkeypatch.delenv(name)
    with ExitStack() as exits:
        yield Reader(tlink, exits)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_the_examples_run(page, reader):
    for block in examples(page):
        if block.info == "python":
            reader.run_python(block.content)
            continue
        assert commands(block), f"{page}, line {block.map[0] + 1}: the block has no command"
        for command, shown in commands(block):
            reader.run(command, shown)


@pytest.mark.parametrize(
    ("shown", "printed", "agrees"),
    [
        ("Job …: done\n...\nsure  0.95", "Job 7a: done\nmore\nlines\nsure 0.5", True),
        ("a\nb", "b\na", False),
        ("2024-03-11 OVERLAP", "2024-03-18 OVERLAP", False),
        ('{"a": [{"b": 0.8}]}', '{"a": [{"b": 0.91, "c": 1}]}', True),
        ('{"a": [{"b": "x"}]}', '{"a": [{"b": "y"}]}', False),
    ],
)
def test_shown_output_is_compared(shown, printed, agrees):
    assert (missing(shown, printed) is None) == agrees
