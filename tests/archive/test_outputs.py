"""A run destroys nothing, leaves nothing behind, and names what it did not read."""

import ast
import csv
import errno
import json
import os
import pty
import stat
import sys
from contextlib import suppress
from email.message import EmailMessage
from pathlib import Path

import openpyxl
import pytest

import tlink as package
from tests.archive.test_mail import SAMPLES
from tlink import api
from tlink.cli.main import cli
from tlink.formats.tables.writing import write_table
from tlink.runtime.files import write_file, write_files, writing

NAMES = ["t.txt", "t.html", "t.csv", "t.xlsx", "t.jsonl"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "dam.txt").write_text("The dam opened on 5 May 1994.")
    return tmp_path / "docs"


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("command", ["annotate", "batch"])
def test_a_users_own_table_is_not_replaced(tlink, folder, command):
    (table := folder / "events.csv").write_text("text\nThe mill closed in 1851.\n")
    result = tlink(command, folder, "--out", table)
    assert result.exit_code == 1
    assert "tlink did not write it" in result.stderr
    assert table.read_text() == "text\nThe mill closed in 1851.\n"


@pytest.mark.parametrize(("flag", "name"), [("--out", "a.xlsx"), ("--report", "a.html")])
def test_nor_by_labels_or_a_report(tlink, tmp_path, flag, name):
    command = ("crowd", "score", SAMPLES / "votes-worker-nfd.csv", flag, tmp_path / name)
    assert [tlink(*command).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / name).write_text("Mine")
    assert "tlink did not write it" in tlink(*command).stderr
    assert (tmp_path / name).read_text() == "Mine"


def test_nor_is_a_corpus_in_the_folder_for_timeml(tlink, folder, tmp_path):
    (tmp_path / "dam.tml").write_text("<TimeML>Months of work</TimeML>")
    assert tlink("annotate", folder, "--format", "timeml", "--out", tmp_path).exit_code == 1
    assert "Months of work" in (tmp_path / "dam.tml").read_text()


@pytest.mark.parametrize("name", [*NAMES, "t.tml", "t.docx", "t.pdf", "t.md", "t.ics"])
def test_an_earlier_output_is_replaced_but_never_read(tlink, folder, name):
    (folder / "dam.txt").write_text("Date: 13 March 2024\n\nAcme must pay by 5 May 2030.")
    before = tlink("annotate", folder).stdout
    for _ in range(2):
        assert tlink("annotate", folder, "--out", folder / name).exit_code == 0
    after = tlink("annotate", folder)
    assert after.stdout == before
    assert f"{name}: not read, since tlink wrote it" in after.stderr


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
@pytest.mark.parametrize("fault", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space")])
def test_a_write_that_is_cut_short_leaves_the_old_file(tmp_path, name, fault):
    def cells():
        yield ["new"]
        raise fault

    (tmp_path / name).write_text("old")
    with pytest.raises(type(fault)):
        write_table(tmp_path / name, ["a"], cells())
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "old"}


def test_of_two_writers_one_wins_whole(tmp_path):
    with writing(tmp_path / "a") as slow:
        slow.write(b"one, ")
        write_file(tmp_path / "a", b"another and longer")
        slow.write(b"two")
    assert (tmp_path / "a").read_bytes() == b"one, two"


def test_files_that_belong_together_are_replaced_together(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "b").mkdir()
    with pytest.raises(IsADirectoryError):
        write_files({tmp_path / "a": b"new", tmp_path / "b": b"new"})
    assert (tmp_path / "a").read_text() == "old"


def test_only_one_module_writes_files():
    writers = {
        path.name
        for root in package.__path__
        for path in Path(root).rglob("*.py")
        if "write_" in (source := path.read_text("utf-8")) or "open(" in source
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and _writes(node)
    }
    # The others open a lock, and a member of a zip in memory.
    assert writers == {"files.py", "private_redis.py", "archive.py"}


def _writes(call):
    name = getattr(call.func, "attr", None) or getattr(call.func, "id", None)
    modes = {each.value for each in call.args if isinstance(each, ast.Constant)}
    return name in ("write_text", "write_bytes") or (
        name == "open" and modes & {"w", "wb", "a", "ab", "x", "xb"}
    )


def test_only_the_result_is_public(tlink, folder, tmp_path, cache_folder):
    tlink("annotate", folder, "--out", tmp_path / "public" / "t.csv")
    assert [path.name for path in (tmp_path / "public").iterdir()] == ["t.csv"]
    (cache,) = cache_folder.iterdir()
    assert [stat.S_IMODE(each.stat().st_mode) for each in (cache_folder, cache)] == [0o700, 0o600]


@pytest.mark.parametrize(
    ("sentence", "one", "other"),
    [
        ("The nurse gave {} mg on 5 May 2020.", "2.5", "25"),
        ("Acme paid ${} million on 5 May 2020.", "1.5", "15"),
        ("On 5 May 2020 the nurse gave the patient his usual dose, which was {} mg.", "2.5", "25"),
        ("On 5 May 2020 the bank paid the agreed sum to the supplier (invoice {}).", "41", "42"),
        ("On 5 May 2020 the police arrested a man at the station, {}.", "Tom Vale", "Bob Lane"),
    ],
)
def test_sentences_that_differ_in_one_particular_are_two_entries(sentence, one, other):
    documents = [api.text(sentence.format(word), id=word) for word in (one, other)]
    entries = api.build_timeline(documents).entries
    assert [len(entry.mentions) for entry in entries] == [1, 1]


def test_characters_that_xml_forbids_reach_a_workbook(tlink, tmp_path):
    text = "The dam \uffff opened \ufffe in 1994."
    assert tlink("annotate", "-", "--out", tmp_path / "t.xlsx", stdin=text).exit_code == 0
    header, row = openpyxl.load_workbook(tmp_path / "t.xlsx")["Entries"].values
    assert row[header.index("sentence")].split() == ["The", "dam", "opened", "in", "1994."]


