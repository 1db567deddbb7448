"""The xlsx side of `table`, kept apart because openpyxl is slow to import."""

import datetime
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

from tlink.runtime.errors import InputError, LimitError

MAX_UNPACKED_BYTES = 512 << 20
MAX_ROWS = 1 << 20  # Excel's own
# openpyxl has no error of its own for a damaged file. XML errors are SyntaxErrors.
_DAMAGE = (BadZipFile, LookupError, OSError, SyntaxError, TypeError, ValueError, zlib.error)

warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read


def read_sheets(file: BinaryIO, name: str) -> list[Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet, without the empty ones."""
    with _reading(name):
        if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            raise LimitError(f"{name}: unpacks past the limit of {MAX_UNPACKED_BYTES >> 20} MB")
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    return [_rows(sheet, name) for sheet in book.worksheets if sheet.sheet_state == "visible"]


@contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise InputError(
            f"{name}: not a readable .xlsx workbook; unpack it if it is a zip"
        ) from error


def _rows(sheet: Any, name: str) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the size that a file declares is often wrong
    with _reading(name):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise LimitError(f"{name}: a sheet has more than the limit of {MAX_ROWS:,} rows")
            cells = [_text(value) for value in values]
            if any(map(str.strip, cells)):
                yield number, cells


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)


def write_sheet(path: Path, rows: Iterable[Sequence[object]]) -> None:
    with path.open("wb") as file:
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])
        book.save(file)


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
    cell.data_type = "s"  # or else "=1+1" would be a formula
    return cell
