"""The table of rules, what a rule is given, and the meaning that it gives a phrase."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import TypeVar

from tlink.parser.times import lexicon
from tlink.parser.times.periods import Anchor, Direction, day_of
from tlink.runtime.properties import cached_property

_OUTSIDE_THE_CALENDAR = re.compile(r"0000|\d{5}")


@dataclass(slots=True)
class Context:
    """What a phrase is read against. An anchor is None when it is unknown."""

    today: Anchor | None = None
    """For "yesterday": the document's date."""
    last: Anchor | None = None
    """For "the next day": the last date named, or else the document's."""
    base: Anchor | None = None
    """For "in March": the document's date in news, and the last date named in a narrative."""
    day: Anchor | None = None
    """For "at noon": the day being spoken of."""
    direction: Direction = Direction.NEAREST
    certain: bool = False
    """Whether the direction comes from a tense that speaks of this very time."""
    day_first: bool = False
    """Whether the document writes the day before the month."""
    in_log: bool = False
    """Whether the phrase opens a line of a log, whose times only go forward."""

    @property
    def is_past(self) -> bool:
        return self.certain and self.direction is Direction.PAST

    @property
    def spoken_day(self) -> Anchor | None:
        """`day`, unless the tense puts the time on the other side of today."""
        day, today = self.day, self.today
        if day and today and self.certain and (day.day - today.day).days * self.direction < 0:
            return today
        return day

    def look(self, direction: Direction, certain: bool) -> None:
        """A narrative's past tense moves on from its last date, and "will" leaves the narrative."""
        if self.base is self.today:
            self.direction, self.certain = direction, certain
        elif direction is Direction.FUTURE and certain:
            dated = self.base if self.base and self.base.knows("month") else None
            self.direction, self.certain, self.base = direction, certain, self.today or dated
        elif direction is Direction.FUTURE:  # "would take effect in January"
            self.direction = direction


class Trust(IntEnum):
    """When a phrase is a time even though the tagger does not think so."""

    NEVER = 0
    AFTER_IN = 1
    AFTER_ON = 2
    AFTER_PREPOSITION = 3
    ALWAYS = 4
    """Unless the tree shows it to count or name something: "the daily paper"."""
    CERTAIN = 5
    """Whatever the tree says, which is often wrong in logs, tables and headings."""


@dataclass(frozen=True)
class Meaning:
    """What a phrase means apart from any text. The fields after `evaluate` are those of `Time`."""

    type: str
    trust: Trust
    evaluate: Callable[[Context], str | None]
    offset: str | None = None
    zone: str | None = None
    mod: str | None = None
    quant: str | None = None
    freq: str | None = None

    @cached_property
    def shape(self) -> str | None:
        """The value with nothing to go on, and so with X for all that the words leave out."""
        return self.value(Context())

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
                value = day_of(value, context.spoken_day, in_log=context.in_log) + value
        except (ValueError, OverflowError):  # the calendar has no such day
            return None
        return None if value and _OUTSIDE_THE_CALENDAR.match(value) else value


Match = re.Match[str]
Evaluate = Callable[[Match, Context], str | None]
Details = Callable[[Match], dict[str, str | None]]
_Function = TypeVar("_Function", bound=Evaluate)


def _any_of(words: Iterable[str]) -> str:
    return "(?:" + "|".join(words) + ")"


_MACROS = {
    "MONTH": _any_of(lexicon.MONTHS),
    "WEEKDAY": _any_of(lexicon.WEEKDAYS),
    "SEASON": _any_of(lexicon.SEASONS),
    "PART": _any_of(lexicon.DAY_PARTS),
    "UNIT": _any_of(lexicon.UNITS),
    "FREQUENCY": _any_of(lexicon.FREQUENCIES),
    "HOLIDAY": _any_of([*lexicon.HOLIDAYS, *lexicon.DAYS_FROM_EASTER]),
    "PERIOD": "(?:day|weekend|week|month|quarter|year|decade|century)",
    "DAY": "(?:0?[1-9]|[12][0-9]|3[01])",
    "YEAR": r"(?:1\d{3}|2[01]\d\d|'\d\d)",
    "WHICH": "(?:last|this past|this coming|this|next)",
    "NUMBER": r"(?:\d{1,12}(?:\.\d{1,4})?|a|(?:a )?couple(?: of)?)",
    "SOME": r"(?:(?:a )?few|several|many|some|\d+s of|(?:dozen|hundred|thousand|million)s of)",
}


def expand(pattern: str) -> str:
    """The pattern with its macros, such as `{MONTH}`, written out."""
    return re.sub(r"\{([A-Z]+)\}", lambda macro: _MACROS[macro[1]], pattern)


@dataclass
class Rule:
    """A pattern for whole phrases, and how to work out the value of one that matches."""

    pattern: str
    type: str
    trust: Trust
    evaluate: Evaluate

    @cached_property
    def expanded(self) -> str:
        return expand(self.pattern)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self.expanded, re.ASCII)

    def read(self, phrase: str) -> Meaning | None:
        if not (match := self._regex.fullmatch(phrase)):
            return None
        details = _DETAILS[self.evaluate](match) if self.evaluate in _DETAILS else {}
        return Meaning(self.type, self.trust, partial(self.evaluate, match), **details)


_DETAILS: dict[Evaluate, Details] = {}
RULES: list[Rule] = []


def rule(
    pattern: str, trust: Trust = Trust.NEVER, type: str = "DATE"
) -> Callable[[_Function], _Function]:
    """Add a rule for the canonical phrases that `pattern` matches whole. `{MONTH}` is a macro.

    Of the rules that match, the most trusted wins, and then the first. The function returns the
    value, or None if the phrase names nothing that exists.
    """

    def register(evaluate: _Function) -> _Function:
        RULES.append(Rule(pattern, type, trust, evaluate))
        return evaluate

    return register


def with_details(details: Details) -> Callable[[_Function], _Function]:
    """Give the meanings of a function's rules more fields, such as `zone`, from the words."""

    def register(evaluate: _Function) -> _Function:
        _DETAILS[evaluate] = details
        return evaluate

    return register


def with_offset(offset: Callable[[Match], str]) -> Callable[[_Function], _Function]:
    """Say how far the times of a function's rules lie from what they are counted from."""
    return with_details(lambda match: {"offset": offset(match)})
