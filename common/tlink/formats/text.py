"""From bytes to text, whole or a line at a time."""

import io
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Iterator
from typing import BinaryIO, cast

from tlink.runtime.errors import InputError

_NOT_TEXT = "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark"
_WESTERN = ("utf_8", "utf_16", "ascii", "latin_1", "cp1252")
_OPENING = 4096
_CONTROL = re.compile("[\0-\x08\x0e-\x1a]")
_MOST_CONTROLS = 0.02
_UNDECODED_BYTE = re.compile("[\udc80-\udcff]")


def decode(content: bytes, name: str, legacy: str | None = None) -> str:
    """A file's text, without its byte-order mark and with its line ends as they are.

    A file that is not in Unicode is in the encoding `legacy`. Without one, it is Windows-1252, or
    UTF-8 with stray bytes, or a mixture of the two: ftfy reads all three.
    """
    encoding = _unicode_encoding(content)
    content = content.removeprefix(BOM_UTF8)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        if legacy or encoding == "utf-16":
            text = content.decode(legacy or encoding, "replace")
        else:
            import ftfy  # it registers the codec, too

            text = ftfy.fix_encoding(content.decode("sloppy-windows-1252"))
    # Fixed-width exports leave a few NULs in a text. Other files are full of control codes.
    if "\0" in text and len(_CONTROL.findall(text.rstrip("\0"))) > len(text) * _MOST_CONTROLS:
        raise InputError(f"{name}: {_NOT_TEXT}")
    return text.replace("\0", " ")


def decode_markup(content: bytes, name: str) -> str:
    """HTML or XML. Editors save it in UTF-8 or Windows-1252 and leave its declaration as it was."""
    from charset_normalizer.utils import any_specified_encoding

    declared = any_specified_encoding(content)
    return decode(content, name, None if declared in _WESTERN else declared)


class Lines:
    """A file's lines, with their ends, in flat memory. Unless it is a pipe, each pass restarts."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        self._name = name
        file = file if hasattr(file, "peek") else io.BufferedReader(file)  # type: ignore[type-var]
        encoding = _unicode_encoding(_head(file))
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        self._text = io.TextIOWrapper(file, encoding, errors, newline="")

    def __iter__(self) -> Iterator[str]:
        if self._text.seekable():
            self._text.seek(0)
        for number, line in enumerate(self._text, 1):
            if number == 1 and "\0" in line:
                raise InputError(f"{self._name}: {_NOT_TEXT}")
            if not line.isascii() and _UNDECODED_BYTE.search(line):
                line = decode(line.encode(errors="surrogateescape"), f"{self._name}, line {number}")
            yield line.removeprefix("\ufeff")  # files that were joined each bring a mark


def opening_text(file: BinaryIO) -> str:
    """How a buffered file's text begins, to tell its format by. The file stays where it is."""
    head = _head(file)
    return head.decode(_unicode_encoding(head), "replace").lstrip("\ufeff \t\r\n")


def _head(file: BinaryIO) -> bytes:
    return cast(io.BufferedReader, file).peek(_OPENING)[:_OPENING]


def _unicode_encoding(content: bytes) -> str:
    return "utf-16" if content.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) else "utf-8"
