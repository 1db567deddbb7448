"""Reads one file, whatever its kind, and the files that are packed or attached inside it."""

import io
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, BinaryIO
from zipfile import ZipInfo

from tlink.archive.dating import settle_date, with_date_advice
from tlink.archive.kinds import MIME_OPENING, kind_by_name, kind_of, read_whole
from tlink.archive.manifests import Manifest, is_manifest, with_listed_dates
from tlink.archive.source import ReadingOptions, Remarks, Source
from tlink.archive.tables import read_row_documents
from tlink.archive.zipped import Unpacked, Zip
from tlink.document import Document, Failure
from tlink.document.model import DateSource
from tlink.formats.documents.extract import Extract
from tlink.formats.mail.envelope import Envelope
from tlink.formats.mail.mime import read_mime, split_mailbox
from tlink.formats.mail.thread import split_printout, split_text, split_thread
from tlink.formats.outputs import holds_own_output
from tlink.formats.text import Lines, decode, opening_text
from tlink.runtime.errors import InputError, LimitError, TlinkError
from tlink.runtime.files import write_file

if TYPE_CHECKING:
    from tlink.archive.cache import Cache

Items = Iterable[Source | Failure]

MAX_NESTING = 5
"""How deep attachments and zips may lie inside one another."""
_UNSUPPORTED = "not a supported kind of file; save it as text, HTML, PDF, .docx, .eml or CSV"


def failing_alone(name: str, read: Callable[[], Items]) -> Iterator[Source | Failure]:
    """What `read` gives. A fault of any kind ends it with a `Failure`, so that the rest go on."""
    try:
        yield from read()
    except TlinkError as error:
        yield Failure(name, str(error))
    except OSError as error:
        yield Failure(name, f"{name}: {error.strerror or error}")
    except Exception as error:  # noqa: BLE001 (libraries raise all sorts on files that are damaged)
        cause = f"{type(error).__name__}: {str(error)[:200]}"
        yield Failure(name, f"{name}: this could not be read, and may be damaged ({cause})")


