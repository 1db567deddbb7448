"""The shapes of the dates and clock times that head a diary's day or open a log's line.

Only the shape matters here. The parser works out what they mean.
"""

import re

from tlink.english.dates import MONTH, WEEKDAY

_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DAYS = rf"{_DAY}(?:[-–]{_DAY}(?![:.]\d))?"
_YEAR = r"(?:1[0-9]|20)\d\d\b"
DATE = rf"""(?ix:(?:{WEEKDAY},?[ ]+)?(?:
      \d{{4}}[-/.]\d\d?[-/.]\d\d?(?!\d) | \d\d?(?:/\d\d?/|-\d\d?-)(?:\d\d){{1,2}}\b
    | \d\d?\.\d\d?\.\d{{4}}\b | \d\d?-{MONTH}-(?:\d\d){{1,2}}\b
    | {_DAYS}\.?[ ]+(?:of[ ])?{MONTH}(?:,?[ ]+{_YEAR})?
    | {MONTH},?[ ]+{_YEAR} | {MONTH}[ ]+{_DAYS}(?:,?[ ]*{_YEAR})?
    ))"""
_CLOCK = r"""(?:(?i:\d\d?(?:[:.]\d\d(?::\d\d)?)?[ ]?[ap]\.?m\b\.?|\d{4}[ ]?(?:hrs|hours|z)\b)
    | \d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?!\d))
    (?:Z\b|[+]\d\d:?\d\d|[ ]\(?(?:UTC|[A-Z]{1,3}T)\b\)?)?"""
_CLOCKS = rf"(?:[~≈][ ]?)?{_CLOCK}(?:[ ]?(?:[-–]|to)[ ]?{_CLOCK})?"
_DATE_AND_CLOCK = rf"~?{DATE}(?:(?:T|[-–,@ ]{{1,4}}(?:at[ ])?){_CLOCKS})?"
_LOOSE_DATE = rf"(?i:{_YEAR}(?:[-–]\d{{2,4}})?|{WEEKDAY}|day[ ]\d{{1,3}}\b|\d\d?/\d\d?\b)"

CLOCK_LINE = re.compile(rf"(?x)[\[(]?{_CLOCKS}[\])]?:?")
DATE_LINE = re.compile(
    rf"""(?x)[\[(]?(?:{_DATE_AND_CLOCK}|{_LOOSE_DATE}|(?i:{MONTH}(?<!\.)))[\])]?
    (?:,?[ ]\(?(?i:{WEEKDAY})\)?)?:?"""
)
LEADING_STAMP = re.compile(
    rf"""(?x)[\[(]?(?:
        (?>{_DATE_AND_CLOCK}|{_CLOCKS}(?:,?[ ]{DATE})?)
        (?:[\])]?[ ]*(?:[-–—:|>]+|\.)\s+|[\])]\s+|\s+(?=[A-Z\[<@])|\s{{2,}}|\t|—)
      | (?>{DATE}[T, ]{{1,3}}{_CLOCKS}|\d{{4}}-\d\d-\d\d|(?=\d\d:){_CLOCKS})[ ]
      | {_LOOSE_DATE}(?:,?[ ]{_CLOCKS})?[ ]*(?:[-–—:]+\s+|\t)
    )(?=\S)"""
)
"""A stamp and what parts it from its text. "14 May saw a storm" is prose, and does not match."""
