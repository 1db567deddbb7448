"""Plots, backups, zips and JSON Lines replace only what tlink wrote."""

import io
import json
import zipfile
from pathlib import Path

import pytest

from tlink import api
from tlink.formats.own_files import replace_export
from tlink.reports.figures import new_plot, save_figure
from tlink.runtime.errors import AlreadyExistsError

EXAMPLES = Path(__file__).parents[2] / "examples"
VOTES = EXAMPLES / "crowd" / "judgments.csv"


def check_only_its_own_is_replaced(write, path, mine=b"Mine"):
    write(path)
    write(path)
    assert path.stat().st_size
    path.write_bytes(mine)
    with pytest.raises(AlreadyExistsError, match="tlink did not write it"):
        write(path)
    assert path.read_bytes() == mine


def zip_of(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, "x")
    return content.getvalue()


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_plot(tmp_path, name):
    figure, _ = new_plot("x", "y")
    figure.savefig(mine := io.BytesIO(), format=name[2:])
    check_only_its_own_is_replaced(
        lambda path: save_figure(figure, path), tmp_path / name, mine.getvalue()
    )


def test_a_backup(tmp_path, redis_url, monkeypatch):
    monkeypatch.setenv("TLINK_REDIS_URL", redis_url)
    check_only_its_own_is_replaced(api.back_up, tmp_path / "a.backup")


@pytest.mark.parametrize("mine", [b"Mine", zip_of("letter.docx")])
def test_an_export(tmp_path, mine):
    check_only_its_own_is_replaced(
        lambda path: replace_export(path, zip_of("campaign.json")), tmp_path / "a.zip", mine
    )


def test_a_crowds_corpus(tmp_path):
    mine = json.dumps({"id": "a", "text": "Mine", "date": None, "links": []}).encode()
    check_only_its_own_is_replaced(api.score_crowd(VOTES).save, tmp_path / "a.jsonl", mine)


def test_one_jobs_results_replace_anothers_but_no_users_file(tmp_path, server):
    out, article = tmp_path / "results.jsonl", EXAMPLES / "article.txt"

    def run(path, kind="timeline", given=article, **options):
        api.run_batch(given, out=path, kind=kind, server=server.address, **options)

    run(out, "select", arguments={"budget": 2})
    run(out, "score", VOTES)
    run(out, "annotate")
    check_only_its_own_is_replaced(run, out, b'{"id":"a","text":"Mine"}\n')
