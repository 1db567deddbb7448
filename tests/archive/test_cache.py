"""The cache gives what a fresh run would, and keeps no words longer than their files do."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

import tlink
from tlink import api
from tlink.archive import cache, fingerprint
from tlink.runtime.errors import InputError

ARTICLE = Path(__file__).parents[2] / "examples" / "article.txt"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "a.txt").write_text("The dam opened in 1994.")
    (tmp_path / "docs" / "b.rtf").write_text("{\\rtf1 The mill closed in 1851.}")
    return tmp_path / "docs"


@pytest.fixture
def remembered(folder, tmp_path):
    """Annotates the folder, and gives the number of documents that the cache had."""

    def run(folder=folder, **options):
        written = api.annotate_to(tmp_path / "t.csv", folder, cache=tmp_path / "c", **options)
        return written.tally.remembered

    return run


def stored(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("SELECT count(*) FROM contents").fetchone()[0]


def test_a_remembered_document_is_the_same(tmp_path):
    fresh, again = (api.build_timeline(ARTICLE, cache=tmp_path / "c") for _ in range(2))
    assert again.documents == fresh.documents
    assert again.documents[0].sentences


def test_a_second_run_writes_what_a_first_would(tmp_path):
    """Also after a file is added or renamed, and with other options."""
    case = shutil.copytree(ARTICLE.with_name("case"), tmp_path / "case")
    first, second, *others = sorted(case.iterdir())

    def check(remembered, **options):
        outs = tmp_path / "cached.csv", tmp_path / "fresh.csv"
        written = api.annotate_to(outs[0], case, cache=tmp_path / "c", mentions=True, **options)
        api.build_timeline(case, **options).save(outs[1], mentions=True)
        assert outs[0].read_bytes() == outs[1].read_bytes()
        assert (written.tally.remembered > len(others)) is remembered

    held_back = first.rename(tmp_path / first.name)
    check(remembered=False)
    held_back.rename(first)
    check(remembered=True)
    shutil.copy(second, second.with_stem(f"{second.stem} again"))
    check(remembered=True)
    check(remembered=True, min_confidence=0.99, zone="UTC")


def test_other_code_starts_afresh(remembered, monkeypatch):
    assert (remembered(), remembered()) == (0, 2)
    monkeypatch.setattr(cache, "code_fingerprint", lambda: b"other")
    assert remembered() == 0


def test_every_edit_and_every_upgrade_is_other_code(tmp_path, monkeypatch):
    monkeypatch.setattr(tlink, "__path__", [str(tmp_path / "tlink")])
    monkeypatch.syspath_prepend(tmp_path)
    (rule := tmp_path / "tlink" / "rules" / "a.py").parent.mkdir(parents=True)
    seen = set()
    for path, content in ((rule, "a = 1"), (rule, "a = 2"), (tmp_path / "lxml-7.dist-info", "")):
        path.write_text(content)
        seen.add(fingerprint.code_fingerprint.__wrapped__())
    assert len(seen) == 3


def test_another_model_starts_afresh(remembered, small_model):
    assert (remembered(), remembered(model=small_model), remembered(model=small_model)) == (0, 0, 2)


def test_so_does_a_server_that_answers_otherwise(remembered):
    class Upgraded(api.Annotator):
        def annotate(self, text):
            return replace(super().annotate(text), statements=[])

    assert (remembered(), remembered(annotator=Upgraded())) == (0, 0)


def test_changed_deleted_and_idle_files_are_forgotten(remembered, folder, tmp_path, monkeypatch):
    remembered()
    assert stored(tmp_path / "c") == 5  # two documents, their digests, and the rich one's text
    (folder / "a.txt").write_text("The dam burst in 1995.")
    (folder / "b.rtf").unlink()
    remembered()
    assert stored(tmp_path / "c") == 2
    remembered(ARTICLE)
    assert stored(tmp_path / "c") == 4
    monkeypatch.setattr(cache, "MAX_IDLE_DAYS", -1)
    remembered(ARTICLE)
    assert stored(tmp_path / "c") == 2


def test_another_programs_database_is_left_alone(remembered, tmp_path):
    with closing(sqlite3.connect(tmp_path / "c")) as database:
        database.execute("CREATE TABLE clients (name)")
    with pytest.raises(InputError, match="another program's"):
        remembered()
