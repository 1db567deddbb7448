"""Writes annotated documents, and their timeline, in each format."""

import re
import shutil
import sys
from codecs import BOM_UTF8
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from pathlib import Path
from typing import IO

import orjson

from tlink.archive.source import Source
from tlink.chronology.happenings.reusing import Memory
from tlink.document import Document
from tlink.formats.outputs import check_replaceable
from tlink.protocols.chronology import TimelineOptions
from tlink.reports.layout import printable
from tlink.runtime.destinations import check_not_read
from tlink.runtime.errors import InputError, LimitError, OptionError
from tlink.runtime.files import write_file, writing
from tlink.views.exports import EXPORTS, export
from tlink.views.merged import Timeline, corrected

FORMAT_BY_SUFFIX = {
    ".txt": "text",
    ".json": "json",
    ".jsonl": "json",
    ".tml": "timeml",
    ".xml": "timeml",
    ".html": "html",
    ".htm": "html",
    ".cited.html": "cited",
    **{each.suffix: name for name, each in EXPORTS.items()},
}
_BY_DOCUMENT = ("json", "timeml")
_NARROWEST, _WIDEST = 40, 100


@dataclass(frozen=True, slots=True)
class Output:
    """A file, or standard output if `path` is None. For TimeML, `path` may be a folder.

    With `mentions`, a table has a row for each place that tells an entry.
    """

    format: str
    path: Path | None = None
    mentions: bool = False

    @property
    def is_merged(self) -> bool:
        return self.format not in _BY_DOCUMENT


def format_of(path: Path) -> str | None:
    """The format that a file's name says. Of two endings, such as .timelinejs.json, the longer."""
    endings = ("".join(path.suffixes[-count:]).lower() for count in (2, 1))
    return next(filter(None, map(FORMAT_BY_SUFFIX.get, endings)), None)


