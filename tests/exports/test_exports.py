"""Each export of entries that are written by hand, opened with a library of its format."""

import csv
import datetime
import json
import re
from io import BytesIO, StringIO

import docx
import icalendar
import lxml.html
import openpyxl
import pypdfium2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tlink import api
from tlink.archive.source import Source
from tlink.document.model import Document, Span, Statement, Status, When
from tlink.formats.outputs import holds_own_output
from tlink.protocols.chronology import Conflict, ConflictKind, EntryReview, Side
from tlink.runtime.errors import InputError, LimitError
from tlink.views.exports import EXPORTS, export, omissions, pdf
from tlink.views.exports.handout import one_line, short_names
from tlink.views.merged import Timeline

HEADER = ["No.", "Date", "Fact", "Source", "Status"]
MARKUP = '=1+1 <b>&amp; *a* _b_ [c](d) | `e` \\ #panic("f") $g$; h, www.i.org'
DAY = "2024-03-05"
UTC = datetime.UTC


def day(iso=DAY, **fields):
    return When(iso, iso, iso, **fields)


def timeline_of(*told, file="/home/ann/client/brief.pdf"):
    """Each of `told` is a phrase, its `When`, and optionally other fields of its statement."""
    document = Document(file, "")
    for phrase, when, *fields in told:
        span = Span(len(document.text), len(document.text) + len(phrase))
        document.text += f"{phrase}\n"
        document.statements.append(Statement(phrase, span, span, when=when, **dict(*fields)))
    timeline = Timeline()
    timeline.add(Source(document, file, pages=[0, 1]))
    return timeline


def word_rows(content):
    tables = docx.Document(BytesIO(content)).tables
    return [[cell.text for cell in row.cells] for table in tables for row in table.rows]


def markdown_rows(content):
    page = lxml.html.fromstring(MarkdownIt().enable("table").render(content.decode()))
    assert {each.tag for each in page.xpath("//td//*")} <= {"br"}
    return [["\n".join(cell.itertext()) for cell in row] for row in page.iter("tr")]


def sheet_rows(content):
    sheet = openpyxl.load_workbook(BytesIO(content)).worksheets[0]
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    return [[str(value or "") for value in row] for row in sheet.values]


def pdf_pages(content):
    with pypdfium2.PdfDocument(content) as document:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in document]


def calendar_events(*told):
    plans = timeline_of(*((phrase, when, {"status": Status.PLANNED}) for phrase, when in told))
    return icalendar.Calendar.from_ical(export("ics", plans)).walk("VEVENT")


TABLES = {"docx": word_rows, "markdown": markdown_rows, "xlsx": sheet_rows}


@pytest.fixture
def timeline():
    timeline = timeline_of(
        ("Acme paid Søren", day(), {"status": Status.ALLEGED, "according_to": "Bo Li"}),
        ("Иван must answer", When("up to 1 May", None, "2024-05-01"), {"status": Status.PLANNED}),
        ("It rains on Mondays", None),
        ("The mill burned", day("1994-01-02"), {"confidence": 0.1}),
    )
    paid = timeline.entries[0]
    paid.who = ["Acme Ltd", "Søren Holm"]
    sides = [Side(label, [paid.mentions[0].id]) for label in ("5 March", "6 March")]
    paid.conflict = Conflict(ConflictKind.DATE, sides)
    return timeline


@pytest.mark.parametrize("format", ["docx", "markdown"])
def test_a_table_gives_the_date_the_fact_the_source_and_the_status(timeline, format):
    rows = TABLES[format](export(format, timeline))
    fact = [
        "Acme paid Søren",
        "Who: Acme Ltd; Søren Holm",
        "According to Bo Li",
        "Sources disagree: 5 March (brief.pdf, page 1) / 6 March (brief.pdf, page 1)",
    ]
    assert rows[:3] == [
        HEADER,
        ["1", DAY, "\n".join(fact), "brief.pdf, page 1", "Alleged; disputed"],
        ["2", "up to 1 May", "Иван must answer", "brief.pdf, page 2", "Planned or due"],
    ]
    assert [row[0] for row in rows[3:]] == ["No.", "3", "No.", "4"]
    assert "doubtful" in rows[-1][-1]


def test_word_repeats_the_header_and_numbers_the_pages(timeline):
    document = docx.Document(BytesIO(export("docx", timeline, title="Acme v Holm")))
    assert document.paragraphs[0].text == "Acme v Holm"
    header, first, _ = document.tables[0].rows
    assert header._tr.xpath("w:trPr/w:tblHeader")
    assert not first._tr.xpath("w:trPr/w:tblHeader")
    assert document.sections[0].footer._element.xpath(".//@w:instr") == ["PAGE", "NUMPAGES"]


def test_the_workbook_starts_with_the_plain_chronology(timeline):
    content = export("xlsx", timeline)
    header, first, *_ = sheet_rows(content)
    assert header == [*HEADER, "Who", "According to", "Sources disagree", "Quotation"]
    assert first[5:7] == ["Acme Ltd; Søren Holm", "Bo Li"]
    assert openpyxl.load_workbook(BytesIO(content))["Entries"].max_row == 5
    assert sheet_rows(export("xlsx", timeline, timeline.entries[1:]))[0] == [*HEADER, "Quotation"]


