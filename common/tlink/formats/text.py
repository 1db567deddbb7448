"""From bytes to text, whole or a line at a time."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import filterfalse
from typing import BinaryIO, cast

from charset_normalizer import CharsetMatch, from_bytes
from charset_normalizer.utils import any_specified_encoding

from tlink.runtime.errors import InputError

_UNICODE = ("utf_8", "utf_16")
_NOT_TEXT = "this is not text in UTF-8, Windows-1252 or UTF-16 with a byte-order mark"
_BLOCK = 1 << 20
_OPENING = 4096
_NOT_ASCII = bytes(range(128, 256))
_MARK_OR_ACCENT = re.compile(rb"\xff\xfe|\xfe\xff|[\x80-\xff]+")


def decode(content: bytes, name: str, legacy: str = "cp1252") -> str:
    """A file's text, without its byte-order mark and with its line ends as they are.

    `legacy` is the encoding of a file that is not in Unicode.
    """
    if (match := _match(content, legacy)) is None or "\0" in (text := str(match)):
        raise InputError(f"{name}: {_NOT_TEXT}")
    return text


def decode_markup(content: bytes, name: str) -> str:
    """HTML or XML. Editors save it in UTF-8 or Windows-1252 and leave its declaration as it was."""
    declared = any_specified_encoding(content) or "ascii"
    return decode(
        content, name, "cp1252" if declared in (*_UNICODE, "ascii", "latin_1") else declared
    )


class Lines:
    """A file's lines, with their ends, in flat memory. Each pass starts at the top, but in a pipe.

    The encoding is that of the first character that is not ASCII. `errors` is as for `open`.
    """

    def __init__(self, file: BinaryIO, name: str, errors: str = "strict") -> None:
        self._name = name
        blocks = (
            iter(lambda: file.read(_BLOCK) + file.readline(_BLOCK), b"")
            if file.seekable()
            else [_head(file)]
        )
        self._text = io.TextIOWrapper(file, _encoding(blocks), errors, newline="")

    def __iter__(self) -> Iterator[str]:
        if self._text.seekable():
            self._text.seek(0)
        number = 0
        try:
            for number, line in enumerate(self._text, 1):
                if number == 1 and "\0" in line:
                    raise InputError(f"{self._name}: {_NOT_TEXT}")
                yield line.removeprefix("\ufeff")  # files that were joined each bring a mark
        except UnicodeDecodeError as error:
            number += 1 + error.object.count(b"\n", 0, error.start)
            raise InputError(
                f"{self._name}, line {number}: this is not text in the encoding that the file"
                " began in; save it all as UTF-8"
            ) from error


def opening(file: BinaryIO) -> str:
    """How a buffered file's text begins, to tell its format by. The file stays where it is."""
    head = _head(file)
    return head[:_OPENING].decode(_encoding([head]), "ignore").lstrip("\ufeff \t\r\n")


def _head(file: BinaryIO) -> bytes:
    """The first bytes, less any character that is cut short."""
    return cast(io.BufferedReader, file).peek(_OPENING).rstrip(_NOT_ASCII)


def _encoding(blocks: Iterable[bytes]) -> str:
    sample = _MARK_OR_ACCENT.search(next(filterfalse(bytes.isascii, blocks), b""))
    match = _match(sample[0] if sample else b"")
    return "utf_8" if match is None else match.encoding


def _match(content: bytes, legacy: str = "cp1252") -> CharsetMatch | None:
    # The library's score for natural language is off, since it takes UTF-8 tables of ticks and
    # names for Windows-1252. What is left is the first of these encodings that fits every byte.
    return from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=1000,
        cp_isolation=[*_UNICODE, legacy],
        preemptive_behaviour=False,
    ).best()
