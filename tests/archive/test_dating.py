import datetime
import os

import pytest

from tlink.archive.dating import date_in_name
from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions
from tlink.formats.dates import parse_date
from tlink.parser.dateline import dateline

DAY = datetime.date(2024, 3, 13)


@pytest.mark.parametrize(
    "head",
    [
        "ROME, March 13, 2024 (AP) - It rained.",
        "Rain in Rome\n\nNEW YORK, N.Y., Mar. 13, 2024 /Newswire/ -- It rained.",
        "Rome (March 13, 2024) — It rained.",
        "ROME (AP) — March 13, 2024 — It rained.",
        "LONDON, 13 March 2024 – It rained.",
        "March 13, 2024 - It rained.",
        "Rain in Rome\nWednesday, 13th March 2024\n\nIt rained.",
        "Rome, 13 March 2024\n\nDear colleagues,",
        "By our staff | March 13, 2024 | 3 min read",
        "By Staff Writer, March 13, 2024",
        "# Minutes\n\n**Date:** 2024-03-13",
        "Riot at the stadium\n\nPublished time: March 13, 2024 02:03",
        "DATE: 13/03/2024",
        "Published 9:30 AM EDT, Wed March 13, 2024",
        "Updated: March 15, 2024\nPublished: March 13, 2024 at 4:31 p.m. ET",
        "From: Sales\r\nSent: Wednesday, March 13, 2024 9:02 AM\r\nSubject: Rain",
        "Date: Wed, 13 Mar 2024 23:30:00 -0800",
        "FOR IMMEDIATE RELEASE: March 13, 2024",
        "ZU\u0308RICH, March 13, 2024 - It rained.",
        '---\ntitle: Rain\ndate: "2024-03-13"\n---',
    ],
)
def test_datelines(head):
    assert parse_date(dateline(head)) == DAY


@pytest.mark.parametrize(
    "head",
    [
        "",
        "On 13 March 2024 the dam opened.",
        "On Wednesday, March 13, 2024 - a wet day - the dam opened.",
        "Vote set for March 13, 2024",
        "Deadline: March 13, 2024",
        "The dam opened on\n13 March 2024.\nIt was wet.",
        "March 13, 2024 was a wet day.",
        "ROME, March 13 (AP) - It rained.",
        "1 May 1920 - The dam opened.\n3 June 1931 - It burst.",
        "Edith Marlowe (12 May 1884 – 3 January 1961) was an engineer.",
        "Edith Marlowe (May 12, 1884 – c. 1961) was an engineer.",
        "1 March 2024 - 13 March 2024",
    ],
)
def test_dates_that_are_not_the_documents(head):
    assert dateline(head) is None


@pytest.mark.parametrize(
    "name",
    ["2024-03-13.txt", "a/wire_20240313.0261", "x 2024_03_13 v2.pdf", "13 March 2024.docx",
     "note-mar-13-2024.txt", "13.03.2024 memo.txt", "20240313093000.txt", "news/2024/03/13/a.txt"],
)  # fmt: skip
def test_dates_in_names(name):
    assert parse_date(date_in_name(name)) == DAY


@pytest.mark.parametrize(
    "name",
    ["order-4071128.txt", "120240313.txt", "2024-03.txt", "2024-03-01 to 2024-03-13.txt",
     "export-2024-03-13/a.txt"],
)  # fmt: skip
def test_names_without_one_date(name):
    assert date_in_name(name) is None


def test_the_order_of_sources(tmp_path, make_pdf):
    dated = "ROME, March 2, 2024 (AP) - It rained."
    (tmp_path / "manifest.csv").write_text(
        "File;Date\n1_2024-03-03.TXT;1 March 2024\ngone;2020-01-01"
    )
    (tmp_path / "1_2024-03-03.txt").write_text(dated)
    (tmp_path / "2_2024-03-03.txt").write_text(dated)
    make_pdf(tmp_path / "3_2024-03-03.pdf", ["It rained."])
    make_pdf(tmp_path / "4.pdf", ["It rained."])
    (tmp_path / "5.txt").write_text("It rained.")
    archive = Archive([tmp_path], ReadingOptions(date=DAY))
    assert [(str(source.document.date), source.date_source) for source in archive] == [
        ("2024-03-01", "manifest"),
        ("2024-03-02", "dateline"),
        ("2024-03-03", "file name"),
        ("2024-03-13", "--date"),
        ("2024-03-13", "--date"),
    ]
    assert "such as gone" in archive.warnings()[0]


@pytest.mark.parametrize(
    ("text", "date"),
    [("It rained in 2019, and will in 2022.", "2021-05-06"), ("It rained on 9 May 2023.", "None")],
)
def test_a_creation_date_yields_to_the_text(tmp_path, make_pdf, text, date):
    (source,) = Archive([make_pdf(tmp_path / "a.pdf", [text])])
    assert str(source.document.date) == date
    assert bool(source.date_warnings) == (date == "None")


def test_the_modification_time_is_not_a_date(tmp_path):
    (tmp_path / "a.txt").write_text("It rained yesterday.")
    os.utime(tmp_path / "a.txt", (1e9, 1e9))
    (source,) = Archive([tmp_path])
    assert (source.document.date, source.date_source) == (None, None)


def test_an_ambiguous_date_is_not_guessed(tmp_path):
    (tmp_path / "01-02-2024.txt").write_text("It rained.")
    (source,) = Archive([tmp_path])
    assert source.document.date is None
    assert "`date_order`" in source.date_warnings[0]
    (source,) = Archive([tmp_path], ReadingOptions(date_order="day-first"))
    assert source.document.date == datetime.date(2024, 2, 1)
