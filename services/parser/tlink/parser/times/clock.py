"""Rules for times of day. Their values start with "T" when the day is left to the context.

A time zone is read as part of the phrase, and the value stays as the clock there shows it.
"""

import re
from datetime import date, timedelta

from tlink.parser.times.lexicon import DAY_PARTS
from tlink.parser.times.periods import Anchor, period
from tlink.parser.times.rules import Context, Match, Trust, rule

_CLOCK = r"(?P<hour>[01]?\d|2[0-4])(?:[:.](?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?)?"
_WITH_MINUTES = r"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d))?"
_ZONE = "(?: {ZONE}(?: standard| daylight)?(?: time)?)"
_PART = "(?:in the|at) (?P<part>{PART})"
_EVENING = timedelta(hours=18)
# Without "am" or a leading zero, these are in the afternoon.
_DAYTIME = re.compile(r"(?:half past )?[1-5](?::\d\d| o'clock)?")


def day_of(time: str, context: Context) -> str:
    """The day of a time such as "T02:00": the one being spoken of, if tense and clock allow."""
    day, today = context.day, context.today
    if day and today and context.certain and (day.day - today.day).days * context.direction < 0:
        day = today
    return period(day, "day", 1 if _is_late(day) and time < "T05" else 0)


def _is_late(day: Anchor | None) -> bool:
    return bool(day and day.clock and day.clock >= _EVENING)


@rule(rf"{_CLOCK} (?P<part>am|pm){_ZONE}?", Trust.ALWAYS, "TIME")
@rule(rf"{_CLOCK} o'clock(?: {_PART})?", Trust.ALWAYS, "TIME")
@rule(rf"{_CLOCK} {_PART}", Trust.AFTER_PREPOSITION, "TIME")
@rule(rf"{_WITH_MINUTES}{_ZONE}", Trust.ALWAYS, "TIME")
@rule(r"(?P<hour>[01]\d|2[0-3])(?P<minute>[0-5]\d) (?:gmt|utc)", Trust.ALWAYS, "TIME")
@rule(_WITH_MINUTES, Trust.AFTER_PREPOSITION, "TIME")
@rule(
    r"(?:a )?(?P<shift>half past|quarter past|quarter to)"
    r" (?P<hour>[1-9]|1[0-2])(?: (?P<part>am|pm))?",
    Trust.ALWAYS,
    "TIME",
)
def clock_time(match: Match, context: Context) -> str:
    groups = match.groupdict()
    hour, part = int(match["hour"]), groups.get("part")
    if part and hour <= 12:
        late = part in ("pm", "afternoon", "evening") or (part == "night" and 5 < hour < 12)
        hour = hour % 12 + 12 * late
    elif _DAYTIME.fullmatch(match[0]) and not _is_late(context.day):
        hour += 12
    shift = {"half past": 30, "quarter past": 15, "quarter to": -15}.get(groups.get("shift", ""), 0)
    hour, minute = divmod(hour * 60 + int(groups.get("minute") or 0) + shift, 60)
    seconds = f":{groups['second']}" if groups.get("second") else ""
    return f"T{hour % 24 if hour < 0 else hour:02}:{minute:02}{seconds}"


@rule(rf"(?:12 )?(?P<name>noon|midnight){_ZONE}?", Trust.AFTER_PREPOSITION, "TIME")
def noon_or_midnight(match: Match, context: Context) -> str:
    return "T12:00" if match["name"] == "noon" else "T24:00"


@rule(r"(?:the )?(?P<part>{PART})", type="TIME")
def part_of_day(match: Match, context: Context) -> str:
    return f"T{DAY_PARTS[match['part']]}"


@rule(r"(?P<which>this) (?P<part>morning|afternoon|evening)", Trust.ALWAYS, "TIME")
@rule(r"(?P<which>last |to)(?P<part>night|evening)", Trust.ALWAYS, "TIME")
@rule(r"(?P<which>over)(?P<part>night)", type="TIME")
def nearby_part_of_day(match: Match, context: Context) -> str:
    gone = match["which"] == "last " or (match["which"] == "over" and context.direction <= 0)
    return f"{period(context.today, 'day', -gone)}T{DAY_PARTS[match['part']]}"


@rule(
    r"(?P<which>that(?: same)?|the (?:same|next|following|previous)|next) (?P<part>{PART})",
    Trust.ALWAYS,
    "TIME",
)
def narrated_part_of_day(match: Match, context: Context) -> str:
    offset = {"next": 1, "following": 1, "previous": -1}.get(match["which"].split()[-1], 0)
    return f"{period(context.last, 'day', offset)}T{DAY_PARTS[match['part']]}"


@rule(
    r"(?P<day>\d{4}-\d\d-\d\d)t(?P<time>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)"
    r"(?:\.\d+)?(?:z|[+-]\d\d:?\d\d)?",
    Trust.ALWAYS,
    "TIME",
)
def timestamp(match: Match, context: Context) -> str:
    return f"{date.fromisoformat(match['day'])}T{match['time']}"
