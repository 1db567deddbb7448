"""Knows the files that tlink may replace, besides those that `outputs` knows.

These are not passed over in a folder: a corpus or a job's results may be the next step's input.
Each `is_` function is for `check_replaceable`.
"""

import gzip
import io
import re
import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from tlink.formats.outputs import MARK, check_replaceable, is_own_output
from tlink.runtime.files import write_file

_LONGEST_LINE = 64 << 20
_PLOT_HEAD_BYTES = 16 << 20  # a PDF's keywords come last
_BACKUP_START = b'{"tlink_backup":'
_TEXT = rb'"(?:[^"\\]|\\.)*+"'
_FIRST_LINES = (
    rb'{"id":%s,"text":%s,"date":.*,"links":\[' % (_TEXT, _TEXT),  # a corpus
    rb'{"document":%s,"event":.*,"level":' % _TEXT,  # picked pairs
    rb'{"id":%s,"kind":"\w+","section":' % _TEXT,  # a timeline's entries
    rb'{"kind":"(?:unit|worker)",',  # a crowd's scores
)


def is_own_json_lines(path: Path) -> bool:
    """Whether this is a corpus or a job's results, by the keys that its first line has."""
    with path.open("rb") as file:
        line = file.readline(_LONGEST_LINE)
    return any(re.match(shape, line) for shape in _FIRST_LINES) or is_own_output(path)


def is_own_plot(path: Path) -> bool:
    """Whether a picture has the mark among its properties."""
    with path.open("rb") as file:
        return MARK.encode() in file.read(_PLOT_HEAD_BYTES)


def is_own_backup(path: Path) -> bool:
    with suppress(EOFError, gzip.BadGzipFile, zlib.error), gzip.open(path) as file:
        return file.read(len(_BACKUP_START)) == _BACKUP_START
    return False


def replace_export(path: Path, content: bytes) -> None:
    """Writes a model's or a campaign's zip, privately. Each kind has its own first member."""

    def is_alike(path: Path) -> bool:
        with suppress(BadZipFile), ZipFile(path) as old, ZipFile(io.BytesIO(content)) as new:
            return old.namelist()[:1] == new.namelist()[:1]
        return False

    check_replaceable(path, is_alike)
    write_file(path, content, private=True)
