"""OpenDocument text, as LibreOffice saves it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from tlink.document.model import BlockKind
from tlink.formats.documents.composing import Passage, raised_text, table_row
from tlink.formats.documents.docx import MAX_UNPACKED_BYTES
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.picture import compose_with_pictures
from tlink.formats.xml import Element, parse_xml
from tlink.formats.zips import open_zip, read_member
from tlink.runtime.errors import InputError

_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ADDRESS = "{http://www.w3.org/1999/xlink}href"
_SIGNS = {"s": " ", "tab": "\t", "line-break": "\n"}
# What was deleted is kept under "tracked-changes". A picture has a "title" and a "desc".
_UNSHOWN = frozenset("annotation binary-data desc note-citation title tracked-changes".split())
_RAISED = re.compile(r"super|[1-9]")


def read_odt(content: bytes, name: str) -> Extract:
    """The body with its tables and text boxes, and then the notes, with changes accepted."""
    with open_zip(BytesIO(content), name, ".odt document", MAX_UNPACKED_BYTES) as archive:
        members = set(archive.namelist())

        def part(path: str) -> Element:
            xml = read_member(archive, path) if path in members else b"<absent/>"
            return parse_xml(xml, name, MAX_UNPACKED_BYTES)

        if part("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
            raise InputError(f"{name}: this file needs a password")
        document = part("content.xml")
        (body,) = document.findall("{*}body/{*}text")
        reader = _Reader(document)
        passages = [*reader.passages(body), *reader.notes]
        paths = dict.fromkeys(image.get(_ADDRESS) for image in body.iter("{*}image"))
        pictures = [read_member(archive, path) for path in paths if path in members]
        headers = [p.text for h in part("styles.xml").iter("{*}header") for p in reader.passages(h)]
        created = part("meta.xml").findtext(".//{*}creation-date")
    extract = compose_with_pictures(passages, pictures, name)
    if body.find(".//{*}annotation") is not None:
        extract.unread.append("its comments were not read")
    extract.unread += [
        "an embedded file was not read" for _ in body.iter("{*}object", "{*}object-ole")
    ]
    byline = "\n".join(headers).replace("\t", "\n")
    return replace(extract, created=created and created[:10], byline=byline)


class _Reader:
    def __init__(self, document: Element) -> None:
        self.notes: list[Passage] = []
        self._raised_styles, self._hidden_styles = set(), set()
        for settings in document.iterfind(f".//{_STYLE}style/{_STYLE}text-properties"):
            style = settings.getparent().get(f"{_STYLE}name")
            if _RAISED.match(settings.get(f"{_STYLE}text-position", "")):
                self._raised_styles.add(style)
            if settings.get(f"{_TEXT}display") == "none":
                self._hidden_styles.add(style)

    def passages(self, parent: Element, list_depth: int = 0) -> Iterator[Passage]:
        for element in filter(self._is_shown, parent):
            tag = _tag(element)
            if tag in ("p", "h"):
                boxes: list[Passage] = []
                text = self._text(element, boxes).strip()
                if tag == "h":
                    yield Passage(
                        text, BlockKind.HEADING, int(element.get(f"{_TEXT}outline-level") or 1)
                    )
                else:
                    yield Passage(text, BlockKind.LIST_ITEM if list_depth else None, list_depth)
                yield from boxes
            elif tag == "table-row":
                yield from table_row([list(self.passages(cell)) for cell in element])
            else:
                yield from self.passages(element, list_depth + (tag == "list"))

    def _text(self, element: Element, boxes: list[Passage]) -> str:
        pieces = [_spaced(element.text)]
        for child in element:
            tag = _tag(child)
            if not self._is_shown(child):
                pass
            elif tag == "note":
                self.notes += list(self.passages(child))
            elif not child.tag.startswith(_TEXT):  # a frame or a shape
                boxes += self.passages(child)
            elif child.get(f"{_TEXT}style-name") in self._raised_styles:
                pieces.append(raised_text(self._text(child, boxes), "".join(pieces[-4:])))
            else:
                pieces.append(_SIGNS.get(tag) or self._text(child, boxes))
            pieces.append(_spaced(child.tail))
        return "".join(pieces)

    def _is_shown(self, element: Element) -> bool:
        is_hidden = element.get(f"{_TEXT}style-name") in self._hidden_styles
        is_unshown = _tag(element) in _UNSHOWN and element.tag != f"{_TEXT}title"
        return not (is_hidden or is_unshown or element.get(f"{_TEXT}display") == "none")


def _tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _spaced(text: str | None) -> str:
    return re.sub(r"[ \t\r\n]+", " ", text or "")
