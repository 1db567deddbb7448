"""A TIMEX3 value, read into its parts."""

import re
from functools import lru_cache
from typing import NamedTuple

PARTS_OF_DAY = {
    "MO": "morning",
    "DT": "daytime",
    "MI": "midday",
    "AF": "afternoon",
    "EV": "evening",
    "NI": "night",
}
_CLOCK = re.compile(r"T(\d\d)(?::(\d\d)(:\d\d)?)?")


class TimeValue(NamedTuple):
    """`clock` is "14:05" or "14:05:30", and `part_of_day` is a word such as "morning"."""

    clock: str | None = None
    part_of_day: str | None = None


@lru_cache(maxsize=4096)
def read_value(value: str | None) -> TimeValue:
    if clock := _CLOCK.search(value or ""):
        return TimeValue(f"{clock[1]}:{clock[2] or '00'}{clock[3] or ''}")
    return TimeValue(part_of_day=PARTS_OF_DAY.get((value or "").partition("T")[2]))
