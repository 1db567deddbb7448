"""Writes annotated documents, and their timeline, in each format."""

import io
import re
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

import orjson

from tlink.archive.source import Source
from tlink.cli.output import printable
from tlink.formats.jsonl import to_record
from tlink.runtime.errors import InputError
from tlink.timeline.merged import Timeline

FORMAT_BY_SUFFIX = {
    ".txt": "text",
    ".json": "json",
    ".jsonl": "json",
    ".tml": "timeml",
    ".xml": "timeml",
    ".html": "html",
    ".htm": "html",
    ".csv": "csv",
    ".xlsx": "xlsx",
}
_BY_DOCUMENT = ("json", "timeml")


@dataclass(frozen=True, slots=True)
class Output:
    """A file, or standard output if `path` is None. For TimeML, `path` may be a folder."""

    format: str
    path: Path | None = None

    @property
    def is_merged(self) -> bool:
        return self.format not in _BY_DOCUMENT


class DocumentWriter:
    """Writes JSON Lines or TimeML as each document arrives."""

    def __init__(self, output: Output, stdout: BinaryIO, exits: ExitStack) -> None:
        path = output.path
        self._format = output.format
        self._names: set[str] = set()
        self._folder = None
        if path and self._format == "timeml" and path.suffix.lower() not in FORMAT_BY_SUFFIX:
            path.mkdir(exist_ok=True)
            self._folder = path
        self._file = exits.enter_context(path.open("wb")) if path and not self._folder else stdout

    def write(self, source: Source) -> None:
        if self._format == "json":
            record = to_record(source.document)
            record |= {"file": source.file, "date_source": source.date_source}
            if source.pages:
                record["pages"] = source.pages
            self._file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
            self._file.flush()
            return
        from tlink.formats.timeml_writer import write_timeml

        if self._names and not self._folder:
            raise InputError("a TimeML file holds one document; use --format timeml --out FOLDER")
        name, content = self._new_name(source.document.id), write_timeml(source.document).encode()
        if self._folder:
            (self._folder / f"{name}.tml").write_bytes(content)
        else:
            self._file.write(content)

    def _new_name(self, identifier: str) -> str:
        """An id is any text, so it is cut down to a file name that stays inside the folder."""
        last = identifier.rpartition("/")[2].removesuffix(".txt")
        name = stem = re.sub(r"[^\w.-]+", "_", last).strip("._")[:60] or "document"
        copy = 1
        while name.casefold() in self._names:
            copy = max(copy + 1, len(self._names) if copy > 9 else 0)
            name = f"{stem}-{copy}"
        self._names.add(name.casefold())
        return name


def write_timeline(
    timeline: Timeline, output: Output, stdout: BinaryIO, *, width: int, left_out: Sequence[str]
) -> None:
    """`width` is for text. The page lists `left_out`: the reasons why files could not be read."""
    if output.format in ("csv", "xlsx"):
        return _write_table(timeline, output, stdout)
    if output.format == "html":
        from tlink.timeline.page import render_page

        parts: Iterable[str] = [render_page(timeline, left_out)]
    else:
        from tlink.timeline.plain import text_lines

        parts = (f"{printable(line)}\n" for line in text_lines(timeline, width))
    content = "".join(parts).encode()
    if output.path:
        output.path.write_bytes(content)
    else:
        stdout.write(content)
    return None


def _write_table(timeline: Timeline, output: Output, stdout: BinaryIO) -> None:
    from tlink.formats.table import write_csv, write_table
    from tlink.timeline.sheet import COLUMNS, rows

    if output.path:
        write_table(output.path, list(COLUMNS), rows(timeline), list(COLUMNS.values()))
    else:
        text = io.StringIO()
        write_csv(text, list(COLUMNS), rows(timeline))
        stdout.write(text.getvalue().encode())
