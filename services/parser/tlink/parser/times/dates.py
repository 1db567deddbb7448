"""Rules for dates that are named: "5 March 2024", "Friday", "Q3", "the 1990s", "Christmas"."""

from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter
from dateutil.relativedelta import relativedelta

from tlink.parser.times.lexicon import DAYS_FROM_EASTER, HOLIDAYS, MONTHS, SEASONS, WEEKDAYS
from tlink.parser.times.periods import Direction, closest, period
from tlink.parser.times.rules import Context, Match, Trust, rule

OFFSETS = {"last": -1, "this past": -1, "this": 0, "this coming": 1, "the coming": 1, "next": 1}
_SAID_YEAR = r"(?P<year>{YEAR}|(?:last|this|next|that|the (?:same|following|next|previous)) year)"
_OF_YEAR = rf"(?: (?:of |in )?(?:fiscal (?:year )?)?{_SAID_YEAR})"
_WHICH = "(?:(?P<which>{WHICH}|that|the following|the next|the previous) )"
_ON_WEEKDAY = "(?:(?:{WHICH} )?(?P<weekday>{WEEKDAY}) )?"
_NARRATED = {"that": 0, "the same": 0, "the following": 1, "the next": 1, "the previous": -1}
_MONTH_AND_DAY = "(?P<month>{MONTH}) (?P<day>{DAY})(?:th)?"
_BEFORE_ERA = "(?:the year |(?:(?P<day>{DAY})(?:th)? )?(?P<month>{MONTH}) )?"
_LEAP_YEAR = 2000


def full_year(year: str, context: Context) -> int | None:
    """The year that "2019", "'19" or "last year" means."""
    if year.endswith(" year"):
        which = year.removesuffix(" year")
        anchor = context.last if which in _NARRATED else context.today
        return anchor.day.year + (OFFSETS | _NARRATED)[which] if anchor else None
    if len(year := year.lstrip("'")) > 2:
        return int(year)
    latest = min(max(context.base.day.year + 10, 100), 9999) if context.base else 2035
    return latest - (latest - int(year)) % 100


def _year_of(match: Match, context: Context, in_year: Callable[[int], date], slack: int = 0) -> str:
    """The year of something yearly, whose middle is `in_year(year)`, give or take `slack` days."""
    groups = match.groupdict()
    if groups.get("year"):
        year = full_year(groups["year"], context)
        return f"{year:04}" if year else "XXXX"
    which = groups.get("which")
    anchor = context.last if which in _NARRATED else context.today if which else context.base
    if anchor is None:
        return "XXXX"
    offset = (OFFSETS | _NARRATED).get(which or "")
    if which == "that" or not anchor.knows("half"):
        return period(anchor, "year", offset or 0)
    days = [in_year(anchor.day.year + step) for step in (-1, 0, 1)]
    if offset:
        return f"{closest(days, anchor.day, Direction(offset), -slack - 1).year:04}"
    if weekday := WEEKDAYS.get(groups.get("weekday") or ""):
        days = [day for day in days if day.isoweekday() == weekday] or days
    if anchor is not context.today and context.direction is Direction.NEAREST:
        # A narrative names the year when it goes back to an earlier one.
        days = [day for day in days if day.year >= anchor.day.year] or days
        return f"{closest(days, anchor.day, Direction.NEAREST).year:04}"
    chosen = closest(days, anchor.day, context.direction, slack)
    if which == "this" and (not context.certain or abs((chosen - anchor.day).days) > 210):
        # This year's, unless it is long gone.
        long_gone = (anchor.day - days[1]).days > 240
        return f"{days[1].year + long_gone:04}"
    # Nearly a year away, a writer would have named the year: the tense was probably misread.
    doubtful = 270 if which or not context.certain else 400 if slack else 300
    if abs((chosen - anchor.day).days) > doubtful:
        chosen = closest(days, anchor.day, Direction.NEAREST)
    return f"{chosen.year:04}"


def _calendar_day(year: str, month: int, day: int) -> str | None:
    """The date or, if the month has no such day, only the month."""
    if not 1 <= month <= 12:
        return None
    exists = 1 <= day <= monthrange(int(year) if year.isdigit() else _LEAP_YEAR, month)[1]
    return f"{year}-{month:02}-{day:02}" if exists else f"{year}-{month:02}"


