"""Rules for dates that are reckoned from another: "yesterday", "that year", "two weeks ago"."""

from tlink.parser.times.amounts import COUNT, count_of, duration, signed
from tlink.parser.times.dates import OFFSETS
from tlink.parser.times.lexicon import DAY_PARTS, STEPS, WEEKDAYS
from tlink.parser.times.periods import Direction, anchor_of, period, shifted
from tlink.parser.times.rules import Context, Match, Trust, rule, with_details, with_offset

_DAYS = {
    "the day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tomorrow": 1,
    "the day after tomorrow": 2,
}
_BACK = "ago|back|earlier|before|previously|prior"
_ON = "later|after|afterwards?|on|from now|from today|time|hence"
_FROM_TODAY = ("ago", "back", "from now", "from today", "time", "hence")
_STAY = "(?:postoperative|post operative|hospital|postpartum|post partum|treatment|study|icu)"


def _offset(match: Match) -> str:
    """The signed duration in a phrase with the groups `unit`, `way` and perhaps `count`."""
    count = match.groupdict().get("count")
    length = duration(count_of(count) if count else None, match["unit"])
    return f"{'-' if match['way'] in _BACK.split('|') else '+'}{length}"


@with_offset(lambda match: signed(_DAYS[match["day"]], "day"))
@rule(f"(?P<day>{'|'.join(_DAYS)})", Trust.ALWAYS)
def nearby_day(match: Match, context: Context) -> str:
    return period(context.today, "day", _DAYS[match["day"]])


@rule(r"(?:right |just )?now|currently|presently|nowadays|these days|the time being", Trust.ALWAYS)
@rule(
    r"current|(?:the |at )?present(?: day| time)?"
    r"|(?:the|this) (?:moment|time|point)|this day|already"
)
def present(match: Match, context: Context) -> str:
    return "PRESENT_REF"


@with_details(lambda match: {"offset": _offset(match) if "way" in match.groupdict() else None})
@rule(r"(?:more |most )?recently", Trust.ALWAYS)
@rule(
    r"recent|lately|previously|formerly|once|the (?:recent |distant )?past|long ago|the other day"
)
@rule(r"(?:{SOME} )?(?P<unit>{UNIT})s (?P<way>ago|earlier|before|previously)", Trust.ALWAYS)
@rule(r"(?:a while|some time|a long time) (?:ago|back)", Trust.ALWAYS)
def past(match: Match, context: Context) -> str:
    return "PAST_REF"


@rule(
    r"(?:the )?(?:near |foreseeable |distant )?future|soon"
    r"|the (?:near|short|long) term|a later date|someday"
)
@rule(r"{SOME} {UNIT}s from now|the (?:near|foreseeable) future", Trust.ALWAYS)
def future(match: Match, context: Context) -> str:
    return "FUTURE_REF"


