"""Word documents, in both the transitional and the strict form of Office Open XML."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO
from zipfile import ZipFile

from tlink.document.model import BlockKind
from tlink.formats.documents.composing import Passage, raised_text, table_row
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.picture import compose_with_pictures
from tlink.formats.xml import Element, parse_xml
from tlink.formats.zips import open_zip, read_member

MAX_UNPACKED_BYTES = 256 << 20
# python-docx's template carries this date, and so does every file that a script makes from it.
_TEMPLATE_CREATED = "2013-12-23T23:15:00Z"
# The two forms differ in their namespaces, so every name here is looked up in any ("{*}").
# Text boxes are stored twice, and text that was deleted or moved is kept in its old place.
_UNSHOWN = ("{*}Fallback", "{*}moveFrom", "{*}del")
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_HEADING_STYLE = re.compile(r"(?i)heading (\d)|title")
_LIST_STYLE = re.compile(r"(?i)list (?:bullet|number) ?(\d?)")
_BODY_LEVEL = "9"
_OTHER_PARTS = {
    "comments": "its comments were not read",
    "aFChunk": "an inserted file was not read",
    "oleObject": "an embedded file was not read",
    "package": "an embedded file was not read",
    "diagramData": "a SmartArt diagram was not read",
    "chart": "a chart was not read",
}


def read_docx(content: bytes, name: str) -> Extract:
    """The body with its tables and text boxes, and then the notes, with tracked changes accepted.

    The pages' headers may only give the date.
    """
    with open_zip(BytesIO(content), name, ".docx document", MAX_UNPACKED_BYTES) as archive:
        package = _Part(archive, "", name)
        (body,) = package.linked("officeDocument")
        reader = _Reader([part.xml() for part in body.linked("styles")])
        parts = [body, *body.linked("footnotes"), *body.linked("endnotes")]
        passages = [passage for part in parts for passage in reader.passages(part.xml())]
        headers = [p.text for part in body.linked("header") for p in reader.passages(part.xml())]
        pictures = [part.content() for part in body.pictures()]
        unread = [words for kind, words in _OTHER_PARTS.items() for _ in body.linked(kind)]
        stamps = [part.xml().findtext("{*}created") for part in package.linked("core-properties")]
    extract = compose_with_pictures(passages, pictures, name)
    return replace(
        extract,
        created=next(
            (stamp[:10] for stamp in stamps if stamp and stamp != _TEMPLATE_CREATED), None
        ),
        byline="\n".join(headers).replace("\t", "\n"),
        unread=extract.unread + unread,
    )


class _Part:
    """A file inside the package, with its links to others."""

    def __init__(self, archive: ZipFile, path: str, name: str) -> None:
        self._archive, self._path, self._name = archive, path, name

    def content(self) -> bytes:
        return read_member(self._archive, self._path)

    def xml(self) -> Element:
        return parse_xml(self.content(), self._name, MAX_UNPACKED_BYTES)

    def linked(self, kind: str) -> list["_Part"]:
        return list(self._links(kind).values())

    def pictures(self) -> list["_Part"]:
        """In the order in which they stand in the text."""
        if not (links := self._links("image")):
            return []
        uses = self.xml().iter("{*}blip", "{*}imagedata")
        used = dict.fromkeys(value for use in uses for value in use.values())
        return [links[key] for key in used if key in links]

    def _links(self, kind: str) -> dict[str, "_Part"]:
        folder, file = posixpath.split(self._path)
        path = posixpath.join(folder, "_rels", f"{file}.rels")
        members = set(self._archive.namelist())
        links = _Part(self._archive, path, self._name).xml() if path in members else ()
        targets = {
            link.get("Id"): posixpath.normpath(posixpath.join(folder, link.get("Target")))
            for link in links
            if link.get("Type").endswith(f"/{kind}")
        }
        return {
            key: _Part(self._archive, target.lstrip("/"), self._name)
            for key, target in targets.items()
            if target.lstrip("/") in members
        }


class _Reader:
    def __init__(self, style_sheets: list[Element]) -> None:
        self._styles = {
            _attribute(style, "styleId"): style
            for sheet in style_sheets
            for style in sheet.iterchildren("{*}style")
        }

    def passages(self, parent: Element) -> Iterator[Passage]:
        carried = ""
        for element in _outermost(parent, "{*}p", "{*}tr"):
            if element.tag.endswith("}tr"):
                cells = _outermost(element, "{*}tc")
                yield from table_row([list(self.passages(cell)) for cell in cells])
                continue
            text, carried = carried + _text(element), ""
            if element.find("{*}pPr/{*}rPr/{*}del") is not None:  # its end was deleted
                carried = text
            else:
                yield Passage(text.strip(), *self._kind(element))
            for box in _outermost(element, "{*}txbxContent"):
                yield from self.passages(box)
        yield Passage(carried.strip())

    def _kind(self, paragraph: Element) -> tuple[BlockKind | None, int]:
        """By the paragraph's own settings, or else those of its style and the styles behind it."""
        source, style_id = paragraph, _setting(paragraph, "{*}pPr/{*}pStyle")
        list_depth = 0
        for _ in range(10):  # styles may be based on each other in a ring
            style_name = _setting(source, "{*}name") or ""
            if heading := _HEADING_STYLE.fullmatch(style_name):
                return BlockKind.HEADING, int(heading[1] or 1)
            if (level := _setting(source, "{*}pPr/{*}outlineLvl")) == _BODY_LEVEL:
                break
            if level:
                return BlockKind.HEADING, int(level) + 1
            if not list_depth and _setting(source, "{*}pPr/{*}numPr/{*}numId") not in (None, "0"):
                named = _LIST_STYLE.fullmatch(style_name)
                level = _setting(source, "{*}pPr/{*}numPr/{*}ilvl") or "0"
                list_depth = int(named[1]) if named and named[1] else int(level) + 1
            if (source := self._styles.get(style_id or "")) is None:
                break
            style_id = _setting(source, "{*}basedOn")
        return (BlockKind.LIST_ITEM, list_depth) if list_depth else (None, 0)


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """The elements with these tags that are shown, without those that lie inside them."""
    wanted, unshown = set(parent.iterchildren(*tags)), set(parent.iterchildren(*_UNSHOWN))
    for child in parent:
        if child in wanted:
            yield child
        elif len(child) and child not in unshown and not child.tag.endswith("Pr"):
            yield from _outermost(child, *tags)


def _text(paragraph: Element) -> str:
    pieces: list[str] = []
    for run in _outermost(paragraph, "{*}r"):
        if _setting(run, "{*}rPr/{*}vanish") not in (None, "0", "false"):
            continue
        names = ((child, child.tag.rpartition("}")[2]) for child in run)
        text = "".join(
            child.text or "" if tag == "t" else _SIGNS.get(tag, "") for child, tag in names
        )
        if text and _setting(run, "{*}rPr/{*}vertAlign") == "superscript":
            text = raised_text(text, "".join(pieces[-4:]))
        pieces.append(text)
    return "".join(pieces)


def _setting(element: Element, path: str) -> str | None:
    """A setting's value, which is empty if it is only switched on. None if it is absent."""
    found = element.find(path)
    return None if found is None else _attribute(found, "val")


def _attribute(element: Element, name: str) -> str:
    return next((str(value) for key, value in element.items() if key.endswith(f"}}{name}")), "")
