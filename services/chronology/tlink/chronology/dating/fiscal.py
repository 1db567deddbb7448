"""Moves a fiscal year, half or quarter to where a document's own calendar has it."""

import datetime
import re

from tlink.chronology.dating.period import DAY, Period, date_of, period_of
from tlink.document import Time
from tlink.document.values import read_value

_FISCAL = re.compile(r"(?i)\b(?:fiscal|financial|fy)(?![a-z])")


def stated_period(time: Time, fiscal_start: int | None) -> Period | None:
    """The period of a time's value. A fiscal year is named for the year in which it ends."""
    period, value = period_of(time.value), read_value(time.value)
    is_of_accounts = value.unit == "year" or value.season[:1] in ("Q", "H")
    if not (period and fiscal_start and is_of_accounts and _FISCAL.search(time.text)):
        return period
    first, following = date_of(period), date_of(period._replace(first=period.last + 1))
    if not (first and following and first.year > 1):
        return period
    start, end = (_earlier(day, (13 - fiscal_start) % 12) for day in (first, following))
    return Period(start * DAY, end * DAY - 1, label=f"fiscal {period.label}")


def _earlier(first_of_month: datetime.date, months: int) -> int:
    year, month = divmod(first_of_month.year * 12 + first_of_month.month - 1 - months, 12)
    return datetime.date(year, month + 1, 1).toordinal()
