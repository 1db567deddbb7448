"""Rules for durations and sets: "three weeks", "the past decade", "every Friday"."""

from tlink.parser.times.lexicon import DAY_PARTS, FREQUENCIES, MONTHS, SEASONS, UNITS, WEEKDAYS
from tlink.parser.times.rules import Context, Match, Trust, rule, with_details

_WHICH = (
    "past|last|next|1th|final|coming|previous|preceding|initial|following|latest|recent|early|same"
)
_LEAD = (
    f"(?:(?:the |these |those |its )?(?:{_WHICH}) |the |another |a (?:additional|further|full) )"
)
_FILLER = (
    "(?:(?:more|full|straight|consecutive|successive|long|whole"
    "|business|working|trading|calendar|banking) )"
)
COUNT = "(?P<count>{NUMBER}(?: and (?:a )?half| 1/2)?|half(?: a)?)"
_TAIL = "(?: long| period| or so| or more| ahead)?"
# What a fraction of a unit is given in.
_FRACTIONS = {
    "Y": (12, "M"),
    "M": (30, "D"),
    "W": (7, "D"),
    "D": (24, "TH"),
    "TH": (60, "TM"),
    "TM": (60, "TS"),
}


def count_of(words: str) -> float:
    """The number in "3", "a", "a couple of", "half a" or "2 and a half"."""
    if words.startswith("half"):
        return 0.5
    first = words.split()[0]
    whole = 2 if "couple" in words else 1 if first == "a" else float(first)
    return whole + 0.5 * words.endswith(("half", "1/2"))


def duration(count: float | None, unit: str) -> str:
    """An ISO 8601 duration, with X for an unknown count."""
    size, letter = UNITS[unit]
    if count is None:
        letter = {"decade": "DE", "century": "CE"}.get(unit, letter)
        return f"PTX{letter[1]}" if letter[0] == "T" else f"PX{letter}"
    if unit == "second":
        return f"PT{count:.4f}".rstrip("0").rstrip(".") + "S"
    whole, fraction = divmod(count * size, 1)
    smaller, small_letter = _FRACTIONS.get(letter, (0, letter))
    parts = [(int(whole), letter), (round(fraction * smaller), small_letter)]
    parts = [part for part in parts if part[0]] or parts[:1]
    days = "".join(f"{n}{code}" for n, code in parts if code[0] != "T")
    hours = "".join(f"{n}{code[1]}" for n, code in parts if code[0] == "T")
    return f"P{days}{'T' * bool(hours)}{hours}"


def signed(count: float, unit: str) -> str:
    """An offset, such as "-P2W"."""
    return f"{'-' if count < 0 else '+'}{duration(abs(count), unit)}"


@rule(
    rf"{_LEAD}?(?!(?:19|20)\d\d \w+[^s]$){COUNT} {_FILLER}?"
    rf"(?P<unit>{{UNIT}})s?(?P<half> and a half)?{_TAIL}",
    type="DURATION",
)
@rule(
    rf"{_LEAD}?{COUNT} {_FILLER}?(?P<unit>(?!quarter|night){{UNIT}})s?(?P<half> and a half)?",
    Trust.AFTER_PREPOSITION,
    "DURATION",
)
@rule(
    r"(?P<count>(?:0?[1-9]|[1-9]\d\d?)(?:\.\d\d?| and a half| 1/2)?|half a)"
    rf" {_FILLER}?(?P<unit>(?!quarter|night|weekend){{UNIT}})s?(?P<half> and a half)?",
    Trust.ALWAYS,
    "DURATION",
)
@rule(
    r"the (?P<count>\d{1,3})th (?:business|working|calendar) (?P<unit>day)",
    Trust.ALWAYS,
    "DURATION",
)
@rule(r"a (?:additional|further|full) (?P<unit>{PERIOD})", Trust.AFTER_PREPOSITION, "DURATION")
@rule(
    r"(?:a|the) (?P<count>\d\d?)th (?:straight|consecutive|successive) (?P<unit>{PERIOD})",
    Trust.AFTER_PREPOSITION,
    "DURATION",
)
@rule(r"a (?P<count>[2-9])th (?P<unit>day|week|month|year)", Trust.AFTER_PREPOSITION, "DURATION")
@rule(r"(?P<count>a) (?P<unit>{UNIT})(?P<half> and a half)", Trust.ALWAYS, "DURATION")
@rule(
    r"the (?:past|last|next|previous|following|preceding) (?P<count>\d{1,3}) (?P<unit>{UNIT})s",
    Trust.ALWAYS,
    "DURATION",
)
@rule(r"a (?P<count>{NUMBER}) (?P<unit>{UNIT}) period", Trust.ALWAYS, "DURATION")
@rule(rf"{_LEAD}?\d{{1,3}} (?:to |or )?(?P<count>\d{{1,4}}) (?P<unit>{{UNIT}})s?", type="DURATION")
@rule(
    r"(?:the (?:past|coming|last|next|1th)|another|past|all)"
    r" (?P<unit>(?!quarter){UNIT})(?: or so| or 2)?",
    type="DURATION",
)
@rule(r"(?:a (?=\w)|(?!night|quarter))(?P<unit>{UNIT})(?: long| or 2)?", type="DURATION")
def counted_duration(match: Match, context: Context) -> str:
    groups = match.groupdict()
    count = count_of(groups.get("count") or "a") + 0.5 * bool(groups.get("half"))
    return duration(count, match["unit"])


