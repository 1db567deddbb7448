"""Reads the words of a PDF's page, with their places and type."""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, repeat

import pypdfium2
from pypdfium2 import raw

from tlink.formats.documents.printed.pages import PrintedPage
from tlink.formats.documents.printed.runs import TextRun

# PDFium puts U+0002 or U+FFFE in the place of a hyphen at a line's end, and no line break.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_MAY_BE_RAISED = re.compile(r"[\d*†‡][\d,]*[.,;:)]?$")
_SPELLING = str.maketrans(
    {
        "ﬀ": "ff",
        "ﬁ": "fi",
        "ﬂ": "fl",
        "ﬃ": "ffi",
        "ﬄ": "ffl",
        "\x02": "-",
        "\ufffe": "-",
        "\0": "\ufffd",
    }
)
_BOLD = re.compile(rb"(?i)bold|black|demi|-medi\b|CMBX")


def read_text_layer(page: pypdfium2.PdfPage) -> PrintedPage:
    """The page's words, with those that run in another direction set aside."""
    text_page = page.get_textpage()
    try:
        by_direction = defaultdict(list)
        for degrees, word in _Characters(text_page).words():
            by_direction[degrees].append(word)
    finally:
        text_page.close()
    main, *asides = sorted(by_direction.values(), key=len, reverse=True) or [[]]
    return PrintedPage(main, asides)


class _Characters:
    """Asks PDFium only about a word's first and last character, since each call takes time."""

    def __init__(self, text_page: pypdfium2.PdfTextPage) -> None:
        self._page = text_page.raw
        codes = map(raw.FPDFText_GetUnicode, repeat(self._page), range(text_page.count_chars()))
        self._text = "".join([chr(code if code < 0x110000 else 0xFFFD) for code in codes])
        self._matrix, self._box = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)

    def words(self) -> Iterator[tuple[int, TextRun]]:
        """Each word with its direction in degrees. Its place is as on a page turned to suit it."""
        for match in _WORD.finditer(self._text):
            for start, end in self._parts(*match.span()):
                yield self._word(start, end)

    def _parts(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        """Parts a word from the mark of a footnote that touches it."""
        if ending := _MAY_BE_RAISED.search(self._text, max(start + 1, end - 8), end):
            size = self._size(start)
            small = [i for i in range(ending.start(), end) if self._size(i) < 0.85 * size]
            if small:
                edges = sorted({start, small[0], small[-1] + 1, end})
                yield from pairwise(edges)
                return
        yield start, end

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._page, index, self._matrix)
        scale = math.hypot(self._matrix.c, self._matrix.d)
        return abs(raw.FPDFText_GetFontSize(self._page, index) * scale) or 1.0

    def _word(self, start: int, end: int) -> tuple[int, TextRun]:
        size = self._size(start)
        degrees = round(math.degrees(math.atan2(self._matrix.b, self._matrix.a)) / 15) * 15 % 360
        cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        raw.FPDFText_GetCharOrigin(self._page, start, self._x, self._y)
        x, y, box = self._x.value, self._y.value, self._box
        raw.FPDFText_GetLooseCharBox(self._page, end - 1, box)
        left = x * cosine + y * sine
        right = max(box.left * cosine, box.right * cosine) + max(box.top * sine, box.bottom * sine)
        raw.FPDFText_GetFontInfo(self._page, start, self._font, len(self._font), None)
        word = TextRun(
            self._spelled(start, end), left, max(left, right), x * sine - y * cosine, size
        )
        return degrees, replace(word, is_bold=True) if _BOLD.search(self._font.value) else word

    def _spelled(self, start: int, end: int) -> str:
        if (text := self._text[start:end]).isascii() and text.isprintable():
            return text
        # A character beyond U+FFFF comes as two halves.
        whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return whole.translate(_SPELLING)
