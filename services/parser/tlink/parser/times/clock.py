"""Rules for times of day. Their values start with "T" when the day is left to the context.

A value stays as the clock shows it, whatever the time zone.
"""

import re
from datetime import date, timedelta

from tlink.parser.times.amounts import signed
from tlink.parser.times.lexicon import DAY_PARTS, STEPS
from tlink.parser.times.periods import period
from tlink.parser.times.rules import Context, Match, Trust, rule, with_details, with_offset

_SECONDS = r"(?::(?P<second>[0-5]\d)(?:[.,]\d+)?)?"
_CLOCK = rf"(?P<hour>[01]?\d|2[0-4])(?:[:.](?P<minute>[0-5]\d){_SECONDS})?"
_WITH_MINUTES = rf"(?P<hour>[01]?\d|2[0-4]):(?P<minute>[0-5]\d){_SECONDS}"
_PART = "(?:in the|at) (?P<part>{PART})"
# With no "am" or "pm" and no leading zero, these may be in either half of the day.
_TWELVE_HOUR = re.compile(r"(?:half past )?(?:[1-9]|1[01])(?::\d\d| o'clock)?")
_FIRST_WORKING_HOUR = 6


def _is_after_noon(hour: int, context: Context) -> bool:
    """Whether an hour on the twelve-hour clock is "pm": a log goes on, and people work by day."""
    day = context.day
    if context.in_log and day and day.clock is not None:
        return timedelta(hours=hour + 1) < day.clock < timedelta(hours=hour + 13) and hour < 10
    return hour < _FIRST_WORKING_HOUR and not (day and day.is_late)


@rule(rf"{_CLOCK} (?P<part>am|pm)", Trust.CERTAIN, "TIME")
@rule(rf"{_CLOCK} o'clock(?: {_PART})?", Trust.ALWAYS, "TIME")
@rule(rf"{_CLOCK} {_PART}", Trust.AFTER_PREPOSITION, "TIME")
@rule(rf"{_WITH_MINUTES} (?:hours?|h)", Trust.CERTAIN, "TIME")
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
    elif _TWELVE_HOUR.fullmatch(match[0]) and _is_after_noon(hour, context):
        hour += 12
    shift = {"half past": 30, "quarter past": 15, "quarter to": -15}.get(groups.get("shift", ""), 0)
    hour, minute = divmod(hour * 60 + int(groups.get("minute") or 0) + shift, 60)
    seconds = f":{groups['second']}" if groups.get("second") else ""
    return f"T{hour % 24 if hour < 0 else hour:02}:{minute:02}{seconds}"


@rule(r"(?:12 |12:00 )?(?P<name>noon|midnight)", Trust.AFTER_PREPOSITION, "TIME")
def noon_or_midnight(match: Match, context: Context) -> str:
    return "T12:00" if match["name"] == "noon" else "T24:00"


@rule(r"(?:the )?(?P<part>{PART})", type="TIME")
def part_of_day(match: Match, context: Context) -> str:
    return f"T{DAY_PARTS[match['part']]}"


@with_offset(lambda match: signed(-(match["which"] == "last "), "day"))
@rule(r"(?P<which>this) (?P<part>morning|afternoon|evening)", Trust.ALWAYS, "TIME")
@rule(r"(?P<which>last |to)(?P<part>night|evening)", Trust.ALWAYS, "TIME")
@rule(r"(?P<which>over)(?P<part>night)", type="TIME")
def nearby_part_of_day(match: Match, context: Context) -> str:
    gone = match["which"] == "last " or (match["which"] == "over" and context.direction <= 0)
    return f"{period(context.today, 'day', -gone)}T{DAY_PARTS[match['part']]}"


@with_offset(lambda match: signed(STEPS[match["step"]], "day"))
@rule(r"(?P<step>that)(?: same)? (?P<part>{PART})", Trust.ALWAYS, "TIME")
@rule(r"(?:the )?(?P<step>same|next|following|previous) (?P<part>{PART})", Trust.ALWAYS, "TIME")
@rule(r"the (?P<part>{PART}) (?P<step>before|after)", Trust.ALWAYS, "TIME")
def narrated_part_of_day(match: Match, context: Context) -> str:
    return f"{period(context.last, 'day', STEPS[match['step']])}T{DAY_PARTS[match['part']]}"


def _zone_of_timestamp(match: Match) -> dict[str, str | None]:
    zone = match["zone"]
    return {"zone": zone and ("UTC" if zone == "z" else f"{zone[:3]}:{zone[-2:]}")}


@with_details(_zone_of_timestamp)
@rule(
    r"(?P<day>\d{4}-\d\d-\d\d)t(?P<time>(?:[01]\d|2[0-3]):[0-5]\d(?::[0-5]\d)?)"
    r"(?:\.\d+)?(?P<zone>z|[+-]\d\d:?\d\d)?",
    Trust.CERTAIN,
    "TIME",
)
def timestamp(match: Match, context: Context) -> str:
    return f"{date.fromisoformat(match['day'])}T{match['time']}"
