"""Scans, through the real engine. The pictures are small, since it is slow."""

from io import BytesIO

import docx
import pytest
from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

from tests.fixtures.reading import prose, read_one, refusal

LINES = ("The bridge was closed by the council", "on 4 May 1998 after a survey.")
SENTENCE = " ".join(LINES)


def scan(lines=LINES, degrees=1.5):
    picture = Image.new("L", (760, 560), "white")
    font = ImageFont.load_default(30)
    for number, line in enumerate(lines):
        ImageDraw.Draw(picture).text((40, 60 + 40 * number), line, font=font)
    return picture.rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white")


def saved(picture, kind="PNG", **options):
    picture.save(file := BytesIO(), kind, **options)
    return file.getvalue()


@pytest.mark.parametrize("degrees", [90, 182])
def test_a_picture_is_read_whichever_way_up(tmp_path, degrees):
    assert prose(read_one(tmp_path / "a.png", saved(scan(degrees=degrees))).document) == SENTENCE


def test_each_frame_of_a_tiff_is_a_page(tmp_path):
    content = saved(scan(), "TIFF", save_all=True, append_images=[scan(["It opened in 2005."])])
    source = read_one(tmp_path / "a.tif", content)
    assert source.document.text[source.pages[1] :] == "It opened in 2005."


def test_a_scanned_page_under_a_stamp_keeps_its_number(tmp_path, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.ocr.LONGEST_SIDE", 1000)
    pdf = FPDF()
    pdf.set_font("helvetica")
    pdf.add_page()
    pdf.text(20, 20, "A typed page.")
    pdf.add_page()
    pdf.image(scan(), w=190)
    pdf.text(20, 280, "Exhibit B")
    source = read_one(tmp_path / "a.pdf", bytes(pdf.output()))
    assert source.document.text[source.pages[1] :].split() == f"{SENTENCE} Exhibit B".split()


def test_a_word_document_that_holds_only_a_scan(tmp_path):
    word = docx.Document()
    word.add_picture(BytesIO(saved(scan())))
    word.save(tmp_path / "a.docx")
    assert prose(read_one(tmp_path / "a.docx").document) == SENTENCE


def test_pictures_that_cannot_be_read(tmp_path, monkeypatch):
    assert "found no text" in refusal(tmp_path / "a.png", saved(scan([])))
    assert "damaged" in refusal(tmp_path / "a.png", saved(scan())[:200])
    monkeypatch.setattr("tlink.formats.documents.picture.MAX_PIXELS", 1000)
    assert "limit of 1,000 pixels" in refusal(tmp_path / "a.png", saved(scan()))
    monkeypatch.setattr("tlink.formats.documents.ocr.is_installed", lambda: False)
    assert "pip install '.[ocr]'" in refusal(tmp_path / "a.png", saved(scan()))


def test_large_type_is_not_read_twice(tmp_path):
    picture = Image.new("L", (500, 80), 255)
    ImageDraw.Draw(picture).text((20, 20), "The pier fell in 1994.", font_size=32)
    picture.save(tmp_path / "a.png")
    assert prose(read_one(tmp_path / "a.png").document) == "The pier fell in 1994."
