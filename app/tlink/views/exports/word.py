"""The chronology as a Word table, to be edited and filed."""

import copy
import datetime
from collections.abc import Sequence
from io import BytesIO
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from tlink.formats.outputs import MARK
from tlink.views.exports.handout import HEADER, NOT_READ, Handout, HandoutRow

_WIDTHS = (14, 42, 112, 52, 33)  # millimetres; landscape A4, and US Letter can print it too
_FONT = "Times New Roman"
_LONGEST_PROPERTY = 255


def render(handout: Handout) -> bytes:
    """A table for each section. The header row repeats on every page, and pages are numbered."""
    document = docx.Document()
    _set_page(document.sections[0])
    styles = _add_styles(document)
    document.add_heading(handout.title, 1)
    for line in handout.preamble:
        document.add_paragraph(line)
    for heading, rows in handout.sections():
        if heading:
            document.add_heading(heading, 2)
        _add_table(document, rows, styles)
    if unread := handout.unread:
        document.add_heading(NOT_READ, 2)
        for line in unread:
            document.add_paragraph(line, "List Bullet")
    properties = document.core_properties
    properties.title, properties.author = handout.title[:_LONGEST_PROPERTY], ""
    properties.created = properties.modified = datetime.datetime.now(datetime.UTC)
    # Word puts the editor's name here on saving, so tlink never replaces an edited file.
    properties.last_modified_by, properties.comments = MARK, ""
    document.save(content := BytesIO())
    return content.getvalue()


def _set_page(section: Any) -> None:
    section.orientation = WD_ORIENT.LANDSCAPE
    section.page_width, section.page_height = Mm(297), Mm(210)
    section.left_margin = section.right_margin = Mm(22)
    section.top_margin = section.bottom_margin = Mm(20)
    footer = section.footer.paragraphs[0]
    footer.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        footer._p.append(_element("fldSimple", instr=field))


def _add_styles(document: Any) -> dict[str, str]:
    """The ids of the cells' named styles, through which a firm can restyle the whole table."""
    styles = document.styles
    for name, size in (("Normal", 11), ("Heading 1", 16), ("Heading 2", 12)):
        styles[name].element.get_or_add_rPr()._remove_rFonts()  # the theme's would win
        font = styles[name].font
        font.name, font.size, font.color.rgb = _FONT, Pt(size), RGBColor(0, 0, 0)
        styles[name].paragraph_format.space_after = Pt(6)
    styles["Heading 1"].paragraph_format.space_before = Pt(0)
    ids = {}
    for name, size in (("Header", 10), ("Text", 10), ("Remark", 9)):
        style = styles.add_style(f"Chronology {name}", WD_STYLE_TYPE.PARAGRAPH)
        style.base_style, style.font.size = styles["Normal"], Pt(size)
        style.font.bold, style.font.italic = name == "Header", name == "Remark"
        layout = style.paragraph_format
        layout.space_before = layout.space_after = Pt(2)
        layout.line_spacing, layout.keep_with_next = 1, name == "Header"
        ids[name] = style.style_id
    return ids


def _add_table(document: Any, rows: Sequence[HandoutRow], styles: dict[str, str]) -> None:
    table = document.add_table(0, len(HEADER), "Table Grid")
    table.autofit = False
    for column, width in zip(table.columns, _WIDTHS, strict=True):
        column.width = Mm(width)
    # python-docx's own cells take time that grows with the table, so rows are copied as XML.
    header = table.add_row()._tr
    header.get_or_add_trPr().append(_element("cantSplit"))
    for cell in header.tc_lst:
        cell.clear_content()
    blank = copy.deepcopy(header)
    paragraphs = {name: _paragraph(style) for name, style in styles.items()}

    def fill(line: Any, cells: Sequence[Sequence[tuple[str, str]]]) -> None:
        for cell, texts in zip(line.tc_lst, cells, strict=True):
            for style, text in texts:
                cell.append(paragraph := copy.deepcopy(paragraphs[style]))
                paragraph[-1][-1].text = text

    header.trPr.append(_element("tblHeader"))
    for cell in header.tc_lst:
        cell.tcPr.append(_element("shd", val="clear", color="auto", fill="E7E6E6"))
    fill(header, [[("Header", name)] for name in HEADER])
    for row in rows:
        table._tbl.append(line := copy.deepcopy(blank))
        plain = ([str(row.number)], [row.date], [row.fact], row.sources, [row.status])
        cells = [[("Text", text) for text in texts] for texts in plain]
        cells[HEADER.index("Fact")] += [("Remark", remark) for remark in row.remarks]
        fill(line, cells)


def _paragraph(style: str) -> Any:
    """A paragraph with one run, whose text is still to be set."""
    paragraph: Any = _element("p")
    paragraph.style = style
    paragraph.add_r().append(_element("t"))
    return paragraph


def _element(tag: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): text for name, text in attributes.items()})
