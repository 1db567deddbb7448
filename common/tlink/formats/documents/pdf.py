"""PDF files. A page that is only a picture is read by OCR, if that is installed."""

import re
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import pypdfium2
from pypdfium2 import raw

from tlink.formats.documents import ocr
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.pdf_words import read_text_layer
from tlink.formats.documents.printed.pages import PrintedPage, compose_pages
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_PAGES = 5_000
_STAMP = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_LETTERS = re.compile(r"[^\W\d_]{2,}")
# A scan often has a line of real text on it, such as a court's stamp or a Bates number.
_LETTERS_ON_A_SCAN = 200
_SHAPES_IN_DRAWN_TEXT = 100
_PDFIUM_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents


def read_pdf(content: bytes, name: str) -> Extract:
    """Reads a PDF's text, blocks, pages and date of creation."""
    try:
        with _PDFIUM_LOCK, closing(pypdfium2.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise LimitError(f"{name}: more than the limit of {MAX_PAGES:,} pages")
            reader = _Reader(pdf)
            pages = [reader.read(index) for index in range(len(pdf))]
            stamp = _STAMP.match(pdf.get_metadata_value("CreationDate"))
            unread = list(reader.unread())
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise InputError(f"{name}: this file {cause}") from error
    if not any(map(_count_letters, pages)):
        advice = "" if ocr.is_installed() else f"; if it is scanned, {ocr.HOW_TO_GET}"
        raise InputError(f"{name}: no text in this PDF{advice}")
    created = "-".join(stamp.groups()) if stamp else None
    return replace(compose_pages(pages), created=created, unread=unread)


class _Reader:
    """Reads pages, and keeps the numbers of those that it could not read whole."""

    def __init__(self, pdf: pypdfium2.PdfDocument) -> None:
        self._pdf = pdf
        self._scanned: list[int] = []
        self._illustrated: list[int] = []
        self._damaged: list[int] = []
        self._empty: list[int] = []

    def read(self, index: int) -> PrintedPage:
        checkpoint()
        try:
            with closing(self._pdf[index]) as page:
                if raw.FPDFPage_GetAnnotCount(page):
                    # What was typed into a form or a text box becomes part of the page.
                    raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
            with closing(self._pdf[index]) as page:
                return self._read(page, index + 1)
        except pypdfium2.PdfiumError:
            self._damaged.append(index + 1)
            return PrintedPage([])

    def _read(self, page: pypdfium2.PdfPage, number: int) -> PrintedPage:
        found = read_text_layer(page)
        letters, pictured = _count_letters(found), _share_in_pictures(page)
        # A font with no table of its letters gives signs, and some programs draw letters as shapes.
        is_garbled = sum(len(word.text) for word in found.words) > 100 and _is_garbled(found)
        is_drawn = not letters and raw.FPDFPage_CountObjects(page) > _SHAPES_IN_DRAWN_TEXT
        is_scan = pictured > (0.3 if letters else 0) and letters < _LETTERS_ON_A_SCAN
        if not (is_scan or is_garbled or is_drawn):
            if 0.25 < pictured < 0.9:  # more is a background, or a scan with its text
                self._illustrated.append(number)
            elif not found.words:  # PDFium gives a damaged page as a blank one
                self._empty.append(number)
            return found
        if ocr.is_installed():
            scale = ocr.LONGEST_SIDE / max(page.get_size())
            recognised = ocr.recognise_page(page.render(scale=scale).to_pil(), scale)
            if _count_letters(recognised) > (0 if is_garbled else letters):
                return recognised
        self._scanned.append(number)
        return PrintedPage([]) if is_garbled else found

    def unread(self) -> Iterator[str]:
        if self._scanned and ocr.is_installed():
            yield f"OCR found no text in the pictures on {_pages(self._scanned)}"
        elif self._scanned:
            yield f"scans were not read on {_pages(self._scanned)}; {ocr.HOW_TO_GET}"
        if self._illustrated:
            yield f"large pictures were not read on {_pages(self._illustrated)}"
        if self._damaged:
            yield f"damage kept {_pages(self._damaged)} from being read"
        if self._empty:
            yield f"no text was found on {_pages(self._empty)}, which may be blank or damaged"
        for index in range(self._pdf.count_attachments()):
            yield f"the attached file {self._pdf.get_attachment(index).get_name()!r} was not read"


def _pages(numbers: list[int]) -> str:
    if len(numbers) == 1:
        return f"page {numbers[0]}"
    more = ", …" if len(numbers) > 20 else ""
    return f"{len(numbers)} pages: {', '.join(map(str, numbers[:20]))}{more}"


def _count_letters(page: PrintedPage) -> int:
    return sum(map(len, _LETTERS.findall(" ".join(word.text for word in page.words))))


def _is_garbled(page: PrintedPage) -> bool:
    text = "".join(word.text for word in page.words)
    signs = (n for char, n in Counter(text).items() if not char.isprintable() or char == "\ufffd")
    return sum(signs) > len(text) / 10


def _share_in_pictures(page: pypdfium2.PdfPage) -> float:
    area = 0.0
    for picture in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        matrix = picture.get_matrix()
        scale, container = abs(matrix.a * matrix.d - matrix.b * matrix.c), picture.container
        while container is not None:
            matrix, container = container.get_matrix(), container.container
            scale *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        area += scale
    return float(area / max(page.get_width() * page.get_height(), 1))