def test_a_reviewer_s_notes_are_in_the_workbook_and_not_in_what_is_filed(timeline):
    timeline.entries[0].review = EntryReview(starred=True, notes=["Our weak point"])
    header, first, *_ = sheet_rows(export("xlsx", timeline))
    assert (header[-2:], first[-2:]) == (["Starred", "Notes"], ["yes", "Our weak point"])
    assert "weak" not in str(
        [word_rows(export("docx", timeline)), pdf_pages(export("pdf", timeline))]
    )


def test_the_pdf_has_every_row_under_a_header_on_each_page():
    told = [(f"Lot {number}x was sold", day(f"{1700 + number}-01-01")) for number in range(300)]
    pages = pdf_pages(export("pdf", timeline_of(*told, ("The " * 2000 + "end", day()))))
    assert re.findall(r"Lot (\d+)x", " ".join(pages)) == list(map(str, range(300)))
    assert " ".join(pages).count("The") == 2000
    assert all(" ".join(HEADER) in page for page in pages)
    assert f"Page {len(pages)} of {len(pages)}" in pages[-1]


def test_the_pdf_keeps_names_or_says_why_it_cannot(timeline, monkeypatch):
    (page,) = pdf_pages(export("pdf", timeline))
    assert all(words in page for words in ("Иван must", "Søren Holm", "According to Bo Li"))
    # No usual font has a Khitan letter, or a character that is not assigned.
    with pytest.raises(InputError, match="has these letters: \U00018b00"):
        export("pdf", timeline_of(("\U00018b00 left", day())))
    (page,) = pdf_pages(export("pdf", timeline_of(("\uf0b7 Yes \U0001faef \U00050000", day()))))
    assert "[U+F0B7] Yes" in page
    assert "[U+50000]" in page
    monkeypatch.setattr(pdf, "MAX_ROWS", 3)
    with pytest.raises(LimitError, match="at most 3 entries"):
        export("pdf", timeline)


@pytest.mark.parametrize(
    ("when", "start", "end", "summary"),
    [
        (day(), datetime.date(2024, 3, 5), datetime.date(2024, 3, 6), "Pay"),
        (
            When("by then", None, DAY),
            datetime.date(2024, 3, 5),
            datetime.date(2024, 3, 6),
            "Pay (by then)",
        ),
        (
            When("2025", "2025-01-01", "2025-12-31"),
            datetime.date(2025, 1, 1),
            datetime.date(2025, 1, 2),
            "Pay (2025)",
        ),
        (
            When("3 days", DAY, "2024-03-07"),
            datetime.date(2024, 3, 5),
            datetime.date(2024, 3, 8),
            "Pay",
        ),
        (
            day(start_time="09:30", end_time="09:30"),
            datetime.datetime(2024, 3, 5, 9, 30),
            None,
            "Pay",
        ),
        (
            day(start_time="17:00", end_time="24:00", zone="EST"),
            datetime.datetime(2024, 3, 5, 22, tzinfo=UTC),
            datetime.datetime(2024, 3, 6, 5, tzinfo=UTC),
            "Pay",
        ),
        (
            When("by 5 IST", None, DAY, None, "17:00", "IST"),
            datetime.datetime(2024, 3, 5, 17),
            None,
            "Pay (by 5 IST)",
        ),
    ],
)
def test_a_plan_takes_its_place_in_the_calendar(when, start, end, summary):
    (event,) = calendar_events(("Pay", when))
    assert (event.DTSTART, event.DTEND, event["summary"]) == (start, end, summary)


def test_the_calendar_has_only_plans_and_counts_those_that_it_cannot_place(timeline):
    (event,) = icalendar.Calendar.from_ical(export("ics", timeline)).walk("VEVENT")
    assert event["uid"] == f"{timeline.entries[1].id}@tlink"
    assert event["categories"].cats == ["Deadline"]
    assert "Source: brief.pdf, page 2" in event["description"]
    assert omissions("ics", timeline.entries) == []

    plan = {"status": Status.PLANNED}
    unplaced = timeline_of(("Pay", None, plan), ("Sail", day("-0043-03-15"), plan))
    assert omissions("ics", unplaced.entries)[0].endswith(": 2")
    with pytest.raises(InputError, match="no entry is a dated plan"):
        export("ics", unplaced)
    doubtful = timeline_of(("Pay", day(), plan | {"confidence": 0.1}))
    assert b"STATUS:TENTATIVE" in export("ics", doubtful)


def test_timelinejs_has_a_slide_for_each_dated_entry(timeline):
    paid, answer = json.loads(export("timelinejs", timeline))["events"]
    assert paid["start_date"] == {"year": 2024, "month": 3, "day": 5}
    assert paid["text"]["headline"] == "[alleged] Acme paid Søren"
    assert "<p>According to Bo Li</p>" in paid["text"]["text"]
    assert (answer["start_date"]["month"], answer["display_date"]) == (5, "up to 1 May")
    assert "end_date" not in paid | answer
    assert omissions("timelinejs", timeline.entries)[0].endswith(": 2")

    war = timeline_of(("War", When("44 BC on", "-0043-03-15", "0014-08-19", "09:05")))
    (slide,) = json.loads(export("timelinejs", war))["events"]
    assert slide["start_date"] == {"year": -44, "month": 3, "day": 15, "hour": 9, "minute": 5}
    assert slide["end_date"] == {"year": 14, "month": 8, "day": 19}


