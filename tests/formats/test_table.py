import csv
import re
import zipfile
from io import BytesIO, StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

from tlink.formats.tables.cells import guarded, read_score
from tlink.formats.tables.table import open_table, read_table
from tlink.formats.tables.writing import write_csv, write_table
from tlink.runtime.errors import InputError

CLEAN = 'unit,worker,answer\n007,Zoë,NA\n8,b,"x, y; z"\n'
RECORDS = [
    {"unit": "007", "worker": "Zoë", "answer": "NA"},
    {"unit": "8", "worker": "b", "answer": "x, y; z"},
]


def records(content, expect=()):
    content = content.encode() if isinstance(content, str) else content
    return [record for _, record in read_table(BytesIO(content), "t", expect).records()]


def separated(separator):
    return CLEAN.replace(",", separator).replace(f"x{separator}", "x,")


def zipped(**files):
    buffer = BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(separated(separator) for separator in (";", "\t", "|", ", ")),
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
        *(CLEAN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", "\n,,\n")),
        "Pilot results,,\nExported in May, by us\n\n" + CLEAN,
        "sep=;\n" + separated(";"),
        CLEAN + "unit,worker,answer\n",
        CLEAN + '\ufeff"unit",worker,answer\n',
        zipped(report=CLEAN),
        '{"unit":"007","worker":"Zoë","answer":"NA"}\n\n{"answer":"x, y; z","unit":8,"worker":"b"}',
        '[{"unit":"007","worker":"Zoë","answer":"NA"},{"unit":8,"worker":"b","answer":"x, y; z"}]',
    ],
)
def test_every_way_of_saving_gives_the_same_table(content):
    assert records(content) == records(content, ["Unit", "Answer"]) == RECORDS


def test_a_workbook_is_read_from_the_sheet_with_the_table():
    book = Workbook()
    book.active.append(["Notes", "are here"])
    sheet = book.create_sheet()
    for row in (["Title"], [], list(RECORDS[0]), ["007", "Zoë", "NA"], [8.0, "b", "x, y; z"]):
        sheet.append(row)
    assert records(saved(book), ["unit"]) == RECORDS


def saved(book):
    buffer = BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def test_a_merged_cell_counts_for_each_of_its_rows():
    book = Workbook()
    for row in (["Title"], ["date", "text"], ["2024-03-13", "a"], [None, "b"], [], [None, "c"]):
        book.active.append(row)
    for cells in ("A1:B1", "A3:A5"):
        book.active.merge_cells(cells)
    assert [list(record.values()) for record in records(saved(book))] == [
        ["2024-03-13", "a"],
        ["2024-03-13", "b"],
        ["", "c"],
    ]


def test_a_formula_is_read_as_its_saved_value_and_refused_without_one():
    book = Workbook()
    book.active.append(["=1+1"])
    sheet = book.create_sheet("Log")
    for row in (["text", "date"], ["a", "2024-03-13"], ["b", "=B2"]):
        sheet.append(row)
    with pytest.raises(InputError, match="t, sheet Log, cell B3: the formula has no saved value"):
        records(saved(book))

    with zipfile.ZipFile(BytesIO(saved(book))) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    path = "xl/worksheets/sheet2.xml"
    for value in ("2024-03-13", ""):
        cell = f'<c r="B3" t="str"><f>B2</f><v>{value}</v></c>'
        calculated = parts | {path: re.sub('<c r="B3".*?</c>', cell, parts[path])}
        assert records(zipped(**calculated))[1] == {"text": "b", "date": value}


def test_quotation_marks_in_a_tsv_are_text_unless_they_enclose_cells():
    speech = ['"Go," she said', '"Never closed', 'at 6"']
    lines = "".join(f"{number}\t{text}\n" for number, text in enumerate(speech))
    assert [record["text"] for record in records("id\ttext\n" + lines)] == speech
    assert records('id\ttext\n1\t"a\n""b"""\n') == [{"id": "1", "text": 'a\n"b"'}]


