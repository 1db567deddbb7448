"""PDFs: reading order, tables, margins, hyphens and footnotes."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from fpdf import FPDF
from hypothesis import given
from hypothesis import strategies as st

from tests.fixtures.reading import SAMPLES, blocks, prose, read_one, refusal
from tlink.formats.documents.pdf import read_pdf
from tlink.formats.documents.printed.pages import PrintedPage, compose_pages
from tlink.formats.documents.printed.runs import TextRun
from tlink.parser.blocks import with_blocks
from tlink.parser.sentences import split_sentences

WORDS = "the board met again at a later hour and heard how one crane had fallen into its dock"


def sample(name):
    return read_one(SAMPLES / f"pdf-{name}.pdf").document


def sentences(document):
    return [" ".join(sentence.words) for sentence in split_sentences(with_blocks(document))]


def new_pdf(font="helvetica"):
    pdf = FPDF()
    pdf.set_font(font, size=10)
    pdf.add_page()
    return pdf


def read(tmp_path, pdf):
    return read_one(tmp_path / "a.pdf", bytes(pdf.output()))


def long_text(sentence_count):
    choose = random.Random(1).choices
    return " ".join(
        f"In {1900 + n} {' '.join(choose(WORDS.split(), k=14))}." for n in range(sentence_count)
    )


def test_a_diarys_days_are_not_running_heads():
    document = with_blocks(sample("diary"))
    days = [text for text, _ in blocks(document, "heading") if "2024" in text]
    assert days == [f"{day} March 2024" for day in (3, 9, 15, 21)]


def test_nor_are_days_that_follow_each_other_as_pages_do(tmp_path, make_pdf):
    path = make_pdf(tmp_path / "a.pdf", *([f"{n} May 2024", f"Paid {n * 7}"] for n in (1, 2, 3)))
    assert (
        prose(read_one(path).document) == "1 May 2024 Paid 7 2 May 2024 Paid 14 3 May 2024 Paid 21"
    )


def test_hyphens_at_line_ends():
    text = sample("hyphens").text
    assert "The firm moved in mid-March 2021." in text
    for phrase in ("three-month", "twenty-five years ago", "March-April 2020", "September 2001"):
        assert phrase in text


def test_columns_drawn_row_by_row():
    first, second = sentences(sample("columns-drawn-by-row"))
    assert "closed by the council on 4 May 1998" in first
    assert "opened by the mayor on 9 June 2005" in second


def test_a_table_drawn_column_by_column():
    assert [text for text, _ in blocks(sample("table-drawn-by-column"), "table-row")] == [
        "06/22/2015 | Acme Mills | closed its plant",
        "07/14/2015 | Birch Foods | laid off 40 staff",
        "08/19/2015 | Cole Freight | shut its depot",
    ]


def test_heads_and_feet_stay_out_of_sentences():
    document = sample("footer-inside-sentence")
    found = sentences(document)
    assert "The crane collapsed after the wind tore away its boom ." in found
    assert "The owner was told to repair the rails and the cab ." in found
    assert not any("2020" in sentence for sentence in found)
    assert len(blocks(document, "furniture")) == 3


@pytest.mark.parametrize("font", ["times", "courier"])
@pytest.mark.parametrize("columns", [1, 2, 3])
def test_justified_columns_over_several_pages(tmp_path, font, columns):
    pdf, text = new_pdf(font), long_text(150)
    with pdf.text_columns(ncols=columns, gutter=5, text_align="J") as region:
        region.write(text)
    source = read(tmp_path, pdf)
    assert prose(source.document) == text
    assert len(sentences(source.document)) == 150
    assert len(source.pages) == pdf.pages_count > 1


@pytest.mark.parametrize("alignment", ["TOP", "MIDDLE"])
@pytest.mark.parametrize("padding", [0, 1.5])
def test_a_table_with_wrapped_cells_under_a_heading(tmp_path, alignment, padding):
    rows = [
        (f"{n + 1} May 1998", f"Then {WORDS} {WORDS * (n % 2)}".strip(), "Lee") for n in range(6)
    ]
    pdf = new_pdf()
    pdf.set_font_size(16)
    pdf.cell(text="Events", h=12, new_x="LMARGIN", new_y="NEXT")
    pdf.set_font_size(10)
    settings = {"v_align": alignment, "padding": padding, "line_height": 4.3, "text_align": "LEFT"}
    with pdf.table(rows, col_widths=(1, 3, 1), first_row_as_headings=False, **settings):
        pass
    document = read(tmp_path, pdf).document
    assert blocks(document, "heading") == [("Events", 1)]
    assert [text for text, _ in blocks(document, "table-row")] == [" | ".join(r) for r in rows]


def test_a_footnote_leaves_its_year_and_the_sentence_whole(tmp_path):
    pdf = new_pdf()
    pdf.write_html("The crane was built in 1998<sup>4</sup> and was first used by the port on the")
    pdf.set_font_size(7)
    pdf.text(10, 280, "4 See the register.")
    pdf.add_page()
    pdf.set_font_size(10)
    pdf.text(10, 20, "ninth of June 2005.")
    assert sentences(read(tmp_path, pdf).document) == [
        "4 See the register .",
        "The crane was built in 1998 and was first used by the port on the ninth of June 2005 .",
    ]


def test_a_pleadings_line_numbers_and_a_stamp_up_its_side(tmp_path):
    pdf = new_pdf()
    lines = [f"and {WORDS} {number}x" for number in range(25)]
    for number, line in enumerate(lines, start=1):
        pdf.text(15, 10 * number, str(number))
        pdf.text(30, 10 * number, line)
    with pdf.rotation(90, 8, 150):
        pdf.text(8, 150, "Received by the clerk")
    assert prose(read(tmp_path, pdf).document) == " ".join([*lines, "Received by the clerk"])


def test_pages_are_kept_and_a_scanned_one_is_named(tmp_path, make_pdf, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.ocr.is_installed", lambda: False)
    path = make_pdf(
        tmp_path / "a.pdf",
        ["Annual report", "The flood dam-", "aged the piers, and the bridge", "Page 1 of 3"],
        [],
        ["Annual report", "closed in 2023.", "example.org/a 3/3", "Page 3 of 3"],
    )
    extract = read_pdf(path.read_bytes(), "a.pdf")
    assert "flood damaged the piers, and the bridge closed in 2023." in prose(extract)
    assert extract.text[extract.pages[2] :].startswith("closed in 2023.")
    assert extract.unread[0].startswith("scans were not read on page 2; add OCR")
    assert "[ocr]" in refusal(make_pdf(tmp_path / "scan.pdf", [], ["2"]))


def test_a_browsers_footer_is_a_running_head(tmp_path, make_pdf):
    pages = (
        [f"It rose {word}.", f"example.org/a {n}/2"] for n, word in ((1, "once"), (2, "twice"))
    )
    document = read_one(make_pdf(tmp_path / "a.pdf", *pages)).document
    assert sentences(document) == ["It rose once .", "It rose twice ."]


def test_an_attached_file_is_named():
    pdf = new_pdf()
    pdf.text(20, 20, "See the log.")
    pdf.embed_file(bytes=b"It rained.", basename="log.txt")
    assert read_pdf(bytes(pdf.output()), "a.pdf").unread == [
        "the attached file 'log.txt' was not read"
    ]


def test_threads_may_read_at_once():
    content = (SAMPLES / "pdf-diary.pdf").read_bytes()
    with ThreadPoolExecutor(8) as pool:
        texts = set(pool.map(lambda _: read_pdf(content, "a.pdf").text, range(64)))
    assert texts == {read_pdf(content, "a.pdf").text}


@given(st.lists(st.tuples(st.integers(0, 8), st.integers(0, 12), st.booleans()), max_size=60))
def test_each_word_comes_out_once_wherever_it_stands(places):
    words = [
        TextRun(f"word{n}x", 30 * x, 30 * x + (28 if is_wide else 10), 13 * y, 10)
        for n, (x, y, is_wide) in enumerate(places)
    ]
    text = compose_pages([PrintedPage(words)]).text
    assert all(text.count(word.text) == 1 for word in words)


def test_a_page_whose_content_is_lost_is_named(tmp_path, make_pdf):
    content = bytearray(make_pdf(tmp_path / "a.pdf", ["It shut."], ["It opened."]).read_bytes())
    start = content.index(b"stream\n") + len(b"stream\n")
    content[start : start + 20] = bytes(20)
    extract = read_pdf(bytes(content), "a.pdf")
    assert extract.text.strip() == "It opened."
    assert extract.unread == ["no text was found on page 1, which may be blank or damaged"]