class FileReader:
    """Turns a file into sources.

    With a cache, a web page, PDF or Word file that was read before is not parsed again.
    """

    def __init__(
        self, reading: ReadingOptions, remarks: Remarks, cache: "Cache | None" = None
    ) -> None:
        self._reading, self._remarks, self._cache = reading, remarks, cache
        self._unpacked = Unpacked()

    def read(self, file: BinaryIO, name: str) -> Iterator[Source | Failure]:
        """The dated documents in a file, and a `Failure` for each that cannot be read."""
        self._unpacked = Unpacked()
        return failing_alone(name, partial(self._read, file, name, 0))

    def read_corpus(self, path: Path, name: str) -> Items:
        from tlink.formats.corpus import read_corpus

        return [self._dated(Source(document, name)) for document in read_corpus([path]).documents]

    def _read(self, file: BinaryIO, name: str, depth: int) -> Items:
        _check_depth(name, depth)
        file = file if isinstance(file, io.BufferedReader) else io.BufferedReader(file)  # type: ignore[type-var]
        match kind := kind_of(name, opening_text(file), self._reading):
            case "table" | "json" | "conllu":
                return self._unless_all_empty(self._records(file, name, kind, depth), name)
            case "mail" | "mailbox" | "msg" | "pst":
                return self._messages(file, name, kind, depth)
            case "zip":
                return self._zip(file, name, depth)
            case "text":
                if not (text := decode(read_whole(file, name), name)).strip():
                    self._remarks.warnings.append(f"{name}: the file is empty")
                return self._text(text, name, depth)
            case "corpus":
                return self._packed_corpus(read_whole(file, name), name)
            case "unsupported":
                raise InputError(f"{name}: {_UNSUPPORTED}")
        extract = self._extract(read_whole(file, name), name, kind)
        parts = split_printout(extract, self._reading.date_order)
        return [self._source(part, name) for part in parts]

    def _extract(self, content: bytes, name: str, kind: str) -> Extract:
        def extract() -> Extract:
            module = import_module(f"tlink.formats.documents.{kind}")  # each is slow to import
            read: Callable[[bytes, str], Extract] = getattr(module, f"read_{kind}")
            return read(content, name)

        return self._cache.extract(content, name, kind, extract) if self._cache else extract()

    def _records(self, file: BinaryIO, name: str, kind: str, depth: int) -> Items:
        from tlink.formats.corpora.conllu import read_conllu
        from tlink.formats.jsonl import read_jsonl

        reading = self._reading
        if kind == "table":
            rows = read_row_documents(file, name, reading, self._remarks)
            return (item for row in rows for item in self._row(row, depth))
        keys = {"text": reading.text_column, "date": reading.date_column, "id": reading.id_column}
        own_keys = {ours: theirs for ours, theirs in keys.items() if theirs}
        records: Iterable[Document | Failure] = (
            read_conllu(decode(read_whole(file, name), name), name)
            if kind == "conllu"
            else read_jsonl(Lines(file, name), name, reading.date_order, own_keys=own_keys)
        )
        return (self._record(item, name) for item in records)

    def _record(self, item: Document | Failure, name: str) -> Source | Failure:
        if isinstance(item, Failure):
            return Failure(item.id, with_date_advice(item.reason))
        return self._dated(Source(item, name, DateSource.COLUMN if item.date else None))

    def _row(self, row: Source | Failure, depth: int) -> Items:
        """A table's row, and the messages that its text quotes."""
        if isinstance(row, Failure):
            return [row]
        text, name = row.document.text, row.document.id
        if not MIME_OPENING.match(text) and split_text(text) == [Extract(text)]:
            return [self._dated(row)]
        own, *others = failing_alone(name, partial(self._text, text, name, depth))
        if isinstance(own, Source) and row.document.date:
            own.document.date, own.date_source = row.document.date, row.date_source
        items = (own, *others)
        return [
            replace(each, file=row.file) if isinstance(each, Source) else each for each in items
        ]

    def _unless_all_empty(self, items: Items, name: str) -> Items:
        is_filled: set[bool] = set()
        for item in items:
            if isinstance(item, Source):
                is_filled.add(bool(item.document.text.strip()))
            yield item
        if is_filled == {False}:
            advice = "name another with `text_column`"
            self._remarks.warnings.append(
                f"{name}: the text column is empty in every row; {advice}"
            )

    def _text(self, text: str, name: str, depth: int) -> Items:
        if MIME_OPENING.match(text):
            return self._mail(read_mime(text.encode(errors="replace"), name), name, depth)
        return [self._source(part, name) for part in split_text(text, self._reading.date_order)]

    def _messages(self, file: BinaryIO, name: str, kind: str, depth: int) -> Items:
        from tlink.formats.mail.outlook import read_msg, read_pst

        found: Iterable[tuple[str, Callable[[str], Envelope]]]
        if kind == "mailbox":
            numbered = enumerate(split_mailbox(file), start=1)
            found = ((f"{name}#{n}", partial(read_mime, message)) for n, message in numbered)
        elif kind == "pst":
            found = read_pst(file, name, self._remarks.unread)
        else:
            found = [
                (name, partial(read_msg if kind == "msg" else read_mime, read_whole(file, name)))
            ]
        for own_name, read in found:
            yield from failing_alone(own_name, partial(self._opened_mail, read, own_name, depth))

    def _opened_mail(self, read: Callable[[str], Envelope], name: str, depth: int) -> Items:
        return self._mail(read(name), name, depth)

    def _mail(self, mail: Envelope, name: str, depth: int) -> Items:
        _check_depth(name, depth)
        extracts = split_thread(mail.body, mail.header, self._reading.date_order)
        extracts[0].unread += mail.unread
        yield from (self._source(extract, name) for extract in extracts)
        for attached in mail.attachments:
            path = f"{name}/{attached.name}"
            if isinstance(attached.content, bytes):
                read = partial(self._read, io.BytesIO(attached.content), path, depth + 1)
            else:
                read = partial(self._mail, attached.content, path, depth + 1)
            for item in failing_alone(path, read):
                # Most pictures in mail are photographs and logos, so one with no text is no error.
                if isinstance(item, Failure) and kind_by_name(path) == "picture":
                    self._remarks.unread.append(item.reason)
                else:
                    yield item

    def _zip(self, file: BinaryIO, name: str, depth: int) -> Items:
        # A zip is read from its end, which is slow inside another and impossible in a pipe.
        file = file if depth == 0 and file.seekable() else io.BytesIO(read_whole(file, name))
        archive = Zip(file, name, self._unpacked)
        manifests: list[Manifest] = []

        def read_member(member: ZipInfo, path: str) -> Items:
            with archive.open(member, path) as content:
                if is_manifest(path):
                    manifests.append(Manifest(content, path, self._reading.date_order))
                    folder = f"{PurePath(path).parent}/"
                    manifests[-1].place(
                        each for each, _ in archive.members if each.startswith(folder)
                    )
                    yield from (Failure(path, fault) for fault in manifests[-1].faults)
                elif holds_own_output(content):
                    self._remarks.own_outputs.append(path)
                else:
                    yield from self._read(content, path, depth + 1)

        for path, member in sorted(archive.members, key=lambda each: not is_manifest(each[0])):
            items = failing_alone(path, partial(read_member, member, path))
            yield from with_listed_dates(items, manifests)
        self._remarks.warnings += [line for each in manifests for line in each.warnings()]
        if not archive.members:
            raise InputError(f"{name}: there are no files in it")

    def _packed_corpus(self, content: bytes, name: str) -> Items:
        """The readers of corpora take a path."""
        from tlink.formats.corpus import is_corpus

        with TemporaryDirectory() as folder:
            path = Path(folder, PurePath(name).name)
            write_file(path, content, private=True)
            if not is_corpus(path):
                raise InputError(f"{name}: {_UNSUPPORTED}")
            try:
                return self.read_corpus(path, name)
            except InputError as error:
                raise InputError(str(error).replace(str(path), name)) from error

    def _source(self, extract: Extract, name: str) -> Source:
        document = Document(f"{name}#{extract.part}" if extract.part else name, extract.text)
        document.blocks, document.message = extract.blocks, extract.message
        unread = [f"{name}: {part}" for part in extract.unread]
        source = Source(document, name, pages=extract.pages, unread=unread)
        settle_date(source, extract, self._reading)
        return source

    def _dated(self, source: Source) -> Source:
        settle_date(source, None, self._reading)
        return source


def _check_depth(name: str, depth: int) -> None:
    if depth > MAX_NESTING:
        raise LimitError(f"{name}: attached or packed deeper than the limit of {MAX_NESTING}")
