"""With an empty home folder and a proxy that listens, nothing calls out or leaves a trace."""

import os
import select
import socket
import subprocess
import time
from pathlib import Path

from PIL import Image, ImageDraw

from tests.fixtures.reading import SAMPLES
from tests.processes import TLINK, Server

# ONNX Runtime's telemetry, if it is on, first calls after nine seconds.
PATIENCE = 11


def test_a_job_and_a_server_keep_to_themselves(tmp_path, monkeypatch):
    home, work = tmp_path / "home", tmp_path / "work"
    home.mkdir()
    work.mkdir()
    picture = Image.new("L", (500, 80), 255)
    ImageDraw.Draw(picture).text((20, 20), "The pier fell in 1994.", font_size=32)
    picture.save(work / "scan.png")
    files = [SAMPLES / name for name in ("page-entry-date.html", "pdf-diary.pdf")]
    for name in list(os.environ):
        if name.upper().startswith(("XDG_", "ORT_", "TLINK_")) or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)

    with socket.create_server(("127.0.0.1", 0)) as proxy:
        for name in ("http_proxy", "https_proxy", "all_proxy", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("HOME", str(home))
        server = Server(tmp_path, env={"TLINK_PROCESSES": 1})
        try:
            deadline = time.monotonic() + PATIENCE
            for options in (["-o", "here.csv"], ["-o", "there.csv", "--server", server.address]):
                command = [*TLINK, "annotate", *files, "scan.png", *options]
                subprocess.run(command, cwd=work, check=True, capture_output=True)
            callers, _, _ = select.select([proxy], [], [], max(deadline - time.monotonic(), 0))
        finally:
            server.stop()

    assert not callers
    assert "The pier fell" in (work / "there.csv").read_text("utf-8")
    assert sorted(path.name for path in work.iterdir()) == ["here.csv", "scan.png", "there.csv"]
    left = {path.relative_to(home) for path in home.rglob("*") if path.is_file()}
    assert left
    assert all("tlink" in Path(path).parts for path in left)
