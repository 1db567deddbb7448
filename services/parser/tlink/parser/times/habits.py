"""How a document writes its times, which settles figures that could be read in two ways.

"1906" is a year in a history and a clock time in an accident report. "03/04/2024" is in March or
in April.
"""

import re
from dataclasses import dataclass

from tlink.document import Document, Sentence
from tlink.english.dates import MONTH
from tlink.parser.times.lexicon import DAY_PARTS, WEEKDAYS
from tlink.parser.times.own_words import OwnWords
from tlink.parser.times.phrases import canonical, is_month, spell
from tlink.parser.times.zones import ABBREVIATIONS, REGIONS, ZONE, short_name
from tlink.runtime.properties import cached_property

_IN_FIGURES = re.compile(r"(\d(?<![\d/.-].)\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\d/])( \S+ ?[AP]M)?")
# A mail header's "Tue, 29 Aug 2000 10:06:00" is day first everywhere, and so shows nothing.
_SPELLED = re.compile(rf"(?i)\b(?:(\d\d?) {MONTH} \d{{4}}(?! \d\d:)|{MONTH} \d\d?, \d{{4}})")
_WITH_COLON = re.compile(r"\d\d:\d\d")
_MUCH_CLOSER = 3
_ZONE_OF_ALL = re.compile(r"ll times (?:are |below |given |shown )*(?:in )?([\w+:-]+(?: \w+){0,3})")
_FIGURES = re.compile(r"([01]\d|2[0-3])([0-5]\d)(:[0-5]\d(?:\.\d+)?)?|([01]?\d|2[0-3])\.([0-5]\d)")
_FOOTNOTED = re.compile(r"(?:1[89]|20)\d\d\.\d\d?|[1-3]?\d\.[1-9]")
_NAMES_A_DAY = frozenset(["today", "yesterday", "tomorrow", *WEEKDAYS])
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

    def __init__(self, document: Document, own_words: OwnWords | None = None) -> None:
        self._document, self.own_words = document, own_words
        self._respelled: dict[int, list[str]] = {}

    @cached_property
    def day_first(self) -> bool:
        """Whether "03/04/2024" is 3 April."""
        document = self._document
        if document.date_order:
            return document.date_order == "day-first"
        dates = _IN_FIGURES.findall(document.text)
        pairs = [(int(first), int(second), int(year) % 100) for first, _, second, year, _ in dates]
        if lead := sum(
            (12 < a <= 31 and b <= 12) - (12 < b <= 31 and a <= 12) for a, b, _ in pairs
        ):
            return lead > 0
        date = document.date
        own = (date.year % 100, date.month, date.day) if date else None
        as_day_first = _spread([(year, b, a) for a, b, year in pairs], own)
        as_month_first = _spread([(year, a, b) for a, b, year in pairs], own)
        if max(as_day_first, as_month_first) > _MUCH_CLOSER * min(as_day_first, as_month_first):
            return as_day_first < as_month_first
        spelled = _SPELLED.findall(document.text)
        return 2 * sum(map(bool, spelled)) > len(spelled) and not any(date[4] for date in dates)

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
        # Beside "14:05", "about 1300" is a clock time too.
        has_colons = len(_WITH_COLON.findall(self._document.text)) > 2
        return ({False} if has_colons else set()) | {
            "." in word
            for sentence in self._document.sentences
            for index, word in _figures_in(sentence.words)
            if _with_colon(word) and _Figures(sentence.words, index).is_surely_a_clock()
        }

    def respell(self, sentence: Sentence) -> list[str]:
        """The words of one of its sentences, with a colon in clock times: "0940", "15.26".

        A footnote's number is taken off the end of a date, as in "March 2005.1".
        """
        if (words := self._respelled.get(sentence.start)) is None:
            words = self._respelled[sentence.start] = self._respell(sentence.words)
        return words

    def _respell(self, words: list[str]) -> list[str]:
        respelled = list(words)
        for index, word in _figures_in(words):
            figures = _Figures(respelled, index)
            if _FOOTNOTED.fullmatch(word) and figures.follows_month():
                respelled[index] = word.partition(".")[0]
            elif (clock := _with_colon(word)) and (
                figures.is_surely_a_clock()
                or (figures.may_be_a_clock() and ("." in word) in self._clock_styles)
            ):
                respelled[index] = clock
        return respelled


def _spread(days: list[tuple[int, int, int]], own: tuple[int, int, int] | None) -> int:
    """Roughly how many days lie between the first and the last, and at least a week."""
    numbers = [year * 372 + month * 31 + day for year, month, day in filter(None, [*days, own])]
    return max(7, max(numbers, default=0) - min(numbers, default=0))


def _figures_in(words: list[str]) -> list[tuple[int, str]]:
    """The words that start with a digit and are long enough to be respelled, with their places."""
    return [(at, word) for at, word in enumerate(words) if word[0].isdigit() and len(word) > 2]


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
        opens_a_range = after in _LINKS and _with_colon(self.word(2))  # "2100 to 2300 UTC"
        if opens_a_range and _Figures(self.words, self.index + 2)._has_zone():
            return True
        if after in _HOURS:
            is_zoned = self.word(2) == "local" or self.word(2) in ABBREVIATIONS
            return (
                is_zoned or before == "at" or (word[0] == "0" and len(word.replace(".", "")) == 4)
            )
        if after in _MEASURES:
            return False
        if before == "at" and after == "on" and self.word(2) in WEEKDAYS and "." in word:
            return self.word(3) in DAY_PARTS  # without which it may be a price
        if (word[0] == "0" and word[1] != ".") or (
            "." in word and after in _NAMES_A_DAY and before != "at"
        ):
            return before in _POINTS or before in _BOUNDS or (before, self.word(-2)) == ("of", "as")
        follows_a_date = bool(_WHOLE_DATE.fullmatch(before)) and not self._may_be_a_year()
        return follows_a_date or (self.index == 1 and before == "at" and not after.isalpha())

    def may_be_a_clock(self) -> bool:
        before = self.word(-1)
        if self.word(1) in _MEASURES or self._ends_a_date():
            return False
        if (self.word(-2), before) == ("time", "of"):
            return True
        if before in _POINTS or (before in _LINKS and ":" in self.word(-2)):
            return True
        opens_line = not any(map(str.isalnum, self.words[: self.index]))
        return (before in _BOUNDS or before == "the" or opens_line) and not self._may_be_a_year()

    def follows_month(self) -> bool:
        """Whether the word is the day or the year of a date with a month's name."""
        steps = (-3, -1) if self.word(-1) == "," or len(self.word(0)) > 5 else (-1,)
        named = any(is_month(self.word(step)) for step in steps)
        return named and self.word(1) not in _MEASURES and self.word(-1) != "may"

    def _may_be_a_year(self) -> bool:
        return self.word(0).isdigit() and "1900" <= self.word(0) < "2060"

    def _ends_a_date(self) -> bool:
        before = self.word(-2) if self.word(-1) == "," else self.word(-1)
        is_day = before[:1].isdigit() and len(before.rstrip("stndrh")) <= 2
        return self._may_be_a_year() and (is_day or is_month(before) or ":" in before)

    def _has_zone(self) -> bool:
        after = self.word(1)
        if after in ABBREVIATIONS:
            return self.words[self.index + 1].isupper() or after == "zulu"
        after = self.word(2) if after == "," else after
        goes_on = {"time", "standard", "daylight"} & {self.word(2), self.word(3), self.word(4)}
        return bool(goes_on) and (after in REGIONS or after in ("local", "coordinated"))
