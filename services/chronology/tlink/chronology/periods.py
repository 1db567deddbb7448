"""Two times of a sentence that together name one period."""

import datetime
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from tlink.document import Sentence, Time
from tlink.document.ranges import DateRange, date_range
from tlink.document.signals import is_period
from tlink.document.spans import words_of

_MONTHS_IN = {"quarter": 3, "year": 12}
_MONTHS = re.compile(r"P(\d\d?)M")


class Period(NamedTuple):
    days: DateRange
    words: range


def periods_of(sentence: Sentence, times: Sequence[Time]) -> dict[str, Period]:
    """By the id of each of its two times: "from 1914 to 1918", "the six months to 30 June"."""
    periods = {}
    for start, end in pairwise(times):
        first, last = date_range(start.value), date_range(end.value)
        left, right = words_of(sentence, start), words_of(sentence, end)
        days = None
        if first and last and first.first <= last.first and is_period(sentence, left, right):
            days = DateRange(first.first, last.last, f"{first.label} to {last.label}")
        elif last and sentence.words[left.stop : right.start] in (["ended"], ["ending"], ["to"]):
            days = _accounting_period(start, last)
        if days:
            periods[start.id] = periods[end.id] = Period(days, range(left.start, right.stop))
    return periods


def _accounting_period(length: Time, end: DateRange) -> DateRange | None:
    counted = _MONTHS.fullmatch(length.value or "")
    months = int(counted[1]) if counted else _MONTHS_IN.get(length.text.rpartition(" ")[2])
    if not months or not length.text.lower().startswith("the "):
        return None
    try:
        first = datetime.date.fromordinal(end.last + 1) - relativedelta(months=months)
    except ValueError:  # beyond the years that `datetime` holds
        return None
    return DateRange(first.toordinal(), end.last, f"{months} months to {end.label}")
