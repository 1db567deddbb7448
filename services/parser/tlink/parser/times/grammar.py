"""Reads a canonical phrase: one rule, perhaps with modifiers, or a day joined to a time of day."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache

from tlink.parser.times import amounts, clock, dates, relative
from tlink.parser.times.rules import RULES, Context, Match, Rule, Trust

__all__ = ["Meaning", "amounts", "clock", "dates", "meaning_of", "relative"]  # they fill RULES

# These change no value: "late 1990" is 1990, and "almost two years" is P2Y.
_MODIFIER = re.compile(
    r"""(?:the\ )?(?:
        (?P<within>end\ of\ day|early|late|mid
          |(?:very\ )?(?:beginning|start|middle|end|close|rest)\ of
          |(?:1th|2th|last|latter)\ half\ of|(?:earlier|later|early|late)(?:\ in)?)
      | about|around|approximately|roughly|almost|nearly|just|only|some|circa|c|ca|exactly|over
      | under|(?:no\ |just\ |a\ little\ )?(?:more|less|fewer|longer)\ than|at\ least|at\ most|up\ to
    )\ (?P<rest>.+)""",
    re.VERBOSE,
)
_BOUNDS = ("almost", "nearly", "more than", "less than", "at least", "no more", "roughly", "approx")
_JOINS = re.compile(r" (?:(?:on|at|of|in|from) )?")
_A_DAY = re.compile(r"(?:BC)?\w{4}-(?:\w\w-\w\w|WXX-\d)")
_OUTSIDE_THE_CALENDAR = re.compile(r"0000|\d{5}")
_BARE_PERIOD = re.compile(r"day|week|month|quarter|year")


@dataclass(frozen=True)
class Meaning:
    type: str
    trust: Trust
    evaluate: Callable[[Context], str | None]

    @cached_property
    def time_of_day(self) -> str | None:
        """Such as "15:00" or "MO", if the phrase leaves its day to the context."""
        value = self._evaluated(Context(), with_day=False) if self.type == "TIME" else None
        return value[1:] if value and value[0] == "T" else None

    def value(self, context: Context) -> str | None:
        """The TIMEX3 value, or None if the phrase names no time that exists."""
        return self._evaluated(context, with_day=True)

    def _evaluated(self, context: Context, *, with_day: bool) -> str | None:
        try:
            value = self.evaluate(context)
            if with_day and value and value[0] == "T":
                value = clock.day_of(value, context) + value
        except (ValueError, OverflowError):  # the calendar has no such day
            return None
        return None if value and _OUTSIDE_THE_CALENDAR.match(value) else value


@lru_cache(maxsize=2**14)
def meaning_of(phrase: str) -> Meaning | None:
    return _simple(phrase) or _day_and_time(phrase) or _modified(phrase)


@cache
def _index() -> tuple[list[Rule], re.Pattern[str]]:
    """The rules in order, and one pattern for them all, whose nth group is the nth rule."""
    rules = sorted(RULES, key=lambda rule: -rule.trust)
    plain = (re.sub(r"\((?:\?P<\w+>|(?!\?))", "(?:", rule.expanded) for rule in rules)
    return rules, re.compile("|".join(f"(?:{pattern})()" for pattern in plain), re.ASCII)


@lru_cache(maxsize=2**14)
def _simple(phrase: str) -> Meaning | None:
    rules, any_rule = _index()
    if not (found := any_rule.fullmatch(phrase)) or not found.lastindex:
        return None
    rule = rules[found.lastindex - 1]

    def evaluate(context: Context) -> str | None:
        match: Match | None = rule.regex.fullmatch(phrase)
        return match and rule.evaluate(match, context)

    return Meaning(rule.type, rule.trust, evaluate)


def _modified(phrase: str) -> Meaning | None:
    if not (match := _MODIFIER.fullmatch(phrase)):
        return None
    rest = match["rest"]
    if match["within"] and _BARE_PERIOD.fullmatch(rest):  # "end of day"
        rest = f"the {rest}"
    meaning = meaning_of(rest)
    if meaning is None:
        return None
    if not match["within"]:  # only the tagger can tell "about two years" from "talks about 1994"
        sure = meaning.type == "DURATION" and phrase.startswith(_BOUNDS)
        return meaning if sure else replace(meaning, trust=Trust.NEVER)
    if meaning.type not in ("DATE", "TIME"):
        return None
    return replace(meaning, trust=max(meaning.trust, Trust.AFTER_PREPOSITION))


def _day_and_time(phrase: str) -> Meaning | None:
    """ "Friday night", "3 pm on 5 March", "tomorrow morning at 9:30", "every Monday at noon"."""
    for join in _JOINS.finditer(phrase):
        sides = phrase[: join.start()], phrase[join.end() :]
        for day_phrase, time_phrase in (sides, sides[::-1]):
            time = _simple(time_phrase)
            if time is None or time.time_of_day is None:
                continue
            day = _simple(day_phrase) or _day_and_time(day_phrase)
            if day and (joined := _joined(day, time.time_of_day, time.trust)):
                return joined
    return None


def _joined(day: Meaning, hour: str, trust: Trust) -> Meaning | None:
    # Whether the two fit shows in the shape of their values, whatever the context.
    some_day, _, part = (day.value(Context()) or "").partition("T")
    if not (_A_DAY.fullmatch(some_day) or some_day == "P1D"):
        return None
    if day.type == "DURATION" or (part and not (part.isalpha() and hour[0].isdigit())):
        return None
    if part in ("AF", "EV", "NI") and ("06" if part == "NI" else "01") <= hour[:2] < "12":
        hour = f"{int(hour[:2]) + 12}{hour[2:]}"
    elif part in ("MO", "NI") and "13" <= hour[:2] < "18":  # "tomorrow morning at 5:30"
        hour = f"{int(hour[:2]) - 12:02}{hour[2:]}"

    def evaluate(context: Context) -> str | None:
        value = (day.value(context) or "").partition("T")[0].replace("P1D", "XXXX-XX-XX")
        return f"{value}T{hour}" if _A_DAY.fullmatch(value) else value or None

    return Meaning("SET" if day.type == "SET" else "TIME", max(day.trust, trust), evaluate)


@cache
def vocabulary() -> frozenset[str]:
    """Every word that occurs in some rule."""
    patterns = [_MODIFIER.pattern, _JOINS.pattern, *(rule.expanded for rule in RULES)]
    words = re.findall(r"o'clock|[a-z]+", re.sub(r"\?P<\w+>|\\d", " ", " ".join(patterns)))
    return frozenset([*words, *(word + "s" for word in words), "tonight", "overnight"])
