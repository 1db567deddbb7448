"""Rich Text Format.

The libraries for it give bare text: they lose headings and footnotes, and show deleted words.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from tlink.document.model import BlockKind
from tlink.formats.documents.composing import Passage, raised_text, table_row
from tlink.formats.documents.extract import Extract
from tlink.formats.documents.picture import compose_with_pictures
from tlink.formats.text import decode
from tlink.runtime.errors import InputError, LimitError

MAX_GROUP_DEPTH = 1_000

_TOKEN = re.compile(
    rb"""\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})?[ ]?
    | (?P<bytes>(?:\\'[0-9a-fA-F]{2})++) | \\(?P<symbol>.) | (?P<brace>[{}])
    | (?P<text>[^\\{}\r\n\0]+)""",
    re.VERBOSE | re.DOTALL,
)
_CREATED = re.compile(rb"\\creatim\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)")
_SIGNS = {
    "tab": "\t", "line": "\n", "emdash": "—", "endash": "–", "emspace": " ", "enspace": " ",
    "lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "bullet": "•",
    "~": "\xa0", "_": "-", "\\": "\\", "{": "{", "}": "}", "nestcell": " ", "nestrow": "\n",
}  # fmt: skip
_PARAGRAPH_ENDS = frozenset(["par", "sect", "page", "\n", "\r"])
# Where a group's text goes, if not into the body. None is nowhere.
_DESTINATIONS: dict[str, str | None] = {
    "footnote": "notes",
    "pict": "picture",
    "shptxt": "notes",
    **dict.fromkeys("header headerf headerl headerr".split(), "header"),
    **dict.fromkeys(
        """annotation colortbl fldinst fonttbl footer footerf footerl footerr info listtable
        listtext nonesttables nonshppict pntext shprslt sp stylesheet tc xe""".split()
    ),
}
# A reader may skip a group that starts with \*, but these hold text or pictures.
_WANTED = frozenset(["footnote", "nesttableprops", "shpinst", "shppict"])
_SETTINGS = {"f": "font", "uc": "substitutes", "v": "is_hidden", "deleted": "is_deleted"} | {
    "super": "is_raised", "intbl": "in_table",
}  # fmt: skip
_UNREAD = {"annotation": "a comment was not read", "object": "an embedded file was not read"}
# The code pages of the fonts' character sets, other than the document's own.
_CHARACTER_SETS = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "cp936", 136: "cp950"} | {
    161: "cp1253", 162: "cp1254", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251",
    222: "cp874", 238: "cp1250",
}  # fmt: skip


def read_rtf(content: bytes, name: str) -> Extract:
    """The body with its tables, and then the notes and text boxes, with changes accepted."""
    if not content.removeprefix(b"\xef\xbb\xbf").lstrip().startswith(b"{\\rtf"):
        raise InputError(f"{name}: this is not Rich Text Format, though its name says so")
    reader = _Reader(name)
    reader.read(content)
    body, notes, header = (reader.streams[key].finish() for key in ("body", "notes", "header"))
    extract = compose_with_pictures([*body, *notes], list(reader.pictures()), name)
    created = _CREATED.search(content)
    return replace(
        extract,
        created=b"-".join(created.groups()).decode() if created else None,
        byline="\n".join(passage.text for passage in header).replace("\t", "\n"),
        unread=extract.unread + reader.unread,
    )


@dataclass(slots=True)
class _Group:
    """The settings that hold until a group's closing brace."""

    destination: str | None = "body"
    font: int = 0
    substitutes: int = 1  # how many characters follow a \u for readers that do not know it
    is_hidden: bool = False
    is_deleted: bool = False
    is_raised: bool = False
    in_table: bool = False
    heading_depth: int = 0
    list_depth: int = 0


@dataclass(slots=True)
class _Stream:
    """The passages of the body, of the notes or of the page's header."""

    passages: list[Passage] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    cell: list[Passage] = field(default_factory=list)
    cells: list[list[Passage]] = field(default_factory=list)

    def end_paragraph(self, group: _Group) -> None:
        # A character beyond U+FFFF comes as two halves.
        text = "".join(self.pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        self.pieces = []
        kind = BlockKind.LIST_ITEM if group.list_depth else None
        kind = BlockKind.HEADING if group.heading_depth else kind
        if text := text.strip():
            passage = Passage(text, kind, group.heading_depth or group.list_depth)
            (self.cell if group.in_table else self.passages).append(passage)

    def end_cell(self) -> None:
        self.end_paragraph(_Group(in_table=True))
        self.cells.append(self.cell)
        self.cell = []

    def end_row(self) -> None:
        self.passages += table_row([*self.cells, self.cell] if self.cell else self.cells)
        self.cell, self.cells = [], []

    def finish(self) -> list[Passage]:
        self.end_row()
        self.end_paragraph(_Group())
        return self.passages


class _Reader:
    def __init__(self, name: str) -> None:
        self.streams = {key: _Stream() for key in ("body", "notes", "header")}
        self.unread: list[str] = []
        self._name = name
        self._groups = [_Group()]
        self._pictures: list[list[bytes]] = []
        self._encoding = "cp1252"
        self._font_encodings: dict[int, str] = {}
        self._to_skip = 0
        self._is_optional = False

    def read(self, content: bytes) -> None:
        position = content.index(b"{")
        while token := _TOKEN.search(content, position):
            position = token.end()
            if token["word"] == b"bin":
                position += max(int(token["number"] or 0), 0)
                self._add_bytes(content[token.end() : position].hex().encode(), only_picture=True)
            elif token["brace"]:
                self._brace(token["brace"])
                if len(self._groups) == 1:
                    return
            elif token["text"] and not token["text"].isascii():
                # The format is ASCII, but scripts that fill in a template write UTF-8 into it.
                self._add(decode(token["text"], self._name, self._encoding)[self._to_skip :])
                self._to_skip = 0
            elif token["text"] or token["bytes"]:
                escaped = (token["bytes"] or b"").replace(b"\\'", b"").decode()
                self._add_bytes(token["text"] or bytes.fromhex(escaped))
            else:
                word = (token["word"] or token["symbol"]).decode("latin-1")
                self._control(word, int(token["number"] or 1))
        self.unread.append("it breaks off before its end")

    def pictures(self) -> Iterator[bytes]:
        for pieces in self._pictures:
            try:
                yield bytes.fromhex(b"".join(pieces).decode("latin-1"))
            except ValueError:
                yield b""

    def _brace(self, brace: bytes) -> None:
        self._to_skip = 0
        if brace == b"{":
            if len(self._groups) > MAX_GROUP_DEPTH:
                raise LimitError(f"{self._name}: nested deeper than the limit of {MAX_GROUP_DEPTH}")
            self._groups.append(replace(self._groups[-1]))
            return
        closed = self._groups.pop()
        if (
            closed.destination != self._groups[-1].destination
            and closed.destination in self.streams
        ):
            self.streams[closed.destination].end_paragraph(closed)

    def _add_bytes(self, content: bytes, only_picture: bool = False) -> None:
        group = self._groups[-1]
        if group.destination == "picture":
            self._pictures[-1].append(content)
        elif not only_picture:
            content, self._to_skip = content[self._to_skip :], max(self._to_skip - len(content), 0)
            self._add(
                content.decode(self._font_encodings.get(group.font, self._encoding), "replace")
            )

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        stream = self.streams.get(group.destination or "")
        if stream and text and not (group.is_hidden or group.is_deleted):
            stream.pieces.append(
                raised_text(text, "".join(stream.pieces[-4:])) if group.is_raised else text
            )

    def _control(self, word: str, number: int) -> None:
        group = self._groups[-1]
        stream = self.streams.get(group.destination or "")
        was_optional, self._is_optional = self._is_optional, word == "*"
        if stream and word in _UNREAD:
            self.unread.append(_UNREAD[word])
        if was_optional and word not in _WANTED:
            group.destination = None
        elif word in _DESTINATIONS and group.destination:
            group.destination = _DESTINATIONS[word]
            group.is_raised = group.in_table = False
            self._pictures += [[]] * (word == "pict")
        elif word in _SIGNS:
            self._add(_SIGNS[word])
        elif word == "u":
            self._add(chr(number % 0x10000))
            self._to_skip = group.substitutes
        elif stream and word in _PARAGRAPH_ENDS and not group.is_deleted:
            stream.end_paragraph(group)
        elif stream and word == "cell":
            stream.end_cell()
        elif stream and word == "row":
            stream.end_row()
        else:
            self._set(group, word, number)

    def _set(self, group: _Group, word: str, number: int) -> None:
        for setting, value in _settings(word, number).items():
            setattr(group, setting, value)
        if word == "ls":
            group.list_depth = group.list_depth or 1
        elif word == "fcharset" and number in _CHARACTER_SETS:
            self._font_encodings[group.font] = _CHARACTER_SETS[number]
        elif word in ("ansicpg", "mac"):
            is_mac = word == "mac" or number == 10000
            with suppress(LookupError):
                self._encoding = codecs.lookup("mac_roman" if is_mac else f"cp{number}").name


def _settings(word: str, number: int) -> dict[str, int]:
    """What a control word changes in its group."""
    match word:
        case "pard":
            return {"in_table": False, "heading_depth": 0, "list_depth": 0}
        case "plain":
            return {"is_hidden": False, "is_deleted": False, "is_raised": False}
        case "outlinelevel":
            return {"heading_depth": number + 1 if 0 <= number < 9 else 0}
        case "ilvl":
            return {"list_depth": number + 1 if 0 <= number < 9 else 0}
        case "nosupersub" | "sub":
            return {"is_raised": False}
    return {_SETTINGS[word]: max(number, 0)} if word in _SETTINGS else {}