@with_offset(lambda match: signed(OFFSETS[match["which"]], match["unit"].removesuffix("end")))
@rule(
    r"(?P<which>{WHICH}|the coming) (?:fiscal |calendar |academic |school )?"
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


@rule(r"(?P<day>{WEEKDAY}) week", Trust.AFTER_PREPOSITION)
def week_after_weekday(match: Match, context: Context) -> str:
    """ "Monday week" is a week after the coming Monday."""
    days = (WEEKDAYS[match["day"]] - context.today.day.isoweekday()) % 7 if context.today else 0
    return period(context.today, "day", days + 7)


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


@with_offset(lambda match: signed(STEPS[match["step"]], match["unit"].removesuffix("end")))
@rule(r"(?P<step>that)(?: same| very)? (?P<unit>{PERIOD})", Trust.ALWAYS)
@rule(r"the (?:very )?(?P<step>same) (?P<unit>{PERIOD})", Trust.ALWAYS)
@rule(
    r"(?:the )?(?P<step>following|previous|preceding|prior) (?:fiscal )?(?P<unit>{PERIOD})",
    Trust.ALWAYS,
)
@rule(r"(?:the )?(?:very )?(?P<step>next) (?P<unit>day)", Trust.ALWAYS)
@rule(r"the (?P<step>next) (?:fiscal )?(?P<unit>weekend|week|month|quarter|year)", Trust.ALWAYS)
@rule(r"the (?P<unit>{PERIOD}) (?P<step>before|after|prior)", Trust.ALWAYS)
def narrated_period(match: Match, context: Context) -> str:
    anchor = context.last
    if match["step"] == "next" and context.direction is Direction.FUTURE and match["unit"] != "day":
        anchor = context.base
    return period(anchor, match["unit"], STEPS[match["step"]])


@with_offset(lambda match: "+P0D")
@rule(r"(?:that|the same) date|(?:later|earlier) in the day", Trust.ALWAYS)
def same_day(match: Match, context: Context) -> str:
    return period(context.day if "day" in match[0] else context.last, "day")


@with_offset(lambda match: signed(int(match["count"]), match.groupdict().get("unit", "day")))
@rule(rf"(?:{_STAY} )?(?P<unit>day) (?:# |no |number )?(?P<count>\d{{1,3}})", Trust.CERTAIN)
@rule(rf"(?:{_STAY} )?(?P<unit>week|month) (?P<count>\d\d?)", Trust.AFTER_PREPOSITION)
@rule(rf"(?:the )?(?P<count>\d{{1,3}})th {_STAY} (?P<unit>day|week|month)", Trust.CERTAIN)
@rule(r"the (?P<count>(?!1th)\d{1,3})th (?P<unit>hour|day|week|month)", Trust.AFTER_PREPOSITION)
@rule(r"(?:the (?=1th))?(?P<count>\d{1,3})th (?P<unit>day)", Trust.AFTER_ON)
@rule(r"d (?P<count>\d{1,3})", Trust.AFTER_PREPOSITION)
def numbered_from_origin(match: Match, context: Context) -> str:
    """ "Day 3" of a stay or a trial. Only the chronology can tell when that began."""
    return period(None, match.groupdict().get("unit", "day").replace("hour", "day"))


def _step_from_happening(match: Match) -> str:
    return signed(
        STEPS.get(match["step"], 0), "day" if match["unit"] in DAY_PARTS else match["unit"]
    )


@with_offset(_step_from_happening)
@rule(r"the (?P<unit>day|week|month|year) (?P<step>before|prior|after|following|of) _")
@rule(r"the (?P<unit>{PART}) (?P<step>before|prior|after|following|of) _", type="TIME")
def beside_happening(match: Match, context: Context) -> str:
    """ "The day" in "the day before the crash". "_" stands for the undated happening."""
    unit = match["unit"]
    return f"{period(None, 'day')}T{DAY_PARTS[unit]}" if unit in DAY_PARTS else period(None, unit)


@with_offset(lambda match: "-P1Y")
@rule(
    r"(?:the )?(?:same |comparable |corresponding )?year"
    r" (?:ago|earlier)(?: [1-4]th)?(?: quarter| period)?"
)
@rule(
    r"the (?:same|comparable|corresponding) (?:period|quarter|month|time)"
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


@with_offset(lambda match: signed(-count_of(match["count"]), match["unit"]))
@rule(r"(?P<count>{NUMBER}) (?P<unit>week|month|year)s? ago this month", Trust.ALWAYS)
def anniversary_month(match: Match, context: Context) -> str:
    day = shifted(context.today, signed(-count_of(match["count"]), match["unit"]), exact=True)
    return period(anchor_of(day), "month")


@with_offset(_offset)
@rule(
    rf"(?:\d\d? (?:to |or )?(?=\d))?{COUNT} (?P<unit>{{UNIT}})s?"
    r"(?: or so)? (?P<way>ago|earlier|later|previously|from now|from today)",
    Trust.ALWAYS,
)
@rule(rf"{COUNT} (?P<unit>{{UNIT}})s? (?P<way>time)", Trust.AFTER_IN)
@rule(rf"(?P<count>{{NUMBER}}) (?P<unit>{{UNIT}})s? (?P<way>{_BACK}|{_ON})")
@rule(
    rf"{COUNT} (?P<unit>second|minute|hour)s? (?P<way>earlier|later|previously)",
    Trust.ALWAYS,
    "TIME",
)
def counted(match: Match, context: Context) -> str:
    offset = _offset(match)
    if offset == "-P1Y" and context.last and context.last.unit == "quarter":
        return period(context.last, "quarter", -4)
    try:
        return shifted(context.today if match["way"] in _FROM_TODAY else context.last, offset)
    except OverflowError:  # "65 million years ago"
        return "PAST_REF" if offset[0] == "-" else "FUTURE_REF"


@with_offset(_offset)
@rule(r"(?:{SOME} )?(?P<unit>day|week|month|year)s (?P<way>later)", Trust.ALWAYS)
@rule(r"(?:{SOME} )?(?P<unit>second|minute|hour)s (?P<way>later)", Trust.ALWAYS, "TIME")
def some_time_later(match: Match, context: Context) -> str:
    if match["unit"] in ("second", "minute", "hour"):
        return period(context.last, "day")
    return period(None, match["unit"])