@pytest.mark.parametrize("cell", ["0.6", " 0,6", "60%", "6E-1"])
def test_a_score_as_spreadsheets_save_it(cell):
    assert read_score(cell, "here") == 0.6


@pytest.mark.parametrize("cell", ["", "nan", "60", "-0.1"])
def test_what_is_no_score_is_refused(cell):
    with pytest.raises(InputError, match="here: the score"):
        read_score(cell, "here")


def test_columns_are_found_whatever_their_case_and_spacing():
    table = read_table(BytesIO(b"Worker ID,_id,id\na\n"), "t")
    assert [table.column(name) for name in ("worker_id", "WorkerId", "_id", "ID")] == [0, 0, 1, 2]
    assert list(table.rows) == [(2, ["a", "", ""])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" \n", "t: the file is empty"),
        ('a,b\n1,2\n3,"4\n5,6\n', "t, row 3: a quotation mark"),
        ("a,b\n1,2\n3,4,5\n", "t, row 3: 3 cells under a header of 2"),
        ('{"a": 1}\n{"a": \n', "t, line 2: this is not JSON"),
        ('{"a": 1}\n[1]\n', "t, line 2: expected a JSON object"),
        (bytes(range(256)), "not text"),
        (b"PK\x03\x04 cut short", "not a readable"),
        (zipped(a=CLEAN, b=CLEAN), "just one table"),
        (b"\xd0\xcf\x11\xe0", "save it as .xlsx"),
    ],
)
def test_a_bad_file_is_explained(content, message):
    with pytest.raises(InputError, match=message):
        records(content)


@given(st.lists(st.text("a1=+-@'\",;\t\n é🎉", max_size=6), min_size=1, max_size=5))
def test_what_is_written_is_read_back(tmp_path_factory, cells):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    write_table(path, ["number", "text"], enumerate(cells))
    with open_table(path, ["number", "text"]) as table:
        assert [record["text"] for _, record in table.records()] == cells


def test_text_never_becomes_a_formula(tmp_path):
    for name in ("t.csv", "t.xlsx"):
        write_table(tmp_path / name, ["a", "b", "c"], [["=1+1", "-1", 0.5]])
    assert (tmp_path / "t.csv").read_text("utf-8-sig").splitlines()[1] == "'=1+1,-1,0.5"
    cells = load_workbook(tmp_path / "t.xlsx").active[2]
    assert [(c.value, c.data_type) for c in cells] == [("=1+1", "s"), ("-1", "s"), (0.5, "n")]


def workbook(**sheets):
    book, buffer = Workbook(), BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "old" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def test_a_second_sheet_of_the_same_table_is_never_dropped_in_silence():
    may, june = [["id", "text"], [1, "a"]], [["ID", "Text", "Note"], [2, "b"]]
    with pytest.raises(InputError, match="the sheets May, June have the same columns"):
        records(workbook(May=may, June=june), ["id", "text"])
    assert records(workbook(old=june, May=may, blank=june[:1])) == [{"id": "1", "text": "a"}]


def test_excels_escape_for_a_carriage_return():
    content = workbook(one=[["id", "text"], ["a_x0041_", "One._x000D_\nTwo."]])
    assert records(content) == [{"id": "a_x0041_", "text": "One.\r\nTwo."}]


def test_a_remark_in_a_columns_name_counts_last():
    table = read_table(BytesIO(b"Date (dd/mm/yyyy),Answer:,Text (length),Body\n"), "t")
    assert [table.column("date"), table.column("answer"), table.column("text", "body")] == [0, 1, 3]


CELLS = st.none() | st.text("a1,\t'\r\n =+-@é") | st.sampled_from([0, 0.0, 1, 1.0, True, -2.5])


@given(st.lists(st.lists(CELLS, max_size=3), min_size=1, max_size=4), st.sampled_from(",\t"))
def test_every_cell_of_a_csv_file_is_guarded(rows, separator):
    ours, standard = StringIO(), StringIO()
    write_csv(ours, rows[0], rows[1:], separator)
    csv.writer(standard, delimiter=separator).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    assert ours.getvalue() == standard.getvalue()
