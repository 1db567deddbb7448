"""The names of months and weekdays, and the ways to spell a date with them."""

import re

MONTH_NAMES = tuple(
    "january february march april may june july august september october november december".split()
)
WEEKDAY_NAMES = tuple("monday tuesday wednesday thursday friday saturday sunday".split())

MONTHS = {"sept": 9} | {
    spelling: number
    for number, name in enumerate(MONTH_NAMES, start=1)
    for spelling in (name, name[:3])
}
"""The number of each month, by its name or abbreviation in lower case."""
WEEKDAYS = {"tues": 2, "weds": 3, "thur": 4, "thurs": 4} | {
    spelling: number
    for number, name in enumerate(WEEKDAY_NAMES, start=1)
    for spelling in (name, name[:3])
}
"""The same for weekdays, from 1 for Monday."""

# Patterns in lower case, for a name or an abbreviation with or without its full stop.
MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![a-z])\.?"
WEEKDAY = rf"(?:{'|'.join(sorted(WEEKDAYS, key=len, reverse=True))})(?![a-z])\.?"

_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
WHOLE_DATE = re.compile(
    rf"""(?ix)(?<![a-z\d])(?:
        {MONTH}[ _-]*{_DAY}(?:\ ?,\ ?|[ _-])\d{{4}}
      | {_DAY}[ _.-]*(?:of\ )?{MONTH}[ ,_-]*\d{{4}}
      | \d{{4}}(?P<a>[-/._ ])(?:\d\d?|{MONTH})(?P=a)\d\d?
      | \d\d?(?P<b>[-/._])\d\d?(?P=b)\d{{4}}
      | \d\d?/\d\d?/\d\d
    )(?!\d)"""
)
"""Finds a day, month and year in a line or a file's name."""
