"""Finds a document's date in what its file states, and never by the clock or the file system."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePath

from tlink.archive.source import ReadingOptions, Source
from tlink.document.model import DateSource
from tlink.english.dates import WHOLE_DATE
from tlink.formats.dates import parse_date
from tlink.formats.documents.extract import Extract
from tlink.parser.dateline import dateline
from tlink.runtime.errors import InputError

_COMPACT_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[01]\d[0-3]\d(?=\D|$|\d{6}(?!\d))")
_YEAR = re.compile(r"(?<![\w$.-])(?:19|20)\d\d\b")
_DATED_FOLDER = re.compile(r"(?:^|/)(\d{4}([-/])\d\d\2\d\d)/[^/]+$")


def settle_date(source: Source, extract: Extract | None, reading: ReadingOptions) -> None:
    """Gives an undated document the best date that there is, and notes where that came from."""
    if source.document.date:
        source.date_source = source.date_source or DateSource.METADATA
        return
    is_ambiguous = False
    for origin, spelling in _candidates(source, extract):
        if spelling:
            try:
                source.document.date = parse_date(spelling, reading.date_order)
            except InputError as error:
                is_ambiguous |= _is_ambiguous(error)
                source.date_warnings.append(
                    f"{source.document.id}: {origin} not used: {with_date_advice(error)}"
                )
            else:
                source.date_source = origin
                return
    if is_ambiguous:  # it has a date of its own, which a default must not stand in for
        return
    if reading.date:
        source.document.date, source.date_source = reading.date, DateSource.DEFAULT
    elif extract and extract.created:
        _settle_by_creation(source, extract.created)


def _settle_by_creation(source: Source, spelling: str) -> None:
    """A file that was made from a template keeps the template's date, years before its text."""
    with suppress(InputError):
        created = parse_date(spelling)
        years = [int(year) for year in _YEAR.findall(source.document.text)]
        if sum(year > created.year + 1 for year in years) > len(years) / 2:
            source.date_warnings.append(
                f"{source.document.id}: creation date not used: the text tells of years"
                f" after {created}"
            )
        else:
            source.document.date, source.date_source = created, DateSource.CREATION


def with_date_advice(error: InputError | str) -> str:
    """The error's words and, if a date was ambiguous, the option that settles it."""
    return f"{error}, or give `date_order`" if _is_ambiguous(error) else str(error)


def _is_ambiguous(error: InputError | str) -> bool:
    return "is ambiguous" in str(error)


def date_in_name(file: str) -> str | None:
    """The one date, as spelled, in a file's name; or that of folders such as 2024/03/13."""
    path = PurePath(file)
    found = {
        match[0] for pattern in (WHOLE_DATE, _COMPACT_DATE) for match in pattern.finditer(path.name)
    }
    if found:
        return found.pop() if len(found) == 1 else None
    folder = _DATED_FOLDER.search(path.as_posix())
    return folder[1] if folder else None


def _candidates(source: Source, extract: Extract | None) -> Iterator[tuple[DateSource, str | None]]:
    if extract:
        yield DateSource.METADATA, extract.published
    yield DateSource.DATELINE, dateline(source.document.text)
    # The name of a table, such as export-2024-03-13.csv, says nothing of its rows.
    if extract and not extract.part:
        yield DateSource.DATELINE, dateline(extract.byline)
        yield DateSource.FILE_NAME, date_in_name(source.file)
