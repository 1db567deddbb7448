"""Reads one file, whatever its kind."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING, BinaryIO

from tlink.archive.dating import explain, settle_date
from tlink.archive.source import Reading, Source
from tlink.archive.tables import opens_with_header, read_rows
from tlink.document import Document, Failure
from tlink.document.model import DateSource
from tlink.formats.documents.extract import Extract
from tlink.formats.json_values import JSON_OPENING
from tlink.formats.mail.envelope import Envelope
from tlink.formats.mail.mime import read_mime, split_mailbox
from tlink.formats.mail.thread import split_text, split_thread
from tlink.formats.text import Lines, decode, opening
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
    "docx": ".docx .docm .dotx",
    "odt": ".odt",
    "rtf": ".rtf",
    "mail": ".eml",
    "mailbox": ".mbox",
    "table": ".csv .tsv .xlsx .xlsm .xls",
    "json": ".jsonl .ndjson .json",
    "conllu": ".conllu",
    "picture": ".png .jpg .jpeg .gif .tif .tiff .bmp .webp",
    "unsupported": """.doc .heic .svg .ods .pages .ppt .pptx .msg .pst .epub .mht .mhtml .xml .zip
        .gz .tar .7z .rar .mp3 .mp4 .wav .mov .css .js .py .exe""",
}
_BY_SUFFIX = {suffix: kind for kind, suffixes in _KINDS.items() for suffix in suffixes.split()}
# For standard input, and for names that say nothing.
_BY_OPENING = {
    "pdf": re.compile(r"%PDF-"),
    "html": re.compile(r"(?i)(?:<\?xml.*?>\s*)?(?:<!doctype html|<html\b)"),
    "rtf": re.compile(r"\{\\rtf"),
    "json": JSON_OPENING,
    "mailbox": re.compile(r"From \S+ .*\d\d:\d\d.*\n[\w-]+: "),
    "mail": re.compile(r"(?i)(?:[\w-]+:.*\n(?:[ \t].*\n)*)*(?:Message-ID|MIME-Version|Received):"),
    "conllu": re.compile(r"(?:#.*\n)*1(?:-\d)?(?:\t[^\t\n]+){9}\r?\n"),
    "unsupported": re.compile(r"<TimeML\b|<\?xml"),
}
_REFUSALS = {
    "unsupported": "not a supported kind of file; save it as text, HTML, PDF, .docx, .eml or CSV",
}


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
        kind = _kind(name, opening(file), self._reading)
        if kind in _REFUSALS:
            raise InputError(f"{name}: {_REFUSALS[kind]}")
        if kind == "table":
            rows = read_rows(file, name, self._reading)
            return (item for row in rows for item in self._row(row, depth))
        if kind in ("json", "conllu"):
            return (self._record(item, name) for item in self._records(file, name, kind))
        if kind == "mailbox":
            return self._mailbox(file, name, depth)
        content = _whole(file, name)
        if kind == "mail":
            return self._mail(read_mime(content, name), name, depth)
        if kind == "text":
            return self._text(decode(content, name), name, depth)
        return [self._source(self._extract(content, name, kind), name)]

    def _extract(self, content: bytes, name: str, kind: str) -> Extract:
        def extract() -> Extract:
            module = import_module(f"tlink.formats.documents.{kind}")  # each is slow to import
            read: Callable[[bytes, str], Extract] = getattr(module, f"read_{kind}")
            return read(content, name)

        return self._cache.extract(content, kind, extract) if self._cache else extract()

    def _records(self, file: BinaryIO, name: str, kind: str) -> Iterable[Document | Failure]:
        from tlink.formats.corpora.conllu import read_conllu
        from tlink.formats.jsonl import read_jsonl

        if kind == "conllu":
            return read_conllu(decode(_whole(file, name), name), name)
        reading = self._reading
        keys = {"text": reading.text_column, "date": reading.date_column, "id": reading.id_column}
        own_keys = {ours: theirs for ours, theirs in keys.items() if theirs}
        lines = Lines(file, name, errors="surrogateescape")  # a damaged line then fails alone
        return read_jsonl(lines, name, reading.date_order, own_keys=own_keys)

    def _mailbox(self, file: BinaryIO, name: str, depth: int) -> Iterator[Source | Failure]:
        for number, message in enumerate(split_mailbox(file), start=1):
            try:
                yield from self._mail(
                    read_mime(message, f"{name}#{number}"), f"{name}#{number}", depth
                )
            except TlinkError as error:
                yield Failure(f"{name}#{number}", str(error))

    def _text(self, text: str, name: str, depth: int) -> Iterable[Source | Failure]:
        if _BY_OPENING["mail"].match(text):
            return self._mail(read_mime(text.encode(), name), name, depth)
        return [self._source(part, name) for part in split_text(text, self._reading.date_order)]

    def _row(self, row: Source | Failure, depth: int) -> Iterable[Source | Failure]:
        """A table's row, and the messages that its text quotes."""
        if isinstance(row, Failure):
            return [row]
        text, identifier = row.document.text, row.document.id
        if not _BY_OPENING["mail"].match(text) and split_text(text) == [Extract(text)]:
            return [self._dated(row)]
        try:
            own, *others = self._text(text, identifier, depth)
        except TlinkError as error:
            return [Failure(identifier, f"{row.file}: {error}")]
        if row.document.date and isinstance(own, Source):
            own.document.date, own.date_source = row.document.date, row.date_source
        items = (own, *others)
        return [
            replace(item, file=row.file) if isinstance(item, Source) else item for item in items
        ]

    def _mail(self, mail: Envelope, name: str, depth: int) -> Iterator[Source | Failure]:
        if depth > MAX_ATTACHMENT_DEPTH:
            raise LimitError(f"{name}: attached deeper than the limit of {MAX_ATTACHMENT_DEPTH}")
        extracts = split_thread(mail.body, mail.header, self._reading.date_order)
        extracts[0].unread += mail.unread
        yield from (self._source(extract, name) for extract in extracts)
        for attached in mail.attachments:
            path = f"{name}/{attached.name}"
            if isinstance(attached.content, bytes):
                yield from self.read(io.BytesIO(attached.content), path, depth + 1)
            else:
                yield from self._mail(attached.content, path, depth + 1)

    def _source(self, extract: Extract, name: str) -> Source:
        document = Document(f"{name}#{extract.part}" if extract.part else name, extract.text)
        document.blocks, document.message = extract.blocks, extract.message
        unread = [f"{name}: {part}" for part in extract.unread]
        source = Source(document, name, pages=extract.pages, unread=unread)
        settle_date(source, extract, self._reading)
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
    return name == "-" or kind in ("mailbox", "table", "json", "conllu")


def _kind(name: str, start: str, reading: Reading) -> str:
    by_opening = (kind for kind, pattern in _BY_OPENING.items() if pattern.match(start))
    kind = _BY_SUFFIX.get(PurePath(name).suffix.lower()) or next(by_opening, "text")
    return "table" if kind == "text" and opens_with_header(start, reading) else kind


def _whole(file: BinaryIO, name: str) -> bytes:
    content = bytearray()
    while block := file.read(1 << 20):
        content += block
        if len(content) > MAX_FILE_BYTES:
            raise LimitError(f"{name}: larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return bytes(content)
