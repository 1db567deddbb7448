"""Reads what a caller gives as documents: files, folders and `Document`s."""

import datetime
import os
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from tlink.api.reporting import Reporter
from tlink.archive.source import ReadingOptions, Source
from tlink.document import Document, Failure
from tlink.document.model import DateOrder, DateSource
from tlink.formats.dates import parse_date

if TYPE_CHECKING:
    from tlink.archive.cache import Cache
    from tlink.archive.inputs import Archive

FilePath: TypeAlias = str | os.PathLike[str]
"""A file or a folder."""
Inputs: TypeAlias = FilePath | Document | Iterable["Inputs"]
"""A path, a document, or any number of either. A str is a path, and `-` is standard input."""


def text(content: str, date: datetime.date | str | None = None, id: str = "text") -> Document:
    """A document of this text, written on `date`, for the functions that take a str as a path."""
    return Document(id, content, None if date is None else read_date(date))


def read_date(date: datetime.date | str, order: DateOrder | None = None) -> datetime.date:
    """The day of a date, a datetime or a spelling such as "13 March 2024"."""
    if isinstance(date, str):
        return parse_date(date, order)
    return date.date() if isinstance(date, datetime.datetime) else date


def take_fields(kind: Any, options: dict[str, Any]) -> dict[str, Any]:
    """Removes the fields of the dataclass `kind` from the options, and returns them."""
    return {each.name: options.pop(each.name) for each in fields(kind) if each.name in options}


def reading_options(options: dict[str, Any]) -> ReadingOptions:
    """The `ReadingOptions` that has these fields, in which a date or a path may be a str."""
    if unknown := options.keys() - {field.name for field in fields(ReadingOptions)}:
        raise TypeError(f"there is no option named {min(unknown)!r}")
    given = {name: value for name, value in options.items() if value is not None}
    if "date" in given:
        given["date"] = read_date(given["date"], given.get("date_order"))
    if "manifest" in given:
        given["manifest"] = Path(given["manifest"])
    return ReadingOptions(**given)


def flattened(inputs: Inputs) -> Iterator[str | Document]:
    """Each path, as a str, and each document."""
    if isinstance(inputs, str | os.PathLike):
        yield os.fspath(inputs)
    elif isinstance(inputs, Document):
        yield inputs
    elif isinstance(inputs, Iterable) and not isinstance(inputs, bytes | dict):
        for each in inputs:
            yield from flattened(each)
    else:
        raise TypeError(f"an input must be a path or a Document, not {type(inputs).__name__}")


def paths_of(places: FilePath | Iterable[FilePath] | None) -> list[Path]:
    """None, one path or several, as a list."""
    if isinstance(places, str | os.PathLike):
        return [Path(places)]
    return list(map(Path, places or ()))


class Collection:
    """The files, folders and documents of one call, to be read once and in order."""

    def __init__(
        self, inputs: Inputs, reading: ReadingOptions, cache: "Cache | None" = None
    ) -> None:
        self._reading = reading
        self._archives: list[Archive] = []
        self._runs = [
            self._archive(run, cache) if is_path else list(map(self._source, run))
            for is_path, run in groupby(flattened(inputs), lambda each: isinstance(each, str))
        ]

    def runs(self) -> Iterator[tuple[bool, Iterable[Source | Failure]]]:
        """The sources in runs, each with whether the caller has had its documents annotated."""
        for run in self._runs:
            if isinstance(run, list):
                yield from groupby(run, lambda source: source.document.is_annotated)
            else:
                yield False, run

    def sources(self, reporter: Reporter) -> Iterator[Source | Failure]:
        """Every source. After the last, it warns of what was amiss in reading them."""
        for run in self._runs:
            yield from run
        self.report(reporter)

    def expected_count(self) -> int | None:
        """About how many documents there are, for a progress bar. None if that is unknown."""
        counts = [len(run) if isinstance(run, list) else run.expected_count() for run in self._runs]
        return None if None in counts else sum(filter(None, counts))

    def unread(self) -> list[str]:
        """A line for each picture, page, sheet or folder that has been passed over."""
        return [line for archive in self._archives for line in archive.remarks.unread]

    def report(self, reporter: Reporter) -> None:
        """Once everything is read, warns of what was amiss, a kind at a time."""
        reporter.warn(*self.unread())
        reporter.warn(*(line for each in self._archives for line in each.remarks.dates))
        reporter.warn(*(line for each in self._archives for line in each.warnings()))

    def _archive(self, paths: Iterable[Any], cache: "Cache | None") -> "Archive":
        from tlink.archive.inputs import Archive

        self._archives.append(Archive(paths, self._reading, cache))
        return self._archives[-1]

    def _source(self, document: Any) -> Source:
        """The caller's document, left unchanged. A copy takes the default date if it has none."""
        if not document.is_annotated:
            document = replace(document, date_order=self._reading.date_order or document.date_order)
            if self._reading.date and not document.date:
                document.date, document.date_source = self._reading.date, DateSource.DEFAULT.value
        is_default = document.date_source == DateSource.DEFAULT
        given = DateSource.DEFAULT if is_default else DateSource.METADATA
        return Source(document, document.id, given if document.date else None)


def read_documents(
    inputs: Inputs, reading: dict[str, Any], reporter: Reporter
) -> Iterator[Document | Failure]:
    """The documents of the inputs, in order. What cannot be read is a `Failure`."""
    sources = Collection(inputs, reading_options(reading)).sources(reporter)
    return (item if isinstance(item, Failure) else item.document for item in sources)