@rule(
    rf"{_ON_WEEKDAY}{_WHICH}?(?P<month>{{MONTH}}) (?:the )?(?P<day>{{DAY}})(?:th)?{_OF_YEAR}?",
    Trust.CERTAIN,
)
@rule(
    rf"{_ON_WEEKDAY}(?:the |this )?(?P<day>{{DAY}})(?:th)?"
    rf"(?: day)? (?:of )?(?P<month>{{MONTH}}){_OF_YEAR}?",
    Trust.CERTAIN,
)
@rule(r"(?P<year>(?:last|this|next) year) (?:on )?(?P<month>{MONTH}) (?P<day>{DAY})", Trust.ALWAYS)
@rule(r"(?P<day>{DAY})(?:th)? (?:of )?(?P<month>{MONTH}) of (?P<year>\d\d)", Trust.ALWAYS)
@rule(r"(?P<month>{MONTH}) (?P<day>{DAY})(?:th)? of (?P<year>\d\d)", Trust.ALWAYS)
@rule(
    r"(?P<day>{DAY})(?:th)? (?P<month>{MONTH}) (?P<year>[1-9]\d\d)",
    Trust.AFTER_PREPOSITION,
)
@rule(r"(?P<day>{DAY}) (?P<month>{MONTH}) (?P<year>\d\d)", Trust.AFTER_PREPOSITION)
def month_and_day(match: Match, context: Context) -> str | None:
    month, day = MONTHS[match["month"]], int(match["day"])
    year = _year_of(match, context, lambda year: date(year, month, 1) + timedelta(day - 1))
    return _calendar_day(year, month, day)


@rule(r"(?:{WEEKDAY} )?(?P<year>{YEAR})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)", Trust.CERTAIN)
@rule(r"(?P<year>{YEAR})_(?P<month>\d\d)_(?P<day>{DAY})", Trust.AFTER_PREPOSITION)
def year_first(match: Match, context: Context) -> str | None:
    return _calendar_day(match["year"], int(match["month"]), int(match["day"]))


@rule(r"(?:{WEEKDAY} )?(?P<a>{DAY})(?P<mark>[-/.])(?P<b>{DAY})[-/.](?P<year>{YEAR})", Trust.CERTAIN)
@rule(r"(?:{WEEKDAY} )?(?P<a>{DAY})(?P<mark>/)(?P<b>{DAY})/(?P<year>\d\d)", Trust.CERTAIN)
@rule(r"(?P<a>{DAY})(?P<mark>[-.])(?P<b>{DAY})[-.](?P<year>\d\d)", Trust.AFTER_PREPOSITION)
@rule(r"(?P<a>0?[1-9]|1[0-2])(?P<mark>-)(?P<b>{DAY})-(?P<year>\d\d)", Trust.ALWAYS)
@rule(r"(?P<weekday>{WEEKDAY}) (?P<a>{DAY})(?P<mark>/)(?P<b>{DAY})", Trust.ALWAYS)
@rule(r"(?P<a>{DAY})(?P<mark>/)(?P<b>{DAY})", Trust.AFTER_ON)
@rule(
    r"(?P<a>0?[1-9]|1[0-2])(?P<mark>/)(?P<b>0[1-9]|1[13-57-9]|2[1-35-9]|31)",
    Trust.AFTER_PREPOSITION,
)
def in_figures(match: Match, context: Context) -> str | None:
    month, day = int(match["a"]), int(match["b"])
    if month > 12 or (day <= 12 and (context.day_first or match["mark"] == ".")):
        month, day = day, month
    year = _year_of(match, context, lambda year: date(year, month, 1) + timedelta(day - 1))
    return _calendar_day(year, month, day)


@rule(r"(?P<month>0?[1-9]|1[0-2])/(?P<year>{YEAR}|[4-9]\d)", Trust.AFTER_PREPOSITION)
def month_in_figures(match: Match, context: Context) -> str:
    return f"{full_year(match['year'], context)}-{int(match['month']):02}"


@rule(r"(?P<month>{MONTH}) (?P<century>19|20) (?P<year>\d\d)", Trust.AFTER_IN)
def month_and_broken_year(match: Match, context: Context) -> str:
    """A scan's "in November 20 17". "In" shows that 20 is not the day."""
    return f"{match['century']}{match['year']}-{MONTHS[match['month']]:02}"


@rule(rf"(?P<month>{{MONTH}}){_OF_YEAR}", Trust.CERTAIN)
@rule(r"(?P<month>{MONTH}) of (?P<year>\d\d)", Trust.ALWAYS)
@rule(rf"{_WHICH}(?P<month>{{MONTH}})", Trust.ALWAYS)
@rule(r"(?:the month of )?(?P<month>{MONTH})", Trust.AFTER_PREPOSITION)
def month_name(match: Match, context: Context) -> str:
    month = MONTHS[match["month"]]
    return f"{_year_of(match, context, lambda year: date(year, month, 16), 15)}-{month:02}"


