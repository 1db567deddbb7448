"""How a document writes its times, which settles figures that could be read in two ways.

"1906" is a year in a history and a clock time in an accident report. "03/04/2024" is in March or
in April.
"""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from tlink.document import Document
from tlink.parser.times.lexicon import MONTHS
from tlink.parser.times.phrases import canonical, spell
from tlink.parser.times.zones import ABBREVIATIONS, REGIONS, ZONE, short_name

_MONTH = "|".join(name[:3].title() for name in MONTHS)
_DAY_FIRST = re.compile(
    rf"\b(?:(?:1[3-9]|2\d|3[01])[/-]\d\d?[/-]\d\d|\d\d? (?:{_MONTH})[a-z]* \d{{4}})"
)
_MONTH_FIRST = re.compile(r"\b\d\d?[/-](?:1[3-9]|2\d|3[01])[/-]\d\d")
_ZONE_OF_ALL = re.compile(r"ll times (?:are |below |given |shown )*(?:in )?([\w+:-]+(?: \w+){0,3})")
_FIGURES = re.compile(r"([01]\d|2[0-3])([0-5]\d)(:[0-5]\d)?|([01]?\d|2[0-3])\.([0-5]\d)")
_WHOLE_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}")
_POINTS = frozenset("at about around approximately approx ~".split())
_BOUNDS = frozenset("by from until till between before after since".split())
_LINKS = frozenset("and to until - –".split())
_HOURS = frozenset("hours hrs h hr".split())
_MEASURES = _HOURS | frozenset(
    """ft feet foot m km meters metres miles nm yards rpm lb lbs pounds kg g mg ml gallons knots
    kts mph fpm psi degrees ° % percent msl agl mhz khz points units
    dollars people per of""".split()
)


class Habits:
    """What a whole document shows about its way of writing times. Each is found when needed."""

    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def day_first(self) -> bool:
        """Whether "03/04/2024" is 3 April."""
        text = self._document.text
        return bool(_DAY_FIRST.search(text)) and not _MONTH_FIRST.search(text)

    @cached_property
    def zone(self) -> str | None:
        """The zone in a note such as "All times are in UTC"."""
        note = _ZONE_OF_ALL.search(self._document.text)
        words = re.findall(r"[+-]|[\w:]+", note[1]) if note else []
        phrases = (canonical(words[:length]) for length in range(len(words), 0, -1))
        return next((short_name(text) for text in phrases if re.fullmatch(ZONE, text)), None)

    @cached_property
    def _clock_styles(self) -> set[bool]:
        """Whether each sure clock time without a colon has a dot ("9.40") or none ("0940")."""
        return {
            "." in word
            for sentence in self._document.sentences
            for index, word in enumerate(sentence.words)
            if _with_colon(word) and _Figures(sentence.words, index).is_surely_a_clock()
        }

    def respell(self, words: list[str]) -> list[str]:
        """The words, with a colon put into clock times such as "0940" and "15.26"."""
        if not any(map(_with_colon, words)):
            return words
        words = list(words)
        for index, word in enumerate(words):
            if clock := _with_colon(word):
                figures = _Figures(words, index)
                if figures.is_surely_a_clock() or (
                    figures.may_be_a_clock() and ("." in word) in self._clock_styles
                ):
                    words[index] = clock
        return words


@lru_cache(maxsize=2**15)
def _with_colon(word: str) -> str | None:
    if not (match := _FIGURES.fullmatch(word)):
        return None
    return f"{match[1]}:{match[2]}{match[3] or ''}" if match[1] else f"{match[4]}:{match[5]}"


@dataclass(slots=True)
class _Figures:
    """A word such as "1906" or "15.26", among the words of its sentence."""

    words: list[str]
    index: int

    def word(self, step: int) -> str:
        place = self.index + step
        return self.words[place].lower().removesuffix(".") if 0 <= place < len(self.words) else ""

    def is_surely_a_clock(self) -> bool:
        word, before, after = self.word(0), self.word(-1), self.word(1)
        if self._ends_a_date():
            return False
        if ":" in word or self._has_zone() or spell(after or ".") in (("am",), ("pm",)):
            return True
        if after in _HOURS:
            return before == "at" or (word[0] == "0" and len(word.replace(".", "")) == 4)
        if after in _MEASURES:
            return False
        if word[0] == "0" and word[1] != ".":
            return before in _POINTS or before in _BOUNDS
        follows_a_date = bool(_WHOLE_DATE.fullmatch(before)) and not self._may_be_a_year()
        return follows_a_date or (self.index == 1 and before == "at" and not after.isalpha())

    def may_be_a_clock(self) -> bool:
        before = self.word(-1)
        if self.word(1) in _MEASURES or self._ends_a_date():
            return False
        if before in _POINTS or (before in _LINKS and ":" in self.word(-2)):
            return True
        opens_line = not any(map(str.isalnum, self.words[: self.index]))
        return (before in _BOUNDS or before == "the" or opens_line) and not self._may_be_a_year()

    def _may_be_a_year(self) -> bool:
        return self.word(0).isdigit() and "1900" <= self.word(0) < "2060"

    def _ends_a_date(self) -> bool:
        before = self.word(-2) if self.word(-1) == "," else self.word(-1)
        is_day = before[:1].isdigit() and len(before.rstrip("stndrh")) <= 2
        is_month = "".join(spell(before or ".")) in MONTHS
        return self._may_be_a_year() and (is_day or is_month or ":" in before)

    def _has_zone(self) -> bool:
        after = self.word(1)
        if after in ABBREVIATIONS:
            return self.words[self.index + 1].isupper() or after == "zulu"
        goes_on = {"time", "standard", "daylight"} & {self.word(2), self.word(3), self.word(4)}
        return bool(goes_on) and (after in REGIONS or after in ("local", "coordinated"))