def test_a_fatal_error_shows_escape_codes_as_text(tlink, folder, tmp_path):
    (tmp_path / "m.csv").write_text("a\x1b]0;title\x07,b\n1,2\n")
    result = tlink("annotate", folder, "--manifest", tmp_path / "m.csv")
    assert result.exit_code == 1
    assert "title" in result.stderr
    assert "\x1b" not in result.stderr


def on_a_terminal(monkeypatch, *arguments):
    screen, device = pty.openpty()
    with os.fdopen(device, "w") as terminal, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", terminal)
        patch.setattr(sys, "stderr", terminal)
        cli.main(list(map(str, arguments)), standalone_mode=False)
    shown = b""
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):  # at its end
        while block := file.read(4096):
            shown += block
    return shown.decode()


def test_csv_on_a_terminal_shows_escape_codes_as_text(folder, monkeypatch):
    (folder / "dam.txt").write_text("The dam opened in 1994 \x1b]0;title\x07 here.")
    shown = on_a_terminal(monkeypatch, "annotate", folder, "--format", "csv")
    assert "title" in shown
    assert "\x1b]" not in shown


def test_ambiguous_dates_are_all_listed_and_take_no_default(tlink, tmp_path, monkeypatch):
    for day in range(2, 9):
        (tmp_path / f"01-0{day}-2024.txt").write_text("")
    result = tlink("annotate", tmp_path, "--date", "2024-03-13", "--format", "json")
    assert [json.loads(line)["date"] for line in result.stdout.splitlines()] == [None] * 7
    assert result.stderr.count("or give --date-order") == 7
    assert "and 2 more like these; add 2>" in on_a_terminal(monkeypatch, "annotate", tmp_path)


def test_what_is_not_read_is_named_everywhere(tlink, folder, tmp_path):
    message = EmailMessage()
    message["From"] = "ann@example.com"
    message.set_content("See the map.")
    message.add_attachment(b"GIF", "image", "gif", filename="map.gif", disposition="inline")
    message.add_attachment(b"?", "application", "msword", filename="plan.doc")
    (folder / "a.eml").write_bytes(message.as_bytes())
    names = [*NAMES, "t.docx", "t.pdf", "t.md"]
    result = tlink("annotate", folder, *(f"-o{tmp_path / name}" for name in names))
    filed = [api.build_timeline(tmp_path / name).documents[0].text for name in names[-3:]]
    assert not any(str(folder) in text for text in filed)
    lists = [
        *filed,
        result.stderr,
        (tmp_path / "t.txt").read_text().partition("Not read: 2")[2],
        (tmp_path / "t.html").read_text(),
        rows(tmp_path / "t.csv")[0]["not_read"],
        str(list(openpyxl.load_workbook(tmp_path / "t.xlsx")["Not read"].values)),
        str(api.build_timeline(folder, reporter=Quiet()).left_out),
    ]
    assert all("map.gif" in each and "plan.doc" in each for each in lists)
    mail = json.loads((tmp_path / "t.jsonl").read_text().splitlines()[0])
    assert "map.gif" in mail["unread"][0]


def test_the_list_speaks_of_flags_and_undated_documents_are_named(tlink, folder):
    (folder / "costs.csv").write_text("item,price\nOak,4\n")
    (folder / "memo 2024-03-13.txt").write_text("It shut yesterday.")
    result = tlink("annotate", folder)
    assert "name the one to read with --text-column" in result.stdout
    assert f"stay undated: {folder / 'dam.txt'}. " in result.stderr


@pytest.mark.parametrize(
    "table",
    [
        "date,notes,text\n2023-06-20,checked,We bought oak.\n",
        "```csv\ndate,text\n2023-06-20,We bought oak.\n```\n",
        "~~~\ntext,date\nWe bought oak.,2023-06-20\n~~~",
    ],
)
def test_a_table_as_it_is_typed_or_pasted(tmp_path, table):
    (tmp_path / "a.csv").write_text(table)
    (document,) = api.build_timeline(tmp_path / "a.csv").documents
    assert (document.text, str(document.date)) == ("We bought oak.", "2023-06-20")


def test_the_summary_counts_what_the_options_leave_out(tlink, folder):
    assert "1 more that do not fit the options" in tlink("annotate", folder, "--conflicts").stderr


def test_each_note_in_a_log_is_an_entry_on_its_rows_day(tmp_path):
    log = "Date,Who,Notes\n18/04/2023,Ann,Left a voicemail\n02/06/2023,Bo,Meeting with insurer\n"
    (tmp_path / "calls.csv").write_text(log)
    timeline = api.build_timeline(tmp_path / "calls.csv")
    assert [(entry.label, entry.statement.phrase) for entry in timeline.entries] == [
        ("18 April 2023", "Left a voicemail"),
        ("2 June 2023", "Meeting with insurer"),
    ]
    assert "| calls.csv, row 3 |" in timeline.export("markdown").decode()


def test_a_files_name_is_not_annotated_in_silence():
    with pytest.warns(api.TlinkWarning, match="use build_timeline"):
        api.annotate("case/report.pdf")


class Quiet(api.Reporter):
    def warn(self, *messages):
        pass


def test_a_fault_of_any_kind_in_one_file_stops_no_other(tlink, folder, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.rtf.read_rtf", lambda *_: 1 / 0)
    (folder / "a.rtf").write_text("{\\rtf1 It shut.}")
    result = tlink("annotate", folder)
    assert result.exit_code == 1
    assert "a.rtf: this could not be read" in result.stderr
    assert "The dam opened" in result.stdout