@rule(r"(?P<weekday>{WEEKDAY}) (?:the )?(?P<day>{DAY})th", Trust.ALWAYS)
@rule(r"the (?P<day>{DAY})th", Trust.AFTER_PREPOSITION)
@rule(r"(?P<day>{DAY})th", Trust.AFTER_ON)
def day_of_month(match: Match, context: Context) -> str:
    number, groups = int(match["day"]), match.groupdict()
    anchor = context.base
    if anchor is None or not anchor.knows("month"):
        return f"XXXX-XX-{number:02}"
    days = [anchor.day + relativedelta(months=step, day=number) for step in range(-2, 3)]
    days = [day for day in days if day.day == number]
    days = [d for d in days if d.isoweekday() == WEEKDAYS.get(groups.get("weekday", ""))] or days
    return closest(days, anchor.day, context.direction).isoformat()


@rule(rf"{_WHICH}?(?P<weekday>{{WEEKDAY}})", Trust.ALWAYS)
def weekday_name(match: Match, context: Context) -> str:
    weekday, which = WEEKDAYS[match["weekday"]], match["which"]
    anchor = context.last if which in _NARRATED else context.today if which else context.base
    if anchor is None or not anchor.knows("day"):
        return f"XXXX-WXX-{weekday}"
    ahead = (weekday - anchor.day.isoweekday()) % 7
    days = [anchor.day + timedelta(ahead + step) for step in (-7, 0, 7)]
    if offset := (OFFSETS | _NARRATED).get(which):
        return closest(days, anchor.day, Direction(offset), -1).isoformat()
    # With no tense to go by, tomorrow is likelier than six days ago.
    ahead_by_default = which == "this" or 0 < ahead <= 2 or anchor is not context.today
    direction = context.direction or (Direction.FUTURE if ahead_by_default else Direction.PAST)
    return closest(days, anchor.day, direction).isoformat()


@rule(r"(?P<weekday>{WEEKDAY}) (?:of )?(?P<which>last|this|next) week", Trust.ALWAYS)
@rule(r"(?P<which>last|this|next) week (?:on )?(?P<weekday>{WEEKDAY})", Trust.ALWAYS)
def weekday_of_week(match: Match, context: Context) -> str:
    today = context.today.day.isoweekday() if context.today else 0
    offset = 7 * OFFSETS[match["which"]] + WEEKDAYS[match["weekday"]] - today
    return period(context.today, "day", offset)


@rule(rf"(?P<church>orthodox )?(?P<name>{{HOLIDAY}}){_OF_YEAR}", Trust.ALWAYS)
@rule(r"(?P<church>)(?P<name>christmas eve|christmas day|new year eve)", Trust.CERTAIN)
@rule(rf"{_WHICH}?(?P<church>orthodox )?(?P<name>{{HOLIDAY}})", Trust.AFTER_PREPOSITION)
def holiday(match: Match, context: Context) -> str:
    name = match["name"]
    if match["church"] and f"orthodox {name}" in HOLIDAYS:
        name = f"orthodox {name}"

    def in_year(year: int) -> date:
        if name in DAYS_FROM_EASTER:
            return easter(year, EASTER_ORTHODOX if match["church"] else EASTER_WESTERN) + timedelta(
                DAYS_FROM_EASTER[name]
            )
        month, day, weekday = HOLIDAYS[name]
        return date(year, month, day) + relativedelta(weekday=weekday)

    if (year := _year_of(match, context, in_year)) != "XXXX":
        return in_year(int(year)).isoformat()
    fixed = name in HOLIDAYS and HOLIDAYS[name][2] is None
    return f"XXXX-{in_year(_LEAP_YEAR):%m-%d}" if fixed else "XXXX-XX-XX"


@rule(rf"(?:the )?(?P<season>{{SEASON}}){_OF_YEAR}", Trust.ALWAYS)
@rule(rf"{_WHICH}(?P<season>{{SEASON}})", Trust.AFTER_PREPOSITION)
@rule(r"(?P<which>{WHICH}) (?P<season>{SEASON})", Trust.ALWAYS)
@rule(r"(?:the )?(?P<season>spring|summer|autumn|winter)", Trust.AFTER_PREPOSITION)
@rule(r"(?:the )?(?P<season>fall)")
def season(match: Match, context: Context) -> str:
    code, month = SEASONS[match["season"]]
    return f"{_year_of(match, context, lambda year: date(year, month, 20), 50)}-{code}"


@rule(r"(?:the )?winter (?:of )?(?P<year>\d{4})(?: /)? (?P<end>\d\d|\d{4})", Trust.ALWAYS)
def winter_across_years(match: Match, context: Context) -> str | None:
    """A winter has the year of its January."""
    year = str(int(match["year"]) + 1)
    return f"{year}-WI" if year.endswith(match["end"]) else None


