"""Tells tlink's own outputs from users' files, so that it reads none back and replaces no other.

They are known by their content, which survives a copy or a move. A new format only has to hold
`MARK` in its first kilobyte or, if it is an Office file, in its properties; a PDF has it among
its keywords. The formats that have no place for a remark are known by their shape.
"""

import re
import zlib
from collections.abc import Callable
from os import SEEK_END
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

from tlink.runtime.errors import AlreadyExistsError
from tlink.runtime.files import is_stream

MARK = "Written by tlink, which may replace this file"
REVIEW_KEY = "tlink_review"
"""Opens a review file, which is not read as a document either, but is never replaced."""

_MARK_BYTES = 1024
_HEAD_BYTES = 4096
_PDF_START = b"%PDF-1.7\n%\x80\x80\x80\x80"
_PDF_TAIL_BYTES = 1 << 19  # its keywords lie before an index that grows with its pages
_LONGEST_RECORD = 64 << 20
_FIRST_COLUMNS = ("section", "when", "start", "end", "what", "status", "relation", "confidence")
_TABLE = re.compile(("(?:\ufeff)?" + "[,;\t]".join(_FIRST_COLUMNS)).encode())
# A date, its entries, and the first one's sentence.
_TEXT = re.compile(rb"No event could be dated\.\n\n|\S.*\n(?:  \* .*\n(?:    [^|].*\n)*)+    \| ")
_PAGE = re.compile(rb"(?s)<!doctype html>.{0,300}script-src 'sha256-\S+\">\n<title>Timeline of ")
_REPORT = re.compile(
    rb'<!doctype html>\n<html lang="en">\n<head>\n(?:<meta .*\n){2}<meta [^>]*'
    rb" content=\"default-src 'none'; style-src 'unsafe-inline'; img-src data:"
)
_REVIEW = re.compile(f'(?:\ufeff)?\\s*{{"{REVIEW_KEY}"'.encode())
_RECORD_KEYS = (b',"models":{"', b',"date_source":', b',"file":"')


def is_own_output(path: Path) -> bool:
    """Whether tlink wrote this file."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return holds_own_output(file)


def holds_own_output(file: BinaryIO) -> bool:
    """Reads from the start of the file, and leaves it there."""
    try:
        head = file.read(_HEAD_BYTES)
        if head.startswith(b"PK\x03\x04"):
            return _is_own_office_file(file)
        if head.startswith(_PDF_START):
            return _is_own_pdf(file)
        if head.startswith(b'{"id":"'):
            file.seek(0)
            record = file.readline(_LONGEST_RECORD)
            return all(key in record for key in _RECORD_KEYS)
        shapes = (_TABLE, _TEXT, _PAGE, _REPORT, _REVIEW)
        return MARK.encode() in head[:_MARK_BYTES] or any(shape.match(head) for shape in shapes)
    finally:
        file.seek(0)


def check_replaceable(path: Path, is_own: Callable[[Path], bool] = is_own_output) -> None:
    """Refuses a file that tlink did not write, unless it is empty."""
    if not path.is_file() or is_stream(path) or not path.stat().st_size:
        return
    with path.open("rb") as file:
        if _REVIEW.match(file.read(_MARK_BYTES)):
            raise AlreadyExistsError(f"{path}: this file holds a review's decisions; name another")
    if not is_own(path):
        raise AlreadyExistsError(
            f"{path}: this file exists, and tlink did not write it; name another, or delete it"
        )


def _is_own_pdf(file: BinaryIO) -> bool:
    """A reader's notes or signature are appended with a second index, and make the file theirs."""
    file.seek(max(file.seek(0, SEEK_END) - _PDF_TAIL_BYTES, 0))
    tail = file.read()
    return MARK.encode() in tail and tail.count(b"startxref") == 1


def _is_own_office_file(file: BinaryIO) -> bool:
    try:
        with ZipFile(file) as archive:
            heads = {}
            for name in ("docProps/core.xml", "xl/sharedStrings.xml", "xl/worksheets/sheet1.xml"):
                if name in archive.namelist():
                    with archive.open(name) as member:
                        heads[name] = member.read(_HEAD_BYTES)
    except (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error):
        return False  # whoever reads it will say what is wrong
    if MARK.encode() in heads.pop("docProps/core.xml", b""):
        return True
    cells = (re.findall(rb"<t>(\w+)</t>", head)[: len(_FIRST_COLUMNS)] for head in heads.values())
    return any(tuple(map(bytes.decode, first)) == _FIRST_COLUMNS for first in cells)
