"""The xlsx side of `table`, kept apart because openpyxl is slow to import."""

import datetime
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

from openpyxl import Workbook, load_workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from tlink.formats.zips import open_zip
from tlink.runtime.errors import LimitError

MAX_ROWS = 1 << 20  # Excel's own
_KIND = ".xlsx workbook"
_CONTROL_ESCAPE = re.compile("_x00[01][0-9A-F]_")

warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read


def read_sheets(file: BinaryIO, name: str) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """The numbered rows of each visible sheet, by its title, without the empty rows."""
    with open_zip(file, name, _KIND):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
    visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
    return {sheet.title: _rows(sheet, file, name) for sheet in visible}


def _rows(sheet: Any, file: BinaryIO, name: str) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the size that a file declares is often wrong
    with open_zip(file, name, _KIND):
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
        case str() if "_x00" in value:  # Excel stores a carriage return as _x000D_
            return _CONTROL_ESCAPE.sub(lambda escape: unescape(escape[0]), value)
        case bool():
            return str(value).lower()
        case float() if value.is_integer():
            return str(int(value))
        case datetime.datetime() if value.time() == datetime.time():
            return value.date().isoformat()
    return str(value)


def write_sheet(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[object]], widths: Sequence[float]
) -> None:
    with path.open("wb") as file:
        book = Workbook(write_only=True)
        sheet = book.create_sheet()
        sheet.freeze_panes = "A2"
        for column, width in enumerate(widths or [max(len(name) + 4, 14) for name in header], 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        for count, row in enumerate(chain([header], rows), 1):
            if count > MAX_ROWS:
                raise LimitError(f"{path}: a sheet holds at most {MAX_ROWS:,} rows; write CSV")
            sheet.append([_text_cell(sheet, v) if isinstance(v, str) else v for v in row])
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(header))}{count}"
        book.save(file)


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
    cell.data_type = "s"  # or else "=1+1" would be a formula
    return cell
