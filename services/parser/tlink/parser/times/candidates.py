"""Words that may be a time, with what stands around them."""

import re

from tlink.document import Sentence
from tlink.parser.times.rules import Meaning
from tlink.runtime.properties import cached_property

_SHORT_PERIODS = frozenset("day week month year morning afternoon evening night".split())
_AT_A_DAY = frozenset("on during by until since from".split())
_GLUE = frozenset("-–/_")
# Figures joined like this are still dates: "1914-18", "3-5", "mid-1990", "1990-1995-era".
_JOINED_DATES = re.compile(
    r"(?i)(?!\d{1,3}[-–/]\d{4})(?:[a-z]+\.?[-–/])*(?:\d{1,4}(?:st|nd|rd|th|s)?|[\d:]+)(?:[-–/][\d:]+(?:st|nd|rd|th|s)?)?"
    r"(?:[-–/][a-z.]+)*"
)


class TimeWords:
    """Some words of a parsed sentence, and their neighbours. Beyond the sentence lies ""."""

    def __init__(self, sentence: Sentence, span: range, meaning: Meaning | None = None) -> None:
        self.sentence, self.span, self.meaning = sentence, span, meaning
        self.first, self.last = sentence.words[span.start], sentence.words[span.stop - 1]
        self.before, self.after = self.word(span.start - 1), self.word(span.stop)
        self.next_upos = sentence.upos[span.stop] if self.after else ""

    def word(self, index: int) -> str:
        return self.sentence.words[index] if 0 <= index < len(self.sentence.words) else ""

    @cached_property
    def opens_line(self) -> bool:
        """Whether only bullets and other marks stand before the words."""
        return not any(word[0].isalnum() for word in self.sentence.words[: self.span.start])

    @property
    def is_beside_happening(self) -> bool:
        """Whether the words are "the day" in "the day after the crash" or "on the day of it"."""
        if len(self.span) != 2 or self.first.lower() != "the" or self.last not in _SHORT_PERIODS:
            return False
        following = self.word(self.span.stop + 1)
        if self.after == "of":
            is_day = self.last not in ("week", "month", "year")
            return is_day and following.islower() and self.before.lower() in _AT_A_DAY
        return self.after in ("before", "prior", "after", "following") and following[:1].isalpha()

    @property
    def is_modifier(self) -> bool:
        """Whether the words describe a noun after them, as in "the 1969 landing"."""
        sentence = self.sentence
        return any(
            sentence.heads[word] >= self.span.stop
            and sentence.deprels[word] in ("compound", "nummod", "amod")
            for word in self.span
        )

    @property
    def is_in_code(self) -> bool:
        """Whether dashes tie the words into a longer number: "747-31-1915", "Z12.3-2009"."""
        sentence, first, last = self.sentence, self.span.start, self.span.stop - 1

        def is_tied(glue: int) -> bool:
            inside = 0 < glue < len(sentence.words) - 1 and sentence.words[glue] in _GLUE
            return inside and sentence.starts[glue + 1] - sentence.ends[glue - 1] == 1

        while is_tied(first - 1):
            first -= 2
        while is_tied(last + 1):
            last += 2
        if last - first + 1 == len(self.span):
            return False
        while first and sentence.ends[first - 1] == sentence.starts[first]:
            if not (sentence.words[first - 1][-1].isalnum() or sentence.words[first - 1] == "."):
                break
            first -= 1
        return not _JOINED_DATES.fullmatch("".join(sentence.words[first : last + 1]))
