"""`tlink annotate` and the DataFrame, with the bundled models."""

import csv
import datetime
import json
from pathlib import Path

import openpyxl
import pytest

from tlink.formats.corpora.timeml import read_timeml
from tlink.timeline.frame import timeline_frame

ARTICLE = Path(__file__).parents[2] / "examples" / "article.txt"


@pytest.fixture
def archive(tmp_path, make_pdf):
    folder = tmp_path / "archive"
    (folder / "reports").mkdir(parents=True)
    (folder / "2024-03-13 dam.txt").write_text("The dam opened yesterday.")
    (folder / "=1+1.txt").write_text("=SUM(A1) The mill closed in 1851.")
    make_pdf(folder / "reports" / "pier.pdf", ["Report"], ["The pier collapsed in 1994."])
    return folder


def test_the_example_reads_as_a_timeline(tlink):
    result = tlink("annotate", ARTICLE, "--min-confidence", 0.5)
    assert result.exit_code == 0
    timeline = result.stdout
    assert "9 October 2023\n  * A flood damaged two of its piers\n    | A flood" in timeline
    assert timeline.index("9 October 2023\n") < timeline.index("12 March 2024\n")
    assert "[planned] The footpath will open" in timeline
    assert "Dated by: dateline 1." in result.stderr


def test_json_lines_in_and_out(tlink):
    lines = '{"id": "a", "text": "🎉 We met yesterday.", "date": "2020-01-02"}\n{"text": ""}\n'
    result = tlink("annotate", "-", "--format", "json", "--date", "2024-03-13", stdin=lines)
    first, empty = map(json.loads, result.stdout.splitlines())
    assert (first["id"], first["date"], first["date_source"]) == ("a", "2020-01-02", "column")
    time = {"id": "t1", "start": 9, "end": 18, "text": "yesterday", "type": "DATE"}
    assert first["times"] == [time | {"value": "2020-01-01", "offset": "-P1D", "anchor": "t0"}]
    assert set(first["links"][0]) == {"event", "time", "relation", "confidence", "level"}
    assert set(first["models"]) >= {"parser", "classifier"}
    assert (empty["date"], empty["events"], empty["links"]) == ("2024-03-13", [], [])


def test_a_bad_file_is_named_and_stops_no_other(tlink, archive):
    (archive / "broken.pdf").write_text("not a PDF")
    result = tlink("annotate", archive, "missing.txt")
    assert result.exit_code == 1
    assert "broken.pdf: this file is damaged" in result.stderr
    assert "missing.txt: No such file" in result.stderr
    assert "1 of 3 documents has no date" in result.stderr
    assert "The pier collapsed" in result.stdout
    assert "pier.pdf, page 2" in result.stdout


def test_a_run_with_no_documents_keeps_the_last_result(tlink, tmp_path):
    out = tmp_path / "links.jsonl"
    tlink("annotate", ARTICLE, "--out", out)
    earlier = out.read_text()
    assert tlink("annotate", tmp_path / "missing.txt", "--out", out).exit_code == 1
    assert out.read_text() == earlier


def test_text_cannot_steer_the_terminal(tlink):
    result = tlink("annotate", "-", stdin="The dam opened in 1994 \x1b]0;title\x07 here.")
    assert "1994" in result.stdout
    assert "\x1b" not in result.stdout


def test_spreadsheets_hold_dates_and_keep_text_as_text(tlink, archive, tmp_path):
    book, table = tmp_path / "t.xlsx", tmp_path / "t.csv"
    assert tlink("annotate", archive, "-o", book, "-o", table, "--min-confidence", 0).stdout == ""
    header, *rows = openpyxl.load_workbook(book)["Entries"].iter_rows()
    mill, pier, _ = ({h.value: cell for h, cell in zip(header, row, strict=True)} for row in rows)
    assert (mill["sentence"].value[:4], mill["sentence"].data_type) == ("=SUM", "s")
    assert mill["start"].value == "1851-01-01"
    assert (pier["end"].value, pier["page"].value) == (datetime.datetime(1994, 12, 31), 2)
    with table.open(encoding="utf-8-sig", newline="") as file:
        assert next(csv.DictReader(file))["sentence"].startswith("'=SUM")


def test_a_second_run_does_only_what_changed(tlink, archive):
    def run(*options):
        result = tlink("annotate", archive, "-o", archive / "t.csv", *options)
        assert result.exit_code == 0
        return result.stderr, (archive / "t.csv").read_text()

    summary, table = run()
    assert "unchanged" not in summary
    summary, again = run()
    assert "Documents: 3, 3 unchanged" in summary
    assert again == table
    (archive / "2024-03-13 dam.txt").write_text("The dam burst yesterday.")
    (archive / "new.txt").write_text("The road opened in 2001.")
    summary, table = run()
    assert "Documents: 4, 2 unchanged" in summary
    assert table == run("--no-cache")[1]
    assert "Documents: 4, 1 unchanged" in run("--date", "2024-01-01")[0]


def test_a_damaged_cache_says_what_to_do(tlink, archive, tmp_path):
    (tmp_path / "cache").write_text("not a database")
    result = tlink("annotate", archive, "--cache", tmp_path / "cache")
    assert result.exit_code == 1
    assert "delete it" in result.stderr


def test_timeml_files_stay_inside_their_folder(tlink, tmp_path):
    lines = "".join(
        json.dumps({"id": name, "text": "It opened in 1994."}) + "\n"
        for name in ("../x", "X", "..")
    )
    tlink("annotate", "-", "--format", "timeml", "--out", tmp_path / "out", stdin=lines)
    files = sorted(tmp_path.rglob("*.tml"))
    assert [f.relative_to(tmp_path / "out").stem for f in files] == ["X-2", "document", "x"]
    assert read_timeml(files[0]).times[0].value == "1994"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--date", "01/02/2024"], "ambiguous"),
        (["--format", "xlsx"], "needs a file"),
        (["--out", "timeline.ppt"], "must end in"),
        (["--out", ARTICLE], "would overwrite"),
        ([ARTICLE, "--format", "timeml"], "--out FOLDER"),
    ],
)
def test_bad_options(tlink, options, message):
    result = tlink("annotate", ARTICLE, *options)
    assert result.exit_code != 0
    assert message in result.stderr


def test_the_frame(archive):
    (archive / "old.txt").write_text("The tower fell in 1066.")
    (archive / "photo.jpg").write_bytes(b"")
    with pytest.warns(UserWarning, match="photo.jpg"):
        frame = timeline_frame(archive, date="2024-03-13", min_confidence=0)
    assert list(frame.start.dt.year) == [1066, 1851, 1994, 2024]
    assert frame.what.iloc[-1] == "The dam opened"
    assert list(frame.date_source) == ["--date", "--date", "--date", "file name"]
    assert len(frame.attrs["failures"]) == 1


def test_a_server_gives_the_same_timeline_and_is_remembered(tlink, archive, serve, tmp_path):
    remote = ("--server", serve("classifier").address, "--cache", tmp_path / "cache")
    local = tlink("annotate", archive, "--format", "csv").stdout
    assert tlink("annotate", archive, "--format", "csv", *remote).stdout == local
    assert "3 unchanged" in tlink("annotate", archive, *remote).stderr
