"""Manifests: tables that give the dates of files."""

import datetime
import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import PurePath
from typing import BinaryIO

from tlink.archive.dating import with_date_advice
from tlink.archive.source import Source
from tlink.archive.tables import DATE_NAMES
from tlink.document import Failure
from tlink.document.model import DateOrder, DateSource
from tlink.formats.tables.date_cells import with_dates
from tlink.formats.tables.table import read_table
from tlink.runtime.errors import InputError

_NAMES = ("manifest.csv", "manifest.tsv", "manifest.xlsx")
_FILE = ("file", "path", "file name", "file path", "document", "name", "id")


def is_manifest(name: str) -> bool:
    """Whether a file of this name is a manifest."""
    return PurePath(name).name.lower() in _NAMES


class Manifest:
    """The dates that a table gives to files.

    A row names one file by its path or, if no other has that name, by the end of its path.

    `faults` are the rows that could not be used.
    """

    def __init__(self, file: BinaryIO, name: str, order: DateOrder | None) -> None:
        table = read_table(file, name, [*_FILE, *DATE_NAMES])
        file_column, date_column = table.column(*_FILE), table.column(*DATE_NAMES)
        self.name = name
        self.faults: list[str] = []
        self._dates: dict[str, datetime.date] = {}
        self._unused: dict[str, str] = {}
        self._row_of_file: dict[str, str] = {}
        self._placed: set[str] = set()
        self._ambiguous: list[str] = []
        for (number, cells), day in with_dates(table, date_column, order):
            listed = cells[file_column].strip()
            if isinstance(day, InputError):
                self.faults.append(f"{name}, row {number}: {with_date_advice(day)}")
            elif day and self._dates.setdefault(_key(listed), day) != day:
                self.faults.append(
                    f"{name}, row {number}: {listed} has another date in an earlier row"
                )
            elif day:
                self._unused[_key(listed)] = listed

    def place(self, files: Iterable[str], folders: Sequence[str] = ()) -> None:
        """Finds each row's file. Paths run from the manifest's own folder, or one of `folders`."""
        by_ending = defaultdict(set)
        for path in map(_absolute_key, files):
            for ending in _endings(path):
                by_ending[ending].add(path)
        bases = [_absolute_key(each) for each in (str(PurePath(self.name).parent), *folders)]
        for row in self._dates:
            exact = (
                path for base in bases if (path := _absolute_key(f"{base}/{row}")) in by_ending
            )
            paths = set(islice(exact, 1)) or by_ending.get(row, set())
            if paths:
                self._placed.add(row)
            # "report" may name report.txt and report.pdf together, but not another folder's.
            if len({os.path.splitext(path)[0] for path in paths}) > 1:  # noqa: PTH122
                self._ambiguous.append(self._unused.pop(row))
            else:
                for path in paths:  # of two rows for one file, the more exact counts
                    self._row_of_file[path] = max(row, self._row_of_file.get(path, ""), key=len)

    def date_of(self, source: Source) -> datetime.date | None:
        """By the document's id or its file. A message that the file quotes keeps its own date."""
        path = _absolute_key(source.file)
        own_row = self._row_of_file.get(path, "")
        rows = [_key(source.document.id)]
        if "#quoted-" not in source.document.id:
            rows += [own_row, *_endings(path)]  # an attachment is not among the files placed
        for row in filter(None, rows):
            if row in self._dates and (row == own_row or row not in self._placed):
                self._unused.pop(row, None)
                return self._dates[row]
        return None

    def warnings(self) -> Iterator[str]:
        """The rows that were ambiguous or never met. Ask once everything is read."""
        for listed in self._ambiguous:
            yield f"{self.name}: several files are named {listed}, so it dates none; give its path"
        if unused := list(self._unused.values()):
            yield f"{self.name}: {len(unused):,} of its files were not met, such as {unused[0]}"


def with_listed_dates(
    items: Iterable[Source | Failure], manifests: Sequence[Manifest]
) -> Iterator[Source | Failure]:
    """Gives sources the dates that manifests list.

    A manifest's date wins over any other, and the first manifest's over the rest.
    """
    for item in items:
        for manifest in manifests:
            if isinstance(item, Source) and (date := manifest.date_of(item)):
                item.document.date, item.date_source = date, DateSource.MANIFEST
                item.date_warnings.clear()
                break
        yield item


def _endings(path: str) -> list[str]:
    """The ways to name a file, from its whole path down to its name without the suffix."""
    parts = path.split("/")
    return [*("/".join(parts[start:]) for start in range(len(parts))), PurePath(path).stem]


def _absolute_key(name: str) -> str:
    return _key(os.path.abspath(name))  # noqa: PTH100 (links are not to be followed)


def _key(name: str) -> str:
    """What Windows, macOS and a person make of one path have in common."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./").casefold()
