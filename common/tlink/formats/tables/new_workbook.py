"""Writes xlsx workbooks, in which text stays text."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import chain
from typing import Any, NamedTuple

from openpyxl import Workbook
from openpyxl.cell.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Border, Font, NamedStyle, PatternFill, Side
from openpyxl.utils import get_column_letter

from tlink.formats.outputs import MARK
from tlink.formats.tables.workbook import MAX_ROWS
from tlink.formats.timeml_attributes import NOT_XML
from tlink.runtime.errors import LimitError

_HEADER, _BODY = "Printed header", "Printed text"


class NewSheet(NamedTuple):
    """A sheet to write. `widths` are those of the columns, in characters.

    A sheet `to_print` wraps its text, fits a page's width, and has its header on every page.
    """

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    widths: Sequence[float] = ()
    to_print: bool = False


def workbook_bytes(*sheets: NewSheet, marked: bool = False) -> bytes:
    """The file's content. tlink knows a `marked` one as its own, until somebody saves it again."""
    book = Workbook(write_only=True)
    if marked:
        book.properties.lastModifiedBy = MARK
    if any(sheet.to_print for sheet in sheets):
        _add_styles(book)
    for sheet in sheets:
        _fill(book.create_sheet(sheet.title), sheet)
    book.save(content := BytesIO())
    return content.getvalue()


def _add_styles(book: Any) -> None:
    wrapped = Alignment(horizontal="left", vertical="top", wrap_text=True)
    ruled = Border(bottom=Side("thin", "BFBFBF"))
    for name in (_HEADER, _BODY):
        font = Font("Calibri", 11, bold=name == _HEADER)
        fill = PatternFill("solid", "E7E6E6") if name == _HEADER else PatternFill()
        book.add_named_style(NamedStyle(name, font, fill, ruled, wrapped))


def _fill(sheet: Any, given: NewSheet) -> None:
    sheet.freeze_panes = "A2"
    widths = given.widths or [max(len(name) + 4, 14) for name in given.header]
    for column, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(column)].width = width
    if given.to_print:
        sheet.print_title_rows = "1:1"
        sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
    for count, row in enumerate(chain([given.header], given.rows), 1):
        if count > MAX_ROWS:
            raise LimitError(f"a sheet holds at most {MAX_ROWS:,} rows; write CSV")
        style = (_BODY if count > 1 else _HEADER) if given.to_print else None
        sheet.append([_cell(sheet, value, style) for value in row])
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(given.header))}{count}"


def _cell(sheet: Any, value: object, style: str | None) -> Any:
    if isinstance(value, str):
        cell = WriteOnlyCell(sheet, NOT_XML.sub(" ", value))
        cell.data_type = "s"  # or else "=1+1" would be a formula
    elif style:
        cell = WriteOnlyCell(sheet, value)
    else:
        return value
    if style:
        cell.style = style
    return cell
