"""What a user's machine has to have, and what they are told if it has not."""

import os
import re
import shutil
import subprocess
import tomllib

from packaging.version import Version

from tests.stack import ROOT


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def test_the_oldest_libraries_allowed_are_new_enough_for_the_stubs():
    needs = " ".join(
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    )
    stubs = "".join(path.read_text() for path in (ROOT / "common/tlink/v1").glob("*.py"))
    demands = {"grpcio": "GRPC_GENERATED_VERSION = '", "protobuf": "Protobuf Python Version: "}
    for name, demand in demands.items():
        oldest = Version(re.search(rf"\b{name}>=([\d.]+)", needs)[1])
        assert oldest >= max(map(Version, re.findall(rf"{demand}([\d.]+)", stubs)))


def test_too_old_a_python_is_named_and_its_environment_is_not_kept(tmp_path):
    def setup(python):
        command = ["make", "setup", f"PYTHON={python}"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    for name in ("Makefile", "pyproject.toml"):
        shutil.copy(ROOT / name, tmp_path)
    for name in ("python", "pip"):  # as an earlier try left them
        script(tmp_path / ".venv/bin" / name, "exit 1")
    assert "needs Python 3.11" in setup(script(tmp_path / "old", "exit 1")).stderr
    # It stands in for a Python whose `venv` makes programs that succeed.
    venv = "for p in python pip; do echo '#!/bin/sh' > .venv/bin/$p; done; echo made >> log"
    new = script(tmp_path / "new", f'[ "$1" = -c ] || {{ {venv}; }}')
    assert [setup(new).returncode for _ in range(2)] == [0, 0]
    assert (tmp_path / "log").read_text() == "made\n"


def test_up_shares_the_mounted_files_and_never_starts_both_engines(tmp_path):
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    (mounted := tmp_path / "deploy/nginx/nginx.conf").chmod(0o600)
    (tmp_path / ".env").write_text("COMPOSE_PROFILES=stanza\n")
    stand_in = script(tmp_path / "bin/docker", 'echo "$2 with $TLINK_PARSERS parsers"')
    env = os.environ | {"PATH": f"{stand_in.parent}:{os.environ['PATH']}"}
    said = subprocess.check_output([tmp_path / "deploy/up.sh"], env=env, text=True)
    assert "up with 0 parsers" in said
    assert mounted.stat().st_mode & 0o044 == 0o044
