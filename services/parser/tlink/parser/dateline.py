"""A document's own date, as the head of its text gives it: "ROME, March 13, 2024 (AP) -"."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import cast

from tlink.document import Document
from tlink.document.model import DateOrder, DateSource
from tlink.english.dates import WEEKDAY, WHOLE_DATE
from tlink.formats.dates import parse_date
from tlink.runtime.errors import InputError

_HEAD_CHARACTERS = 1200
_HEAD_LINES = 10
_LONGEST_HEADING = 120

_YEAR = re.compile(r"\d(?:\d{3}|/\d\d)")
"""Every whole date has one, and it is far quicker to look for."""
_DASH = re.compile(r" ?[-–—]+ ?")
_RUNS_ON = re.compile(r"\b(?:on|by|of|since|until|from|to|for|and|before|after)$")
_WEEKDAY = rf"(?i:{WEEKDAY},?\ )"
_CLOCK = r"""(?i:\d\d?[:.]\d\d(?::\d\d(?:\.\d+)?)?(?:\ ?[ap]\.?m\.?)?|\d\d?\ ?[ap]\.?m\.?)
    (?:\ ?[A-Z]{1,4}|\ ?[+-][\d:]{4,5})?"""
_NAME = r"(?!(?:On|In|By|From|Since|Until|After|Before|Due)\b)[A-Z][\w.'’/-]*(?:\ [\w.'’/-]+){0,3}"
_LABEL = r"""(?i:(?:first\ |originally\ )?
    (?:dated?|published|posted|sent|issued|released|filed|written|decided)(?:\ (?:time|date))?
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


def with_own_date(document: Document) -> Document:
    """The document, dated by its dateline if it brings no date. An ambiguous one is not guessed."""
    if document.date is None and (spelling := dateline(document.text)):
        with suppress(InputError):
            day = parse_date(spelling, cast(DateOrder | None, document.date_order))
            return replace(document, date=day, date_source=DateSource.DATELINE.value)
    return document


def dateline(text: str) -> str | None:
    """The date, as spelled, that heads a text: alone on a line, after a label, or after a place."""
    head = unicodedata.normalize("NFC", text[:_HEAD_CHARACTERS])
    lines = filter(None, map(str.strip, head.splitlines()))
    updates: list[str] = []
    bare: list[str] = []
    in_heading = True
    for line in islice(lines, _HEAD_LINES):
        line = " ".join(line.split())
        date = _YEAR.search(line, 0, _LONGEST_HEADING) and WHOLE_DATE.search(
            line, 0, _LONGEST_HEADING
        )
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
    return bool(dash and (in_brackets or WHOLE_DATE.match(line, dash.end())))
