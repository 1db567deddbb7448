"""Folders and zips, and the manifests that date their files."""

import io
import zipfile

import pytest

from tests.archive.test_files import mail, read
from tlink.archive import zipped
from tlink.archive.inputs import Archive
from tlink.document import Failure

FILES = {
    "manifest.csv": "file,date\nreport.txt,2020-01-02\n",
    "2023/report.txt": "ROME, March 13, 2023 (AP) - It rained.",
    "report.txt": "It shut.",
}


def zip_of(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in files.items():
            archive.writestr(name, member)
    return content.getvalue()


def folder_of(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


@pytest.mark.parametrize("is_zip", [False, True])
def test_a_manifests_row_dates_one_file(tmp_path, is_zip):
    found = read(tmp_path / "a.zip", zip_of(FILES)) if is_zip else read(folder_of(tmp_path, FILES))
    assert [str(document.date) for document in found] == ["2023-03-13", "2020-01-02"]


def test_a_row_that_could_mean_two_files_dates_neither(tmp_path):
    files = {"manifest.csv": FILES["manifest.csv"], "a/report.txt": "A.", "b/report.txt": "B."}
    archive = Archive([folder_of(tmp_path, files)])
    assert [source.document.date for source in archive] == [None, None]
    assert "several files are named report.txt" in archive.warnings()[0]


def test_a_saved_pages_folder_is_named(tmp_path):
    files = {"X.html": "<p>It shut.</p>", "X_files/a.txt": "A.", "Y_files/b.txt": "B."}
    archive = Archive([folder_of(tmp_path, files)])
    assert [source.document.text for source in archive] == ["It shut.", "B."]
    (line,) = archive.remarks.unread
    assert "X_files: the folder was not read" in line


def test_a_zip_inside_a_mail_inside_a_zip(tmp_path):
    message = mail("See the notes.")
    inner = zip_of({"café 2020-01-02.rtf": "{\\rtf1 It shut.}", "b.doc": "?"})
    message.add_attachment(inner, "application", "zip", filename="in.zip")
    files = {"a.eml": message.as_bytes(), "__MACOSX/._a.eml": "?", "../../up.txt": "Up."}
    _, refused, notes, up = read(tmp_path / "out.zip", zip_of(files))
    assert notes.id == f"{tmp_path}/out.zip/a.eml/in.zip/café 2020-01-02.rtf"
    assert (notes.text, str(notes.date)) == ("It shut.", "2020-01-02")
    assert "in.zip/b.doc: not a supported" in refused.reason
    assert up.id == f"{tmp_path}/out.zip/up.txt"


def test_a_damaged_member_fails_alone(tmp_path):
    content = bytearray(zip_of({"a.txt": "It shut. " * 50, "b.txt": "It opened."}))
    content[40] ^= 0xFF
    damaged, whole = read(tmp_path / "a.zip", bytes(content))
    assert "a.zip/a.txt" in damaged.reason
    assert whole.text == "It opened."


def test_zips_have_limits(tmp_path, monkeypatch):
    nested = zip_of({"a.txt": "It shut."})
    for _ in range(6):
        nested = zip_of({"a.zip": nested})
    assert "deeper than the limit" in read(tmp_path / "a.zip", nested)[0].reason
    monkeypatch.setattr(zipped, "MAX_UNPACKED_BYTES", 1500)
    halves = zip_of({name: zip_of({"a.txt": "a" * 1000}) for name in ("1.zip", "2.zip")})
    results = read(tmp_path / "b.zip", halves)
    assert [isinstance(each, Failure) for each in results] == [False, True]
    assert "unpacks past the limit" in results[1].reason
