"""PDF files that have a text layer."""

import re
from contextlib import closing
from itertools import accumulate

import pypdfium2

from tlink.formats.documents.extract import Extract
from tlink.runtime.errors import InputError, LimitError

MAX_PAGES = 5_000
# PDFium joins a word that a line end split, and leaves this in the hyphen's place.
_SOFT_HYPHEN = re.compile("[\x02\xad\ufffe](?:\n)?")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page\s+)?\d{1,3}(?:\s*(?:of|/)\s*\d{1,4})?\W*")
_STAMP = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


def read_pdf(content: bytes, name: str) -> Extract:
    try:
        with closing(pypdfium2.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise LimitError(f"{name}: more than the limit of {MAX_PAGES:,} pages")
            pages = [_lines(page.get_textpage().get_text_range()) for page in pdf]
            scanned = [n + 1 for n, lines in enumerate(pages) if not lines and _has_picture(pdf[n])]
            stamp = _STAMP.match(pdf.get_metadata_value("CreationDate"))
    except pypdfium2.PdfiumError as error:
        cause = "needs a password" if "password" in str(error) else "is damaged, or is not a PDF"
        raise InputError(f"{name}: this file {cause}") from error
    if not any(re.search(r"[^\W\d]{2}", line) for lines in pages for line in lines):
        raise InputError(f"{name}: no text in this PDF; if it is scanned, run it through OCR first")
    # One line break, so that a sentence can run on to the next page.
    texts = ["\n".join(lines) + "\n" for lines in _without_margins(pages)]
    starts = list(accumulate(map(len, texts[:-1]), initial=0))
    created = "-".join(stamp.groups()) if stamp else None
    unread = [f"scanned pages were not read: {', '.join(map(str, scanned))}"] if scanned else []
    return Extract("".join(texts), created=created, pages=starts, unread=unread)


def _has_picture(page: pypdfium2.PdfPage) -> bool:
    return any(True for _ in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))


def _lines(text: str) -> list[str]:
    text = _SOFT_HYPHEN.sub("", text.replace("\r\n", "\n")).translate(_LIGATURES)
    return [line.rstrip() for line in text.strip().splitlines()]


def _without_margins(pages: list[list[str]]) -> list[list[str]]:
    """Drops page numbers and running heads, which would land in the middle of sentences."""
    seen: set[str] = set()
    bodies = []
    for lines in pages:
        margins = {*range(len(lines))[:2], *range(len(lines))[-2:]}
        keys = {index: _margin_key(lines[index]) for index in margins}
        dropped = {i for i in margins if keys[i] in seen or _PAGE_NUMBER.fullmatch(lines[i])}
        bodies.append([line for index, line in enumerate(lines) if index not in dropped])
        seen.update(keys[index] for index in margins if not lines[index].endswith("."))
    return bodies


def _margin_key(line: str) -> str:
    return re.sub(r"(?i)^\d{1,3}\b|\b\d{1,3}(?: ?(?:of|/) ?\d+)?$|\bpage \d+", "#", line.strip())
