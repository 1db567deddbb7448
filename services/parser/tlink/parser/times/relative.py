"""Rules for dates that are reckoned from another: "yesterday", "that year", "two weeks ago"."""

from datetime import datetime, time, timedelta

from dateutil.relativedelta import relativedelta

from tlink.parser.times.amounts import COUNT, count_of
from tlink.parser.times.dates import OFFSETS
from tlink.parser.times.lexicon import WEEKDAYS
from tlink.parser.times.periods import Anchor, Direction, period
from tlink.parser.times.rules import Context, Match, Trust, rule

_DAYS = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
_STEPS = {"next": 1, "following": 1, "after": 1, "previous": -1, "preceding": -1, "prior": -1}
_SMALLER = {
    "millennium": (1000, "year"),
    "century": (100, "year"),
    "decade": (10, "year"),
    "fortnight": (2, "week"),
    "night": (1, "day"),
}
_HALVES = {"year": (12, "month"), "month": (4, "week"), "week": (7, "day")}
_UNIT_STEPS = {
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_BACK = "ago|back|earlier|before|previously|prior"
_ON = "later|after|afterwards?|on|from now|from today|time|hence"


@rule(f"(?P<day>{'|'.join(_DAYS)})", Trust.ALWAYS)
def nearby_day(match: Match, context: Context) -> str:
    return period(context.today, "day", _DAYS[match["day"]])


@rule(r"(?:right |just )?now|currently|presently|nowadays|these days", Trust.ALWAYS)
@rule(
    r"current|(?:the |at )?present(?: day| time)?"
    r"|(?:the|this) (?:moment|time|point)|this day|already"
)
def present(match: Match, context: Context) -> str:
    return "PRESENT_REF"


@rule(r"(?:more |most )?recently", Trust.ALWAYS)
@rule(
    r"recent|lately|previously|formerly|once|the (?:recent |distant )?past|long ago|the other day"
)
@rule(
    r"(?:{SOME} )?{UNIT}s (?:ago|earlier|before)|(?:a while|some time|a long time) (?:ago|back)",
    Trust.ALWAYS,
)
def past(match: Match, context: Context) -> str:
    return "PAST_REF"


@rule(
    r"(?:the )?(?:near |foreseeable |distant )?future|soon"
    r"|the (?:near|short|long) term|a later date|someday"
)
@rule(r"{SOME} {UNIT}s from now", Trust.ALWAYS)
def future(match: Match, context: Context) -> str:
    return "FUTURE_REF"


@rule(
    r"(?P<which>{WHICH}) (?:fiscal |calendar |academic |school )?"
    r"(?P<unit>weekend|week|month|quarter|year)",
    Trust.ALWAYS,
)
@rule(r"(?P<which>last|this|next) (?P<unit>decade|century)")
def nearby_period(match: Match, context: Context) -> str:
    unit, offset = match["unit"], OFFSETS[match["which"]]
    if unit == "weekend" and match["which"] in ("this", "this coming"):
        just_gone = context.today and context.today.day.isoweekday() < 6
        offset = -1 if just_gone and context.direction is Direction.PAST else 0
    return period(context.today, unit, offset)


@rule(r"the (?P<unit>weekend|week|month|year) (?P<way>before last|after next)", Trust.ALWAYS)
def period_but_one(match: Match, context: Context) -> str:
    return period(context.today, match["unit"], 2 if match["way"] == "after next" else -2)


@rule(r"(?P<count>a|[1-9]) weeks? (?P<way>from|ago) (?P<day>{WEEKDAY}|tomorrow)", Trust.ALWAYS)
@rule(r"(?P<day>{WEEKDAY}) week", Trust.AFTER_PREPOSITION)
def weeks_from_a_day(match: Match, context: Context) -> str:
    groups, today = match.groupdict(), context.today
    way = -1 if groups.get("way") == "ago" else 1
    weekday = WEEKDAYS.get(match["day"])
    days = way * (way * (weekday - today.day.isoweekday()) % 7) if today and weekday else 1
    return period(today, "day", days + way * 7 * int(count_of(groups.get("count", "a"))))


@rule(r"(?:the )?weekend", Trust.AFTER_PREPOSITION)
def the_weekend(match: Match, context: Context) -> str:
    on_weekday = context.base and context.base.day.isoweekday() < 6
    offset = -1 if on_weekday and context.direction is not Direction.FUTURE else 0
    return period(context.base, "weekend", offset)


@rule(r"(?:the )?current (?:fiscal )?(?P<unit>{PERIOD})", Trust.ALWAYS)
@rule(r"(?:the )?(?P<unit>week|month|quarter|year) (?:end|to date)", Trust.AFTER_PREPOSITION)
@rule(r"the (?:full |fiscal |whole )?(?P<unit>day|week|month|year|decade|century)")
def the_period(match: Match, context: Context) -> str:
    anchor, last = context.base, context.last
    # "During the year we hired 40" tells of the year under review, which may be over.
    if match[0] == "the year" and context.is_past and anchor and last and last.day < anchor.day:
        anchor = last
    return period(anchor, match["unit"])


@rule(r"(?:the |that )?(?:latest |most recent |last )?quarter|the latest period")
def the_quarter(match: Match, context: Context) -> str:
    if context.last and context.last.unit == "quarter" and "latest" not in match[0]:
        return period(context.last, "quarter")
    return period(context.base, "quarter", -(context.direction is not Direction.FUTURE))


@rule(r"(?:that(?: same| very)?|the same) (?P<unit>{PERIOD})", Trust.ALWAYS)
@rule(
    r"(?:the )?(?P<step>following|previous|preceding|prior) (?:fiscal )?(?P<unit>{PERIOD})",
    Trust.ALWAYS,
)
@rule(r"(?:the )?(?P<step>next) (?P<unit>day)", Trust.ALWAYS)
@rule(r"the (?P<step>next) (?:fiscal )?(?P<unit>weekend|week|month|quarter|year)", Trust.ALWAYS)
@rule(r"the (?P<unit>{PERIOD}) (?P<step>before|after)", Trust.ALWAYS)
def narrated_period(match: Match, context: Context) -> str:
    step = match.groupdict().get("step")
    anchor = context.last
    if step == "next" and context.direction is Direction.FUTURE and match["unit"] != "day":
        anchor = context.base
    return period(anchor, match["unit"], _STEPS.get(step, -1) if step else 0)


@rule(
    r"(?:the )?(?:same |comparable |corresponding )?year"
    r" (?:ago|earlier)(?: [1-4]th)?(?: quarter| period)?"
)
@rule(
    r"the (?:same|comparable|corresponding) (?:period|quarter|month)"
    r" (?:of )?(?:last year|a year (?:ago|earlier))",
    Trust.ALWAYS,
)
def a_year_before(match: Match, context: Context) -> str:
    """Company results compare a quarter with the same quarter of the year before."""
    if context.last and context.last.unit == "quarter":
        return period(context.last, "quarter", -4)
    if "month" in match[0]:
        return period(context.last, "month", -12)
    return (
        period(context.today, "quarter", -5)
        if "quarter" in match[0]
        else period(context.today, "year", -1)
    )


@rule(rf"{COUNT} (?P<unit>minute|hour)s? (?P<way>earlier|later)", Trust.ALWAYS, "TIME")
def counted_on_the_clock(match: Match, context: Context) -> str:
    last = context.last
    if last is None or last.clock is None:
        return counted(match, context)
    step = timedelta(**{f"{match['unit']}s": count_of(match["count"])})
    moment = datetime.combine(last.day, time()) + last.clock
    return (moment + step if match["way"] == "later" else moment - step).isoformat("T", "minutes")


@rule(
    r"(?P<count>{NUMBER}) (?P<unit>week|month|year)s? ago (?P<now>today|this month)", Trust.ALWAYS
)
def anniversary(match: Match, context: Context) -> str:
    step = _UNIT_STEPS[match["unit"]] * count_of(match["count"])
    then = context.today and Anchor(context.today.day - step)
    return period(then, "day" if match["now"] == "today" else "month")


@rule(
    rf"{COUNT} (?P<unit>{{UNIT}})s?"
    r"(?: or so)? (?P<way>ago|earlier|later|from now|from today)",
    Trust.ALWAYS,
)
@rule(rf"{COUNT} (?P<unit>{{UNIT}})s? (?P<way>time)", Trust.AFTER_IN)
@rule(rf"(?P<count>{{NUMBER}}) (?P<unit>{{UNIT}})s? (?P<way>{_BACK}|{_ON})")
def counted(match: Match, context: Context) -> str:
    way, unit = match["way"], match["unit"]
    count = count_of(match["count"]) * (-1 if way in _BACK.split("|") else 1)
    from_today = way in ("ago", "back", "from now", "from today", "time", "hence")
    if (count, unit) == (-1, "year") and context.last and context.last.unit == "quarter":
        return period(context.last, "quarter", -4)
    return shifted(context.today if from_today else context.last, count, unit)


@rule(r"{SOME} (?P<unit>day|week|month|year)s later", Trust.ALWAYS)
def some_time_later(match: Match, context: Context) -> str:
    return period(None, match["unit"])


def shifted(anchor: Anchor | None, count: float, unit: str) -> str:
    """The date `count` units from the anchor, no more exact than the unit."""
    if unit in ("second", "minute", "hour"):
        return period(anchor, "day", int(count / 24) if unit == "hour" else 0)
    size, unit = _SMALLER.get(unit, (1, unit))
    count *= size
    if count % 1:
        size, unit = _HALVES.get(unit, (1, unit))
        count *= size
    try:
        return period(anchor, unit, round(count))
    except OverflowError:  # "65 million years ago"
        return "PAST_REF" if count < 0 else "FUTURE_REF"
