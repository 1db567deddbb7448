"""Fixtures for every test."""

from pathlib import Path
from uuid import uuid4

import pytest
from click.testing import CliRunner
from hypothesis import settings

from tlink.cli.main import cli
from training.corpora import DATA

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = [
    f"tests.fixtures.{path.stem}" for path in sorted(Path(__file__).parent.glob("fixtures/*.py"))
]


@pytest.fixture(autouse=True)
def cache_folder(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, and leaves the developer's alone."""
    folder = tmp_path_factory.getbasetemp() / "caches" / uuid4().hex
    monkeypatch.setenv("TLINK_CACHE_DIR", str(folder))
    return folder


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora. Only tests that ask for it may skip."""
    if not DATA.is_dir():
        pytest.skip(f"no corpora in {DATA}; set TLINK_CORPORA")
    return DATA


@pytest.fixture(scope="session")
def parser():
    from tlink.parser.parser import Parser

    return Parser()


@pytest.fixture
def tlink():
    """Runs the command in this process, and gives its `exit_code`, `stdout` and `stderr`."""

    def run(*arguments, stdin=None):
        return CliRunner().invoke(cli, list(map(str, arguments)), stdin, catch_exceptions=False)

    return run
