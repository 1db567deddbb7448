"""What the README says of the case that `make demo` shows."""

import shlex
import subprocess
from pathlib import Path

import docx

from tlink.api import build_timeline

ROOT = Path(__file__).parents[2]


def test_dates_come_from_context_sources_conflict_and_one_happening_is_told_twice():
    entries = build_timeline(ROOT / "examples/case").entries

    def entry_about(word):
        [entry] = [entry for entry in entries if word in entry.statement.phrase]
        return entry

    valve, salmon = entry_about("valve"), entry_about("pallets")
    assert (valve.label, valve.when.basis) == ("14 May 2024", "context")
    assert (salmon.label, salmon.sources, salmon.conflict) == ("15 May 2024", 2, None)
    assert entry_about("claim").label == "17 May 2024"
    assert [entry for entry in entries if entry.conflict] == [entry_about("serviced")]


def test_the_demo_prints_the_chronology_and_writes_it_in_word(tlink, tmp_path, monkeypatch):
    recipe = subprocess.check_output(["make", "-sn", "-o", "setup", "demo"], cwd=ROOT, text=True)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    (tmp_path / "build").mkdir()
    monkeypatch.chdir(tmp_path)

    printed = tlink(*shlex.split(recipe.splitlines()[-1])[1:])

    assert "Sources disagree" in printed.output
    table = docx.Document("build/chronology.docx").tables[0]
    assert any("replaced the valve" in cell.text for row in table.rows for cell in row.cells)