def choose_outputs(
    asked: str | None, outs: Sequence[Path], inputs: Sequence[str], *, mentions: bool
) -> list[Output]:
    """Each of `outs`, and standard output if there is none, or none in the format `asked` for."""
    if asked and asked not in FORMAT_BY_SUFFIX.values():
        formats = ", ".join(dict.fromkeys(FORMAT_BY_SUFFIX.values()))
        raise OptionError(f"`format` must be one of {formats}")
    needs_file = EXPORTS[asked] if asked in EXPORTS and not EXPORTS[asked].is_text else None
    outputs = []
    for path in outs:
        named = format_of(path) or (None if needs_file else asked)
        if not named:
            endings = ", ".join(FORMAT_BY_SUFFIX)
            raise OptionError(f"`out` {path}: the name must end in one of {endings}")
        check_not_read(path, inputs)
        check_replaceable(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        outputs.append(Output(named, path, mentions))
    if not outs or (asked and all(output.format != asked for output in outputs)):
        if needs_file:
            raise OptionError(f"{asked} needs a file; add `out` timeline{needs_file.suffix}")
        outputs.append(Output(asked or "text", None, mentions))
    return outputs


def write_outputs(
    sources: Iterable[Source],
    outputs: Sequence[Output],
    options: TimelineOptions,
    left_out: Callable[[], Sequence[str]],
    warn: Callable[..., None],
    memory: Memory | None = None,
) -> Timeline | None:
    """Writes annotated sources to every output. Returns their timeline, if an output shows one.

    `left_out` says, once the sources have been read, which files or parts could not be.
    """
    merged = [output for output in outputs if output.is_merged]
    timeline = Timeline(options)
    with closing(_written(sources, outputs, options, warn)) as written:
        if merged:
            timeline.build_from(written, memory)
        else:
            deque(written, maxlen=0)
    timeline.left_out = list(left_out())
    refusals = []
    for output in merged if timeline.sources else ():
        try:
            write_timeline(timeline, output)
        except (InputError, LimitError) as error:  # what one format cannot hold, the next may
            refusals.append(f"{output.path or output.format} was not written: {error}")
    sys.stdout.flush()
    if refusals:
        raise InputError("; ".join(refusals))
    return timeline if merged else None


def _written(
    sources: Iterable[Source],
    outputs: Sequence[Output],
    options: TimelineOptions,
    warn: Callable[..., None],
) -> Generator[Source, None, None]:
    """Each source, once it is in the outputs that take documents. Those close after the last."""
    with ExitStack() as exits:
        writers = [DocumentWriter(each, exits) for each in outputs if not each.is_merged]
        if options.decisions and writers:  # a decision's document is known once all are read
            sources = list(sources)
            reviewed, warnings = corrected(sources, options)
            warn(*(() if any(each.is_merged for each in outputs) else warnings))
            for source, writer in product(reviewed, writers):
                writer.write(source)
            writers = []
        for source in sources:
            for writer in writers:
                writer.write(source)
            yield source


class DocumentWriter:
    """Writes JSON Lines or TimeML as each document arrives."""

    def __init__(self, output: Output, exits: ExitStack) -> None:
        self._output, self._exits = output, exits
        self._names: set[str] = set()
        self._copies: Counter[str] = Counter()

    @cached_property
    def _file(self) -> IO[bytes]:
        """Opened for the first document, so that a run with none leaves an older result alone."""
        path = self._output.path
        if path is None:
            return sys.stdout.buffer
        return self._exits.enter_context(writing(path))

    def write(self, source: Source) -> None:
        if self._output.format == "json":
            self._write_json(source)
        else:
            self._write_timeml(source.document)

    def _write_json(self, source: Source) -> None:
        from tlink.formats.jsonl import to_record

        record = to_record(source.document)
        record |= {
            "file": source.file,
            "date_source": source.date_source or source.document.date_source,
        }
        if source.pages:
            record["pages"] = source.pages
        if source.unread:
            record["unread"] = source.unread
        self._file.write(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
        self._file.flush()

    def _write_timeml(self, document: Document) -> None:
        from tlink.formats.timeml_writer import write_timeml

        path, name = self._output.path, self._new_name(document.id)
        if path and path.suffix.lower() not in FORMAT_BY_SUFFIX:
            path.mkdir(exist_ok=True)
            check_replaceable(path / f"{name}.tml")
            write_file(path / f"{name}.tml", write_timeml(document).encode())
        elif len(self._names) == 1:
            self._file.write(write_timeml(document).encode())
        else:
            raise InputError("a TimeML file holds one document; use `format` timeml `out` FOLDER")

    def _new_name(self, identifier: str) -> str:
        """An id is any text, so it is cut down to a file name that stays inside the folder."""
        last = identifier.rpartition("/")[2].removesuffix(".txt")
        name = stem = re.sub(r"[^\w.-]+", "_", last).strip("._")[:60] or "document"
        while name.casefold() in self._names:
            self._copies[stem] += 1
            name = f"{stem}-{self._copies[stem] + 1}"
        self._names.add(name.casefold())
        return name


def write_timeline(timeline: Timeline, output: Output) -> None:
    """Writes a timeline to one output. Every format also tells of what was left out."""
    if output.format in EXPORTS:
        content = export(output.format, timeline, mentions=output.mentions)
    elif output.format in ("html", "cited"):
        from tlink.views.page.render import render_page

        content = render_page(timeline, is_cited_only=output.format == "cited").encode()
    else:
        content = _as_text(timeline, is_saved=output.path is not None).encode()
    if output.path:
        write_file(output.path, content)
        return
    content = content.removeprefix(BOM_UTF8)  # it is for Excel, and trips up a pipe's next command
    if output.format in EXPORTS and sys.stdout.isatty():
        content = "".join(f"{printable(line)}\n" for line in content.decode().splitlines()).encode()
    sys.stdout.buffer.write(content)


def _as_text(timeline: Timeline, *, is_saved: bool) -> str:
    from tlink.views.plain import text_lines

    columns = _WIDEST if is_saved else shutil.get_terminal_size((_WIDEST, 0)).columns
    lines = text_lines(timeline, min(max(columns, _NARROWEST), _WIDEST))
    if timeline.left_out and (is_saved or not sys.stdout.isatty()):  # or else it was shown
        listed = (f"  - {line}" for line in timeline.left_out)
        lines = chain(lines, ["", f"Not read: {len(timeline.left_out):,}"], listed)
    return "".join(f"{printable(line)}\n" for line in lines)
