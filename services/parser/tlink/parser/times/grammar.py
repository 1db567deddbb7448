"""Reads a canonical phrase: by one rule, or by composing the meanings of its parts."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache, lru_cache

from tlink.parser.times import algebra, amounts, clock, dates, relative
from tlink.parser.times.lexicon import MODIFIERS, PARTS_OF_PERIODS
from tlink.parser.times.rules import RULES, Match, Meaning, Rule, Trust, expand
from tlink.parser.times.zones import ZONE, short_name

__all__ = ["amounts", "clock", "dates", "meaning_of", "relative"]  # they fill RULES

Compose = Callable[[Match], Meaning | None]
_COMPOSITIONS: list[tuple[re.Pattern[str], Compose]] = []

_BOUNDS = ("almost", "nearly", "more than", "less than", "at least", "no more", "roughly", "approx")
_COUNTED = re.compile(expand(r"\d[\d. /]* {UNIT}s?\b"))
_JOINS = re.compile(r" (?:(?:on|at|of|in|from) )?")
_TIME_OF_DAY = re.compile(r":|[ap]m\b|noon|night|morning|evening|o'clock|half past|quarter")
_BARE_PERIOD = re.compile(r"day|week|month|quarter|year")
_BARE_ORDINAL = re.compile(r"the \d+th")
_PLAIN_LENGTH = re.compile(r"the day|(?:a|\d+) (?:calendar )?[a-z]+")
_DAY_SHAPE = re.compile(r"\w{4}-\w\w-\w\w|XXXX-WXX-\d")
_MONTH_SHAPE = re.compile(r"\w{4}-[\dX]{2}")


@lru_cache(maxsize=2**15)
def meaning_of(phrase: str) -> Meaning | None:
    """What the whole phrase means, or None if it is no time expression."""
    if meaning := _by_one_rule(phrase) or _day_and_time(phrase):
        return meaning
    for pattern, compose in _COMPOSITIONS:
        if (match := pattern.fullmatch(phrase)) and (meaning := compose(match)):
            return meaning
    return None


@cache
def _index() -> tuple[list[Rule], re.Pattern[str]]:
    """The rules in order, and one pattern for them all, whose nth group is the nth rule."""
    rules = sorted(RULES, key=lambda rule: -rule.trust)
    plain = (re.sub(r"\((?:\?P<\w+>|(?!\?))", "(?:", rule.expanded) for rule in rules)
    any_rule = "|".join(f"(?:{pattern})()" for pattern in plain)
    # `re` tries "(?:x|)" faster than "(?:x)?".
    return rules, re.compile(any_rule.replace(")?", "|)"), re.ASCII)


def _by_one_rule(phrase: str) -> Meaning | None:
    rules, any_rule = _index()
    found = any_rule.fullmatch(phrase)
    return rules[found.lastindex - 1].read(phrase) if found and found.lastindex else None


def _day_and_time(phrase: str) -> Meaning | None:
    """A day and a time of day, in either order."""
    if not _TIME_OF_DAY.search(phrase):
        return None
    for join in _JOINS.finditer(phrase):
        sides = phrase[: join.start()], phrase[join.end() :]
        for day_phrase, time_phrase in (sides, sides[::-1]):
            time = meaning_of(time_phrase) if _TIME_OF_DAY.search(time_phrase) else None
            is_day = join[0] != " " or not _BARE_ORDINAL.fullmatch(day_phrase)  # "at 9, the first"
            day = meaning_of(day_phrase) if time and time.time_of_day and is_day else None
            if day and time and (both := algebra.intersect(day, time)):
                return both
    return None


def composition(pattern: str) -> Callable[[Compose], Compose]:
    """Add a way to read phrases whose parts, the pattern's `.+` groups, are times themselves."""

    def register(compose: Compose) -> Compose:
        _COMPOSITIONS.append((re.compile(expand(pattern), re.ASCII), compose))
        return compose

    return register


def _date(phrase: str) -> Meaning | None:
    """The phrase's meaning, if it plainly names a place in the calendar."""
    meaning = meaning_of(phrase)
    if not meaning or meaning.type not in ("DATE", "TIME") or meaning.mod:
        return None
    is_named = meaning.trust >= Trust.AFTER_PREPOSITION and not _BARE_ORDINAL.fullmatch(phrase)
    return meaning if is_named and not (meaning.shape or "REF").endswith("REF") else None


@composition(rf"(?P<time>.+?) (?P<zone>{ZONE})")
def time_in_zone(match: Match) -> Meaning | None:
    time = meaning_of(match["time"])
    if not time or not re.search(r"T\d", time.shape or "") or time.type == "DURATION":
        return None
    return replace(time, trust=Trust.CERTAIN, zone=time.zone or short_name(match["zone"]))


@composition(r"(?P<day>.+(?:{PART})) at (?P<time>[1-9]|1[0-2])")
def hour_in_part_of_day(match: Match) -> Meaning | None:
    """ "Last night at 11"."""
    day, time = meaning_of(match["day"]), meaning_of(f"{match['time']} o'clock")
    return algebra.intersect(day, time) if day and time else None


@composition(r"(?P<weekday>{WEEKDAY}) (?P<time>{PART}) (?P<day>.+)")
@composition(r"(?P<day>{WEEKDAY} {MONTH} {DAY}) (?P<time>\d\d:.+) (?P<year>{YEAR})")
def time_inside_date(match: Match) -> Meaning | None:
    """ "Friday evening, 12 August 2022", and "Wed Nov 21 10:31:29 2001"."""
    groups = match.groupdict()
    day = meaning_of(" ".join(filter(None, map(groups.get, ("weekday", "day", "year")))))
    time = meaning_of(match["time"])
    return algebra.intersect(day, time) if day and time else None


