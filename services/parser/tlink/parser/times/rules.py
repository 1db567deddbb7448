"""The table of rules, and what a rule is given."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import TypeVar

from tlink.parser.times import lexicon
from tlink.parser.times.periods import Anchor, Direction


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

    @property
    def is_past(self) -> bool:
        return self.certain and self.direction is Direction.PAST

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


Match = re.Match[str]
Evaluate = Callable[[Match, Context], str | None]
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
    "ZONE": _any_of(lexicon.ZONES),
    "PERIOD": "(?:day|weekend|week|month|quarter|year|decade|century)",
    "DAY": "(?:0?[1-9]|[12][0-9]|3[01])",
    "YEAR": r"(?:1\d{3}|2[01]\d\d|'\d\d)",
    "WHICH": "(?:last|this past|this coming|this|next)",
    "NUMBER": r"(?:\d{1,12}(?:\.\d{1,4})?|a|(?:a )?couple(?: of)?)",
    "SOME": r"(?:(?:a )?few|several|many|some|\d+s of|(?:dozen|hundred|thousand|million)s of)",
}


@dataclass
class Rule:
    pattern: str
    type: str
    trust: Trust
    evaluate: Evaluate

    @cached_property
    def expanded(self) -> str:
        return re.sub(r"\{([A-Z]+)\}", lambda macro: _MACROS[macro[1]], self.pattern)

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self.expanded, re.ASCII)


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
