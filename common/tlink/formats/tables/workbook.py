"""Reads the xlsx side of `table`, kept apart because openpyxl is slow to import."""

import datetime
import re
import warnings
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from lxml import etree
from openpyxl import load_workbook
from openpyxl.utils import range_boundaries
from openpyxl.utils.escape import unescape

from tlink.formats.zips import open_zip
from tlink.runtime.errors import LimitError

MAX_ROWS = 1 << 20  # Excel's own
_KIND = ".xlsx workbook"
_TEXT_TYPES = ("str", "inlineStr")  # a formula of these types may truly give nothing
_CONTROL_ESCAPE = re.compile("_x00[01][0-9A-F]_")

warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read


class Sheet(NamedTuple):
    """A sheet's numbered rows, but for empty ones, and its first formula that has no value.

    `epoch` is the day that its dates count from, which is in 1904 for some workbooks from a Mac.
    """

    rows: Iterator[tuple[int, list[str]]]
    uncalculated: str | None
    epoch: datetime.datetime
    is_hidden: bool


_Merges = dict[int, list[tuple[int, int]]]
"""By first row: the first column's index, and the last row, of cells merged over several rows."""


def read_sheets(file: BinaryIO, name: str) -> dict[str, Sheet]:
    """The sheets, by title. A merged cell is in each of its rows, in its first column."""
    sheets = {}
    with open_zip(file, name, _KIND):
        book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
        for sheet in book.worksheets:
            is_hidden = sheet.sheet_state != "visible"
            merges, uncalculated = ({}, None) if is_hidden else _survey(sheet)
            rows = _rows(sheet, merges, file, name)
            sheets[sheet.title] = Sheet(rows, uncalculated, book.epoch, is_hidden)
    return sheets


def _survey(sheet: Any) -> tuple[_Merges, str | None]:
    """When it streams a sheet, openpyxl shows merged and uncalculated cells only as empty."""
    merges: _Merges = {}
    uncalculated = None
    with sheet._get_source() as xml:
        for _, part in etree.iterparse(xml, tag=("{*}row", "{*}mergeCell"), resolve_entities=False):
            if part.tag.endswith("mergeCell"):
                left, top, _, bottom = range_boundaries(part.get("ref"))
                if left and top and bottom and top < bottom:
                    merges.setdefault(top, []).append((left - 1, bottom))
            for cell in (formula.getparent() for formula in part.iter("{*}f")):
                if not cell.findtext("{*}v") and cell.get("t") not in _TEXT_TYPES:
                    uncalculated = uncalculated or cell.get("r", "?")
            part.clear()
            if (earlier := part.getprevious()) is not None:
                part.getparent().remove(earlier)
    return merges, uncalculated


def _rows(
    sheet: Any, merges: _Merges, file: BinaryIO, name: str
) -> Iterator[tuple[int, list[str]]]:
    sheet.reset_dimensions()  # the size that a file declares is often wrong
    above: dict[int, tuple[int, str]] = {}  # by column: a merged cell's last row, and its text
    with open_zip(file, name, _KIND):
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            if number > MAX_ROWS:
                raise LimitError(f"{name}: a sheet has more than the limit of {MAX_ROWS:,} rows")
            cells = [_text(value) for value in values]
            if not any(map(str.strip, cells)):
                continue
            above = {column: merged for column, merged in above.items() if number <= merged[0]}
            for column, (_, text) in above.items():
                cells += [""] * (column + 1 - len(cells))
                cells[column] = text
            for column, last in merges.get(number, ()):
                if column < len(cells):
                    above[column] = last, cells[column]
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