@composition(r"the (?P<n>\d\d?th|last|final) (?P<unit>{WEEKDAY}|week|weekend) in (?P<whole>.+)")
@composition(
    r"(?:the )?(?P<n>\d{1,3}th|last|final) "
    r"(?P<unit>day|week|weekend|month|year|{WEEKDAY}) of (?P<whole>.+)"
)
@composition(r"the (?P<n>1th|last|final) (?P<count>[36]) (?P<unit>month)s of (?P<whole>.+)")
@composition(r"(?P<unit>week) (?P<n>\d\d?) (?:of )?(?P<whole>.*(?:year|\d{4}))")
def nth_part_of_period(match: Match) -> Meaning | None:
    """ "The last day of August", "week 40 of last year", "the first six months of 2020"."""
    whole = _date(match["whole"])
    if not whole or whole.type == "TIME" or _DAY_SHAPE.fullmatch(whole.shape or ""):
        return None
    place = -1 if match["n"].isalpha() else int(match["n"].removesuffix("th"))
    count = int(match.groupdict().get("count", 1))
    return algebra.nth_part(whole, place, match["unit"], count) if place else None


@composition(r"the (?P<n>{DAY})th of (?P<whole>.+ month)")
def day_of_month(match: Match) -> Meaning | None:
    """ "The 20th of the previous month"."""
    month = meaning_of(match["whole"])
    if not month or not _MONTH_SHAPE.fullmatch(month.shape or ""):
        return None
    return algebra.nth_part(month, int(match["n"]), "day")


@composition(r"the (?P<unit>week|weekend) (?:of|beginning|starting|ending|ended) (?P<day>.+)")
def week_of_day(match: Match) -> Meaning | None:
    day = _date(match["day"])
    if not day or not _DAY_SHAPE.fullmatch(day.shape or ""):
        return None
    return algebra.period_around(day, match["unit"])


@composition(r"(?P<length>.+?) (?P<way>before|prior to|after|following|from) (?P<origin>.+)")
@composition(r"(?P<length>(?:a|\d) (?:week|fortnight)s?) (?P<way>on|ago) (?P<origin>\D+)")
def counted_from_date(match: Match) -> Meaning | None:
    """ "Three days before 18 June 2020", "the day after Christmas", "a week on Monday"."""
    if not _PLAIN_LENGTH.fullmatch(match["length"]):
        return None
    length = meaning_of(match["length"].replace("the day", "a day"))
    if not length or length.type != "DURATION" or "X" in (length.shape or "X"):
        return None
    origin = _date(match["origin"])
    if not origin:
        return None
    is_exact = re.search(r"T\d" if "T" in f"{length.shape}" else _DAY_SHAPE, origin.shape or "")
    sign = "-" if match["way"] in ("before", "prior to", "ago") else "+"
    return algebra.shift(origin, f"{sign}{length.shape}") if is_exact else None


@composition(rf"(?:the )?(?:very )?(?P<words>{'|'.join(PARTS_OF_PERIODS)}) (?P<rest>.+)")
def part_of_period(match: Match) -> Meaning | None:
    """These change no value: "late 1990" is 1990."""
    rest = match["rest"]
    meaning = meaning_of(f"the {rest}" if _BARE_PERIOD.fullmatch(rest) else rest)
    if meaning is None or meaning.type not in ("DATE", "TIME"):
        return None
    trust = min(max(meaning.trust, Trust.AFTER_PREPOSITION), Trust.ALWAYS)
    if match["words"].endswith((" in", " on")):  # they bring their own preposition
        trust = Trust.ALWAYS
    return replace(meaning, trust=trust, mod=PARTS_OF_PERIODS[match["words"]])


@composition(rf"(?:the )?(?P<words>{'|'.join(MODIFIERS)}) (?P<rest>.+)")
def qualified(match: Match) -> Meaning | None:
    """Nor do these: "almost two years" is P2Y."""
    if not (meaning := meaning_of(match["rest"])):
        return None
    mod = MODIFIERS[match["words"]]
    # Only the tagger can tell "about two years" from "talks about 1994".
    is_counted = bool(_COUNTED.match(match["rest"]))
    is_sure = meaning.type == "DURATION" and match[0].startswith(_BOUNDS)
    is_sure = is_sure or (is_counted and match["words"] == "up to")
    is_sure = is_sure or (is_counted and match["rest"].endswith("ago") and match[0][:3] != "the")
    is_sure = is_sure or (mod == "APPROX" and _is_clock(match["rest"]) and match[0][:3] != "the")
    return replace(meaning, trust=meaning.trust if is_sure else Trust.NEVER, mod=mod or meaning.mod)


def _is_clock(phrase: str) -> bool:
    meaning = meaning_of(phrase)
    return bool(meaning and meaning.type == "TIME" and re.match(r"\d|noon|midnight", phrase))


@cache
def vocabulary() -> frozenset[str]:
    """Every word that occurs in some rule."""
    patterns = [_JOINS.pattern, *(pattern.pattern for pattern, _ in _COMPOSITIONS)]
    patterns += [rule.expanded for rule in RULES]
    words = re.findall(r"o'clock|[a-z]+", re.sub(r"\?P<\w+>|\\[dDw]", " ", " ".join(patterns)))
    return frozenset([*words, *(word + "s" for word in words), "tonight", "overnight"])
