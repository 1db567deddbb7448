"""Finds a document's date in what its file states, and never by the clock or the file system."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import PurePath

from tlink.archive.source import DateSource, Reading, Source
from tlink.formats.dates import parse_date
from tlink.formats.documents.extract import Extract
from tlink.runtime.errors import InputError

_HEAD_CHARACTERS = 1200
_HEAD_LINES = 10
_LONGEST_HEADING = 120

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = re.compile(
    rf"""(?ix)(?<![a-z\d])(?:
        {_MONTH}[ _-]*{_DAY}(?:\ ?,\ ?|[ _-])\d{{4}}
      | {_DAY}[ _.-]*(?:of\ )?{_MONTH}[ ,_-]*\d{{4}}
      | \d{{4}}(?P<a>[-/._ ])(?:\d\d?|{_MONTH})(?P=a)\d\d?
      | \d\d?(?P<b>[-/._])\d\d?(?P=b)\d{{4}}
      | \d\d?/\d\d?/\d\d
    )(?!\d)"""
)
_COMPACT_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d[01]\d[0-3]\d(?=\D|$|\d{6}(?!\d))")
_YEAR = re.compile(r"(?<![\w$.-])(?:19|20)\d\d\b")
_DATED_FOLDER = re.compile(r"(?:^|/)(\d{4}([-/])\d\d\2\d\d)/[^/]+$")

_DASH = re.compile(r" ?[-–—]+ ?")
_RUNS_ON = re.compile(r"\b(?:on|by|of|since|until|from|to|for|and|before|after)$")
_WEEKDAY = r"(?i:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?\ )"
_CLOCK = r"""(?i:\d\d?[:.]\d\d(?::\d\d(?:\.\d+)?)?(?:\ ?[ap]\.?m\.?)?|\d\d?\ ?[ap]\.?m\.?)
    (?:\ ?[A-Z]{1,4}|\ ?[+-][\d:]{4,5})?"""
_NAME = r"(?!(?:On|In|By|From|Since|Until|After|Before|Due)\b)[A-Z][\w.'’/-]*(?:\ [\w.'’/-]+){0,3}"
_LABEL = r"""(?i:(?:first\ |originally\ )?
    (?:dated?|published|posted|sent|issued|released|filed|written)
    |(?:publication|issue|release|report|meeting)\ date|date\ of\ (?:issue|publication|report)
    |for\ immediate\ release|(?P<update>(?:last\ )?updated))"""
# What a line may hold on each side of its date, if that is to be the date of the document.
_BEFORE = re.compile(
    rf"""(?x)(?:.*(?:[|•·]|\ [-–—]\ ))?\W*
    (?:(?P<label>(?:By\ .{{3,60}}\ )?{_LABEL}(?:\ (?i:on|at))?\W*|By\ .{{3,60}}(?:,|\ on)\ )
      |(?P<place>(?:{_NAME}(?:,\ ?|\ \()){{1,3}}|[A-Z]{{3,}}[A-Z ]*\ ))?
    (?:{_CLOCK},?\ (?:on\ )?)?{_WEEKDAY}?"""
)
_AFTER = re.compile(
    rf"""(?x)(?:(?:T|,?\ (?:at\ |-\ )?){_CLOCK})?\)?\ ?(?P<agency>\([^)]{{1,30}}\)|/[^/]{{1,30}}/)?
    (?:[\s.*_"']*$|\s*[|•·]|,?\s+(?i:by)\ [A-Z]|(?P<text>\s*(?:[-–—_]|:\s)))"""
)


def settle_date(source: Source, extract: Extract | None, reading: Reading) -> None:
    """Gives an undated document the best date that there is, and notes where that came from."""
    if source.document.date:
        source.date_source = source.date_source or DateSource.METADATA
        return
    for origin, spelling in _candidates(source, extract):
        if spelling:
            try:
                source.document.date = parse_date(spelling, reading.date_order)
            except InputError as error:
                source.date_warnings.append(
                    f"{source.document.id}: {origin} not used: {explain(error)}"
                )
            else:
                source.date_source = origin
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


def explain(error: InputError | str) -> str:
    return f"{error}, or give --date-order" if "is ambiguous" in str(error) else str(error)


def dateline(text: str) -> str | None:
    """The date, as spelled, that heads a text: alone on a line, after a label, or after a place."""
    head = unicodedata.normalize("NFC", text[:_HEAD_CHARACTERS])
    lines = filter(None, map(str.strip, head.splitlines()))
    updates: list[str] = []
    bare: list[str] = []
    in_heading = True
    for line in islice(lines, _HEAD_LINES):
        line = " ".join(line.split())
        date = _DATE.search(line, 0, _LONGEST_HEADING)
        before = date and _BEFORE.fullmatch(line, 0, date.start())
        after = date and not _opens_a_range(line, date) and _AFTER.match(line, date.end())
        if date and before and after:
            if before["update"]:
                updates.append(date[0])
            elif before["label"] or after["agency"] or (before["place"] and after["text"]):
                return date[0]
            elif in_heading or bare:
                bare.append(date[0])
        in_heading = in_heading and len(line) < _LONGEST_HEADING and not _RUNS_ON.search(line)
    # Several lines that open with dates are a chronology, and none of them dates the text.
    return next(iter(bare if len(set(bare)) == 1 else updates), None)


def _opens_a_range(line: str, date: re.Match[str]) -> bool:
    """As in "Ada Byron (10 December 1815 – 27 November 1852) was"."""
    dash = _DASH.match(line, date.end())
    in_brackets = line.count("(", 0, date.start()) > line.count(")", 0, date.start())
    return bool(dash and (in_brackets or _DATE.match(line, dash.end())))


def date_in_name(file: str) -> str | None:
    """The one date, as spelled, in a file's name; or that of folders such as 2024/03/13."""
    path = PurePath(file)
    found = {
        match[0] for pattern in (_DATE, _COMPACT_DATE) for match in pattern.finditer(path.name)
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
