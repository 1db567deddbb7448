"""Word documents."""

import datetime
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml import etree

from tlink.formats.documents.extract import Extract
from tlink.formats.xml import Element
from tlink.formats.zips import open_zip

MAX_UNPACKED_BYTES = 256 << 20
# python-docx's template carries this date, and so does every file that a script makes from it.
_TEMPLATE_CREATED = datetime.datetime(2013, 12, 23, 23, 15, tzinfo=datetime.UTC)
# Text boxes are stored twice, and text that was deleted or moved is kept in its old place.
_SHOWN = etree.XPath(
    "not(ancestor::*[local-name()='Fallback' or self::w:moveFrom or self::w:del]"
    " or w:rPr/w:vanish[not(@w:val='0' or @w:val='false')])",
    namespaces=nsmap,
)
_END_IS_DELETED = etree.XPath("w:pPr/w:rPr/w:del", namespaces=nsmap)
_PLAIN_ROW = etree.XPath("parent::w:tc/parent::w:tr[not(w:tc/w:p[2])]", namespaces=nsmap)


def read_docx(content: bytes, name: str) -> Extract:
    """The body with its tables and text boxes, and then the notes, with tracked changes accepted.

    The pages' headers may only give the date.
    """
    file = BytesIO(content)
    with open_zip(file, name, ".docx document", MAX_UNPACKED_BYTES):
        document = docx.Document(file)
        created = document.core_properties.created
        notes = _parts(document, RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
        text = "".join(map(_text, [document.element.body, *notes])).rstrip()
        headers = "".join(map(_text, _parts(document, RELATIONSHIP_TYPE.HEADER)))
    stamp = created.date().isoformat() if created and created != _TEMPLATE_CREATED else None
    return Extract(text, created=stamp, byline=headers.replace("\t", "\n"))


def _parts(document: Any, *kinds: str) -> Iterator[Element]:
    links = document.part.rels.values()
    return (parse_xml(link.target_part.blob) for link in links if link.reltype in kinds)


def _text(part: Element) -> str:
    """A row of one-paragraph cells is a line, so that a date stays with what happened on it."""
    etree.strip_attributes(part, qn("w:type"))  # a page break then reads as a line break
    runs: dict[Element, list[str]] = {}
    for run in filter(_SHOWN, part.iter(qn("w:r"))):
        runs.setdefault(next(run.iterancestors(qn("w:p")), part), []).append(run.text)
    lines: dict[Element, list[str]] = {}
    for paragraph, texts in runs.items():
        if (text := "".join(texts)).strip():
            lines.setdefault(next(iter(_PLAIN_ROW(paragraph)), paragraph), []).append(text)
    return "".join(
        " | ".join(cells) + ("" if _END_IS_DELETED(line) else "\n\n")
        for line, cells in lines.items()
    )
