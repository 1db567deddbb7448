"""Tells what kind of file something is, by its name or else by how it begins."""

import re
from pathlib import PurePath
from typing import BinaryIO

from tlink.archive.source import ReadingOptions
from tlink.archive.tables import opens_with_header
from tlink.formats.json_values import JSON_OPENING
from tlink.runtime.errors import LimitError

MAX_FILE_BYTES = 256 << 20
"""For a file that is read whole. JSON Lines, CSV and mailboxes stream, and may be of any size."""

MIME_OPENING = re.compile(
    r"""(?ix)(?:[\w-]+:[^\r\n]*+(?:\r\n?|\n)(?:[ \t][^\r\n]*+(?:\r\n?|\n))*)*
    (?:Message-ID:|MIME-Version:|Received:\ (?:from|by)\ \S+\s+(?:\(|by\ |with\ ))"""
)

_KINDS = {
    "text": ".txt .text .md .markdown .rst",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx .docm .dotx",
    "odt": ".odt",
    "rtf": ".rtf",
    "mail": ".eml",
    "mailbox": ".mbox",
    "msg": ".msg",
    "pst": ".pst .ost",
    "zip": ".zip",
    "table": ".csv .tsv .xlsx .xlsm .xls",
    "json": ".jsonl .ndjson .json",
    "conllu": ".conllu",
    "corpus": ".tml .xml",
    "picture": ".png .jpg .jpeg .gif .tif .tiff .bmp .webp",
    "unsupported": """.doc .heic .svg .ods .pages .ppt .pptx .epub .mht .mhtml
        .gz .tar .7z .rar .mp3 .mp4 .wav .mov .css .js .py .exe""",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
# For standard input, and for names that say nothing.
_BY_OPENING = {
    "pdf": re.compile(r"%PDF-\d\.\d\s*(?:[\r\n%]|$)"),
    "html": re.compile(r"(?i)(?:<\?xml.*?>\s*)?(?:<!doctype html|<html\b)"),
    "rtf": re.compile(r"\{\\rtf"),
    "json": JSON_OPENING,
    "mailbox": re.compile(r"From \S+ .*\d\d:\d\d.*\n[\w-]+: "),
    "mail": MIME_OPENING,
    "conllu": re.compile(r"(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]+){9}\r?\n"),
    "unsupported": re.compile(r"<TimeML\b|<\?xml"),
}


def kind_by_name(name: str) -> str | None:
    """The kind of file that a name's suffix says, if any."""
    return _BY_SUFFIX.get(PurePath(name).suffix.lower())


def kind_of(name: str, opening: str, reading: ReadingOptions) -> str:
    """The kind of a file.

    The name decides, unless it is wrong beyond doubt: many a .doc is rich text or a web page.
    """
    named = kind_by_name(name)
    found = next((kind for kind, pattern in _BY_OPENING.items() if pattern.match(opening)), None)
    is_misnamed = found in ("pdf", "rtf") or (found == "html" and name.lower().endswith(".doc"))
    kind = (None if is_misnamed else named) or found or "text"
    return "table" if kind == "text" and opens_with_header(opening, reading) else kind


def holds_many(name: str) -> bool:
    """Whether a file of this name may hold many documents."""
    return name == "-" or kind_by_name(name) in ("mailbox", "pst", "zip", "table", "json", "conllu")


def read_whole(file: BinaryIO, name: str) -> bytes:
    """The file's content, unless it is past the limit."""
    content = bytearray()
    while block := file.read(1 << 20):
        content += block
        if len(content) > MAX_FILE_BYTES:
            raise LimitError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return bytes(content)