@rule(
    rf"(?:the )?(?:fiscal )?(?P<n>[1-4]th|last|final) (?:fiscal )?(?P<unit>quarter|half){_OF_YEAR}",
    Trust.ALWAYS,
)
@rule(
    rf"(?:the )?{_SAID_YEAR} (?:fiscal )?(?P<n>[1-4]th|final) (?P<unit>quarter|half)", Trust.ALWAYS
)
@rule(
    r"(?:the )?(?P<n>[1-4]th|last|final) (?P<unit>quarter|half) of (?:the|its) (?:fiscal )?year",
    Trust.ALWAYS,
)
@rule(r"(?:the |its )?(?:fiscal )?(?P<n>[1-4]th|final) (?:fiscal )?(?P<unit>quarter|half)")
@rule(rf"(?P<unit>q|h)(?P<n>[1-4]){_OF_YEAR}", Trust.ALWAYS)
@rule(r"(?:fiscal )?(?P<year>{YEAR}) (?P<unit>q|h)(?P<n>[1-4])", Trust.ALWAYS)
@rule(r"(?P<unit>q)(?P<n>[1-4])", Trust.ALWAYS)
def part_of_year(match: Match, context: Context) -> str | None:
    letter = match["unit"][0].upper()
    months = 3 if letter == "Q" else 6
    number = int(match["n"][0]) if match["n"][0].isdigit() else 12 // months
    if number * months > 12:
        return None
    half = timedelta(months * 15)
    # What "fell in the first half" needs most of that half behind it.
    slack = 1 if context.is_past and letter == "H" else half.days
    year = _year_of(match, context, lambda year: date(year, number * months, 30) - half, slack)
    return f"{year}-{letter}{number}"


@rule(r"(?:calendar week|cw) (?P<week>[1-9]|[1-4]\d|5[0-3])", Trust.ALWAYS)
def numbered_week(match: Match, context: Context) -> str:
    week = int(match["week"])
    year = _year_of(match, context, lambda year: date(year, 1, 4) + timedelta(weeks=week - 1), 4)
    return f"{year}-W{week:02}"


@rule(r"(?:the )?(?:fiscal year|fiscal|calendar year|year(?: of)?) (?P<year>{YEAR})", Trust.ALWAYS)
@rule(r"(?:the )?(?P<year>{YEAR}) (?:fiscal|calendar) year", Trust.ALWAYS)
@rule(r"the (?P<year>{YEAR}) (?:period|quarter)")
@rule(r"(?P<year>{YEAR})", Trust.AFTER_PREPOSITION)
@rule(r"(?P<year>[3-9]\d\d)", Trust.AFTER_IN)
@rule(r"(?:the year )?(?P<year>[1-9]\d{2,3})")
def year_number(match: Match, context: Context) -> str:
    return f"{full_year(match['year'], context):04}"


@rule(rf"{_BEFORE_ERA}(?P<year>[1-9]\d{{0,3}}) (?P<era>bc|ad)", Trust.ALWAYS)
@rule(rf"{_MONTH_AND_DAY} (?P<year>[1-9]\d{{0,3}}) (?P<era>bc|ad)", Trust.ALWAYS)
@rule(rf"{_MONTH_AND_DAY} (?P<era>ad) (?P<year>[1-9]\d{{0,3}})", Trust.ALWAYS)
@rule(rf"{_BEFORE_ERA}(?P<era>ad) (?P<year>[1-9]\d{{0,3}})", Trust.AFTER_PREPOSITION)
def year_of_era(match: Match, context: Context) -> str:
    groups = match.groupdict()
    parts = [MONTHS.get(groups.get("month") or ""), int(groups.get("day") or 0)]
    year = f"{'BC' * (match['era'] == 'bc')}{int(match['year']):04}"
    return year + "".join(f"-{part:02}" for part in parts if part)


@rule(r"(?:the )?(?P<decade>1\d\d|20\d)0s", Trust.ALWAYS)
@rule(r"(?:the )?'(?P<decade>\d)0s", Trust.ALWAYS)
@rule(r"(?:the )?(?P<decade>\d)0s")
def decade(match: Match, context: Context) -> str:
    digits = match["decade"]
    if len(digits) == 1:
        return f"19{digits}" if digits > "1" else f"20{digits}"
    return digits[:2] if digits.endswith("0") and digits < "200" else digits  # "the 1800s"


@rule(r"(?:the )?(?P<n>[1-9]\d?)th centurys?(?: (?P<era>bc|ad))?", Trust.ALWAYS)
def century(match: Match, context: Context) -> str:
    return f"{'BC' * (match['era'] == 'bc')}{int(match['n']) - 1:02}"