def test_a_part_of_the_entries_says_that_it_is_one(timeline):
    timeline.left_out = ["/home/ann/scan.pdf: damaged"]
    chosen, note = timeline.entries[1:2], "1. Only plans"
    expected = [
        "1 of 4 entries, from 1 document.",
        note,
        "Files or parts of files that could not be read: 1.",
    ]
    word = docx.Document(BytesIO(export("docx", timeline, chosen, note=note)))
    assert [each.text for each in word.paragraphs[1:]] == [
        *expected,
        "Not read",
        "scan.pdf: damaged",
    ]
    html = (
        MarkdownIt()
        .enable("table")
        .render(export("markdown", timeline, chosen, note=note).decode())
    )
    assert re.findall("<p>(.*)</p>", html) == expected
    (page,) = pdf_pages(export("pdf", timeline, chosen, note=note))
    assert " ".join(expected) in page
    assert "Acme" not in page
    table = csv.DictReader(StringIO(export("csv", timeline, chosen).decode("utf-8-sig")))
    assert [row["what"] for row in table] == ["Иван must answer"]


@pytest.mark.parametrize("format", ["docx", "pdf", "xlsx", "csv", "markdown"])
def test_a_table_of_no_entries_is_still_a_file(timeline, format):
    assert holds_own_output(BytesIO(export(format, timeline, [])))


def assert_stays_text(text, formats):
    timeline = timeline_of((text, day(), {"status": Status.PLANNED}))
    for format in formats:
        assert TABLES[format](export(format, timeline, title=text))[1][2] == one_line(text)
    (event,) = icalendar.Calendar.from_ical(export("ics", timeline)).walk("VEVENT")
    assert event["summary"] == one_line(text)
    (slide,) = json.loads(export("timelinejs", timeline))["events"]
    headline = lxml.html.fromstring(f"<p>{slide['text']['headline']}</p>")
    assert headline.text == f"[planned] {one_line(text)}"
    return timeline


def test_markup_stays_text():
    timeline = assert_stays_text(f"{MARKUP}\x00\r\nEND:VEVENT", TABLES)
    assert MARKUP in pdf_pages(export("pdf", timeline))[0]


@settings(max_examples=40)
@given(st.text("\\`*_[]()<>|&~$#!:;,=-+.\"'\n\x1b nN1é王"))
def test_any_text_stays_text(text):
    assert_stays_text(f"{text}a", ["markdown"])


def test_sources_have_only_the_folders_that_tell_them_apart():
    files = ["/a/mail/1.eml", "/a/sent/1.eml", "/a/mail/2.eml", "1.eml"]
    assert short_names(files) == dict(
        zip(files, ["mail/1.eml", "sent/1.eml", "2.eml", "1.eml"], strict=True)
    )


def test_the_command_writes_every_format_and_reads_none_back(tlink, tmp_path):
    text = "Date: 13 March 2024\n\nThe dam opened in 1994. The road will open on 5 May 2024."
    (tmp_path / "memo.txt").write_text(text)
    outs = [tmp_path / f"case.v2{each.suffix}" for each in EXPORTS.values()]
    for _ in ("first", "again"):
        result = tlink("annotate", tmp_path, *(f"--out={out}" for out in outs))
        assert result.exit_code == 0, result.stderr
    assert word_rows(outs[0].read_bytes())[1][1:4] == ["1994", "The dam opened", "memo.txt"]
    assert json.loads(outs[-1].read_bytes())["events"]
    with pytest.warns(api.TlinkWarning, match="tlink wrote it"):
        assert len(api.build_timeline(tmp_path).documents) == 1
    printed = tlink("annotate", tmp_path / "memo.txt", "--format", "markdown").stdout
    assert printed == (tmp_path / "case.v2.md").read_text()


def test_a_file_that_somebody_has_worked_on_is_not_replaced(tlink, timeline, tmp_path):
    edited = docx.Document(BytesIO(export("docx", timeline)))
    edited.core_properties.last_modified_by = "Ann"  # as Word does
    edited.save(tmp_path / "t.docx")
    (tmp_path / "t.pdf").write_bytes(export("pdf", timeline) + b"\nnotes\nstartxref\n9\n%%EOF")
    for name in ("t.docx", "t.pdf"):
        result = tlink("annotate", "-", "--out", tmp_path / name, stdin="It opened in 1994.")
        assert "tlink did not write it" in result.stderr


def test_a_format_that_cannot_be_written_stops_no_other(tlink, tmp_path):
    outs = ("--out", tmp_path / "t.ics", "--out", tmp_path / "t.md")
    result = tlink("annotate", "-", *outs, stdin="The dam opened in 1994.")
    assert result.exit_code == 1
    assert "t.ics was not written" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["t.md"]
