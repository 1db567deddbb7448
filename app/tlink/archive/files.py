"""Reads one file, whatever its kind."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

import orjson

from tlink.archive.dating import explain, settle_date
from tlink.archive.source import DateSource, Reading, Source
from tlink.document import Document, Failure
from tlink.formats.extract import Extract
from tlink.formats.text import decode
from tlink.runtime.errors import InputError, LimitError, TlinkError

if TYPE_CHECKING:
    from tlink.archive.cache import Cache

MAX_FILE_BYTES = 256 << 20
"""For a file that is read whole. JSON Lines, CSV and mailboxes stream, and may be of any size."""
MAX_ATTACHMENT_DEPTH = 5

_KINDS = {
    "text": ".txt .text .md .markdown .rst",
    "html": ".html .htm .xhtml",
    "pdf": ".pdf",
    "docx": ".docx",
    "mail": ".eml",
    "mailbox": ".mbox",
    "table": ".csv .tsv .xlsx .xlsm .xls",
    "jsonl": ".jsonl .ndjson",
    "json": ".json",
    "conllu": ".conllu",
    "picture": ".png .jpg .jpeg .gif .tif .tiff .bmp .webp .heic .svg",
    "unsupported": """.doc .rtf .odt .ods .pages .ppt .pptx .msg .pst .epub .mht .mhtml .xml .zip
        .gz .tar .7z .rar .mp3 .mp4 .wav .mov .css .js .py .exe""",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
# For standard input, and for names that say nothing.
_BY_OPENING = {
    "pdf": re.compile(rb"%PDF-"),
    "html": re.compile(rb"(?i)<!doctype html|<html\b"),
    "jsonl": re.compile(rb'\{\s*"'),
    "mailbox": re.compile(rb"From \S+ .*\d\d:\d\d.*\n[\w-]+: "),
    "mail": re.compile(rb"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:Message-ID|MIME-Version|Received):"),
    "conllu": re.compile(rb"(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]+){9}\r?\n"),
}
_REFUSALS = {
    "picture": "a picture has no text to read; if it is a scan, run it through OCR first",
    "unsupported": "not a supported kind of file; save it as text, HTML, PDF, .docx, .eml or CSV",
}
# In UTF-8, and with the usual line ends: this can be streamed.
_JSON_LINE = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{ *"[^\r\n]*(?:\r?\n|\Z)')


class FileReader:
    """With a cache, a web page, PDF or Word file that was read before is not parsed again."""

    def __init__(self, reading: Reading, cache: "Cache | None" = None) -> None:
        self._reading = reading
        self._cache = cache

    def read(self, file: BinaryIO, name: str, depth: int = 0) -> Iterator[Source | Failure]:
        """The dated documents in a file. A fault ends them with a `Failure`."""
        try:
            yield from self._read(file, name, depth)
        except TlinkError as error:
            yield Failure(name, str(error))

    def _read(self, file: BinaryIO, name: str, depth: int) -> Iterable[Source | Failure]:
        file = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
        opening = file.peek(4096)[:4096]
        kind = _kind(name, opening)
        if kind in _REFUSALS:
            raise InputError(f"{name}: {_REFUSALS[kind]}")
        if kind == "table":
            from tlink.archive.tables import read_rows

            return map(self._dated, read_rows(file, name, self._reading))
        if kind in ("jsonl", "json", "conllu"):
            return (self._record(item, name) for item in self._records(file, name, kind, opening))
        if kind == "mailbox":
            return self._mailbox(file, name, depth)
        content = _whole(file, name)
        if kind == "mail":
            return self._mail(content, name, depth)
        return [self._source(self._extract(content, name, kind), name)]

    def _extract(self, content: bytes, name: str, kind: str) -> Extract:
        if kind == "text":
            return Extract(decode(content, name))

        def extract() -> Extract:
            module = import_module(f"tlink.formats.{kind}")  # each is slow to import
            read: Callable[[bytes, str], Extract] = getattr(module, f"read_{kind}")
            return read(content, name)

        return self._cache.extract(content, kind, extract) if self._cache else extract()

    def _records(
        self, file: BinaryIO, name: str, kind: str, opening: bytes
    ) -> Iterable[Document | Failure]:
        from tlink.formats.conllu import read_conllu
        from tlink.formats.jsonl import read_jsonl

        order = self._reading.date_order
        if kind == "jsonl" and _JSON_LINE.match(opening):
            return read_jsonl(file, name, order)
        text = decode(_whole(file, name), name)
        if kind == "conllu":
            return read_conllu(text, name)
        try:
            value = orjson.loads(text)
        except orjson.JSONDecodeError:  # JSON Lines is often saved as .json
            return read_jsonl(re.split(r"\r\n?|\n", text), name, order)
        return read_jsonl(
            map(orjson.dumps, value if isinstance(value, list) else [value]), name, order
        )

    def _mailbox(self, file: BinaryIO, name: str, depth: int) -> Iterator[Source | Failure]:
        from tlink.formats.mail import split_mailbox

        for number, message in enumerate(split_mailbox(file), start=1):
            try:
                yield from self._mail(message, f"{name}#{number}", depth)
            except TlinkError as error:
                yield Failure(f"{name}#{number}", str(error))

    def _mail(self, content: bytes, name: str, depth: int) -> Iterator[Source | Failure]:
        from tlink.formats.mail import read_mail

        if depth > MAX_ATTACHMENT_DEPTH:
            raise LimitError(f"{name}: attached deeper than the limit of {MAX_ATTACHMENT_DEPTH}")
        extracts, attachments = read_mail(content, name)
        yield from (self._source(extract, name) for extract in extracts)
        for attached in attachments:
            yield from self.read(io.BytesIO(attached.content), f"{name}/{attached.name}", depth + 1)

    def _source(self, extract: Extract, name: str) -> Source:
        document = Document(f"{name}#{extract.part}" if extract.part else name, extract.text)
        source = Source(document, name, pages=extract.pages)
        settle_date(source, extract, self._reading)
        if scanned := extract.scanned_pages:
            source.warnings.append(
                f"{name}: scanned pages were not read: {', '.join(map(str, scanned[:20]))}"
            )
        return source

    def _record(self, item: Document | Failure, name: str) -> Source | Failure:
        if isinstance(item, Failure):
            return Failure(item.id, explain(item.reason))
        return self._dated(Source(item, name, DateSource.COLUMN if item.date else None))

    def _dated(self, item: Source | Failure) -> Source | Failure:
        if isinstance(item, Source):
            settle_date(item, None, self._reading)
        return item


def holds_many(name: str) -> bool:
    kind = _BY_SUFFIX.get(PurePath(name).suffix.lower())
    return name == "-" or kind in ("mailbox", "table", "jsonl", "json", "conllu")


def _kind(name: str, opening: bytes) -> str:
    if kind := _BY_SUFFIX.get(PurePath(name).suffix.lower()):
        return kind
    # ASCII alone tells the formats apart, in UTF-16 as well.
    opening = opening.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return next((kind for kind, pattern in _BY_OPENING.items() if pattern.match(opening)), "text")


def _whole(file: BinaryIO, name: str) -> bytes:
    content = bytearray()
    while block := file.read(1 << 20):
        content += block
        if len(content) > MAX_FILE_BYTES:
            raise LimitError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return bytes(content)