@rule(
    r"(?P<large>\d{1,4}) (?P<a>year|week|day|hour|minute)s? (?:and )?"
    r"(?P<small>\d{1,3}) (?P<b>month|day|hour|minute|second)s?",
    Trust.ALWAYS,
    "DURATION",
)
def two_part_duration(match: Match, context: Context) -> str | None:
    if list(UNITS).index(match["a"]) <= list(UNITS).index(match["b"]):
        return None
    large, small = (
        duration(int(match["large"]), match["a"]),
        duration(int(match["small"]), match["b"]),
    )
    return large + small[2 if "T" in large else 1 :]


@rule(
    rf"{_LEAD}?(?:{{SOME}} )?{_FILLER}?(?P<unit>{{UNIT}})s{_TAIL}(?: (?:and|or) {{UNIT}}s)?",
    type="DURATION",
)
@rule(rf"{_LEAD}?{{SOME}} (?P<unit>{{UNIT}})s", Trust.AFTER_PREPOSITION, "DURATION")
@rule(r"(?:a few|several|a number of) (?P<unit>(?!quarter|night){UNIT})s", Trust.ALWAYS, "DURATION")
@rule(r"(?P<unit>hour|day|week|month|year|decade|century)s", Trust.AFTER_PREPOSITION, "DURATION")
def vague_duration(match: Match, context: Context) -> str:
    return duration(None, match["unit"])


@rule(
    r"a (?:little |long |short )?while|some time|a (?:long|short) time",
    Trust.AFTER_PREPOSITION,
    "DURATION",
)
def unmeasured(match: Match, context: Context) -> None:
    """A length of time with no unit, which ISO 8601 cannot write."""


@rule(r"(?P<word>daily|weekly|monthly|annually|yearly|hourly)", Trust.ALWAYS, "SET")
@rule(r"(?P<word>{FREQUENCY})", type="SET")
def frequency(match: Match, context: Context) -> str:
    return FREQUENCIES[match["word"]]


def _how_often(match: Match) -> dict[str, str | None]:
    """TIMEX3's `quant` for "every week", and its `freq` for "twice a week"."""
    first = match[0].split()[0]
    times = {"once": "1", "twice": "2"}.get(first, first)
    return {
        "quant": first.upper() if first in ("every", "each") else None,
        "freq": f"{times}X" if times.isdigit() else None,
    }


@with_details(_how_often)
@rule(
    r"(?:every|each) (?:(?P<count>\d{1,6}|other|few)(?:th)? )?(?:fiscal |calendar )?"
    r"(?P<unit>(?!night|weekend){UNIT})s?",
    Trust.ALWAYS,
    "SET",
)
@rule(r"(?:once|twice|\d+ times) (?:a|per|every) (?P<unit>{UNIT})", Trust.ALWAYS, "SET")
@rule(r"per (?P<unit>{UNIT})", type="SET")
def every_unit(match: Match, context: Context) -> str:
    count = match.groupdict().get("count") or "1"
    return duration(None if count == "few" else int(count.replace("other", "2")), match["unit"])


@with_details(_how_often)
@rule(
    r"(?:every|each) (?:other )?"
    r"(?P<name>{WEEKDAY}|{MONTH}|{SEASON}|{PART}|weekend|weekday)(?: (?P<part>{PART}))?",
    Trust.ALWAYS,
    "SET",
)
@rule(r"(?P<name>{WEEKDAY})s", Trust.ALWAYS, "SET")
@rule(r"(?P<name>{WEEKDAY}) (?P<part>{PART})s", Trust.ALWAYS, "SET")
@rule(r"(?P<name>{SEASON}|morning|afternoon|evening|weekend|weekday)s", type="SET")
def every_named(match: Match, context: Context) -> str:
    name, part = match["name"], match.groupdict().get("part")
    if name in WEEKDAYS:
        return f"XXXX-WXX-{WEEKDAYS[name]}" + (f"T{DAY_PARTS[part]}" if part else "")
    if name in MONTHS:
        return f"XXXX-{MONTHS[name]:02}"
    if name in SEASONS:
        return f"XXXX-{SEASONS[name][0]}"
    if name in DAY_PARTS:
        return f"XXXX-XX-XXT{DAY_PARTS[name]}"
    return "XXXX-WXX-WE" if name == "weekend" else "P1D"
