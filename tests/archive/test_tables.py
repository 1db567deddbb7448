"""Tables and records as they arrive: with a bad row, several sheets, or ids typed by hand."""

import openpyxl
import pytest

from tests.archive.test_files import read
from tests.archive.test_mail import SAMPLES
from tlink import api
from tlink.archive.inputs import Archive


def test_a_ragged_row_is_reported_and_the_rest_are_read():
    first, ragged, *rest = read(SAMPLES / "rows-one-ragged.csv")
    assert "rows-one-ragged.csv, row 3" in ragged.reason
    assert [document.id for document in (first, *rest)] == ["1", "3", "4"]


def test_an_open_quotation_mark_does_not_swallow_the_rows_below(tmp_path):
    fault, *rest = read(tmp_path / "a.csv", 'id,text\n1,"It shut.\n2,Two.\n3,Three.\n')
    assert "row 2: a quotation mark" in fault.reason
    assert [document.text for document in rest] == ["Two.", "Three."]


def test_sheets_with_other_headers_are_all_read():
    book = openpyxl.load_workbook(SAMPLES / "sheets-other-headers.xlsx")
    documents = read(SAMPLES / "sheets-other-headers.xlsx")
    assert len(book.worksheets) == 2
    assert len({document.id for document in documents}) == sum(s.max_row - 1 for s in book)
    assert all(document.date and document.text for document in documents)


def test_a_sheet_that_is_not_read_is_named(tmp_path):
    book = openpyxl.Workbook()
    for title, column in (("Notes", "text"), ("Costs", "sum"), ("Old", "text")):
        sheet = book.create_sheet(title)
        sheet.append(["id", column])
        sheet.append([title, "It shut."])
    book["Old"].sheet_state = "hidden"
    book.save(tmp_path / "a.xlsx")
    archive = Archive([tmp_path / "a.xlsx"])
    assert [source.document.id for source in archive] == ["Notes"]
    costs, old = archive.remarks.unread
    assert "the sheet Costs was not read: no column 'text'" in costs
    assert "the sheet Old was not read: it is hidden" in old


def test_a_workbook_that_counts_days_from_1904():
    assert [each.date.year for each in read(SAMPLES / "sheet-1904-dates.xlsx")] == [2024, 2024]


def test_other_records_settle_the_order_of_a_date():
    assert str(read(SAMPLES / "dates-day-first.jsonl")[1].date) == "2024-02-05"


def test_a_text_column_with_nothing_in_it(tlink):
    assert "text column is empty" in tlink("annotate", SAMPLES / "texts-all-empty.csv").stderr


def test_notes_under_a_line_of_labels_are_no_table(tmp_path):
    notes = "Date, time, place, message\n\nOn 5 May, at noon, we met.\nThen, it rained.\n"
    assert [document.text for document in read(tmp_path / "a.txt", notes)] == [notes]


def test_a_stray_byte_turns_no_negation_into_a_fact():
    entries = api.build_timeline(SAMPLES / "text-one-bad-byte.txt").entries
    (statement,) = (each.statement for each in entries if "resign" in each.statement.phrase)
    assert statement.status == "negated"


def test_workers_ids_that_differ_only_in_case_bring_a_warning():
    with pytest.warns(api.TlinkWarning, match="case"):
        assert len(api.score_crowd(SAMPLES / "votes-worker-case.csv").workers) == 4


def test_ids_that_differ_only_in_unicode_form_are_one():
    assert len(api.score_crowd(SAMPLES / "votes-worker-nfd.csv").workers) == 3


def test_a_label_studio_export_without_its_data():
    (unit,) = api.score_crowd(SAMPLES / "label-studio-no-data.json").units
    assert (unit.judgments, unit.label) == (3, "x")
