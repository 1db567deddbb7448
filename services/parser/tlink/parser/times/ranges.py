"""Ranges whose two ends share words: "3-5 May 2020", "from March to June 2019", "1914-18"."""

import re
from collections.abc import Iterator
from itertools import chain

from tlink.document import Sentence
from tlink.parser.times.candidates import TimeWords
from tlink.parser.times.lexicon import MONTHS, ORDINALS, WEEKDAYS
from tlink.parser.times.phrases import canonical

CONNECTORS = frozenset("- – -- to and or through until till /".split())
_LONGEST_LIST = 12

_MONTH = f"(?:{'|'.join(MONTHS)})"
_DAY = rf"(?:(?:{'|'.join(WEEKDAYS)}) )?(?:the )?(?:[012]?\d|3[01])(?:th)?"
_YEAR = r"(?:1\d|2[01])\d\d"
_HOUR = r"1?\d(?::\d\d)?"
_COUNTED = re.compile(
    r"%|percent|[a-z]+illion|people|other|more|[a-z]{3,}s"
)  # "on May 3 and 12 others"
_OPENS_AN_END = re.compile(rf"{_MONTH}|{'|'.join(WEEKDAYS)}|\d|(?:the|early|mid|late|fiscal)$")
# Both ends, joined by "|"; then each end in full.
_SHARING = [
    (re.compile(pattern), first, second)
    for pattern, first, second in (
        (rf"({_DAY})\|({_DAY})((?: of)? {_MONTH}(?: {_YEAR})?)", r"\1\3", r"\2\3"),
        (rf"(.*{_MONTH}) ({_DAY})\|({_DAY})((?: {_YEAR})?)", r"\1 \2\4", r"\1 \3\4"),
        (rf"((?:\w+ )?{_MONTH}(?: {_DAY})?)\|(.*{_MONTH}.*)( {_YEAR})", r"\1\3", r"\2\3"),
        (r"(?:fiscal )?(1\d|20)(\d\d)\|(\d\d)", r"\1\2", r"\1\3"),
        (rf"({_YEAR})\|({_YEAR})", r"\1", r"\2"),
        (r"(\d\d?th)\|((?:early |mid |late )?\d\d?th)( centurys?(?: bc| ad)?)", r"\1\3", r"\2\3"),
        (r"(\d{1,4})\|(\d{1,4})( bc| ad)", r"\1\3", r"\2\3"),
        (rf"((?:.+ from )?{_HOUR})\|({_HOUR})( [ap]m.*| in the .*)", r"\1\3", r"\2\3"),
        (r"([1-5]:\d\d)\|([6-9]:\d\d)((?: \w{4}.*)?)", r"\1 pm", r"\2 pm\3"),
        (r"(\d\d?:\d\d)\|(\d\d?:\d\d.*)", r"\1", r"\2"),
    )
]


def completed(first: str, second: str) -> tuple[str, str] | None:
    """Two canonical phrases, each with what it borrows from the other, if they make a range."""
    for pattern, *templates in _SHARING:
        if match := pattern.fullmatch(f"{first}|{second}"):
            first, second = map(match.expand, templates)
            return (first, second) if _rises(first, second) else None
    return None


def _rises(first: str, second: str) -> bool:
    """Years and hours must rise: "2019 to 15" is no range, and "11 to 1 pm" shares no "pm"."""
    if first.isdigit():
        return first < second
    if hours := re.fullmatch(r"(?:.+ from )?(\d+).* [ap]m.*\|(\d+).*", f"{first}|{second}"):
        return int(hours[1]) % 12 <= int(hours[2]) % 12
    return True


def are_joined(between: list[str], second: str) -> bool:
    """Whether these words join two times into a range, or two days into a list: "18, 20 June"."""
    if between in ([","], [",", "and"], [",", "or"]):
        return bool(re.match(rf"(?:{_MONTH} )?{_DAY}(?: of)?(?: {_MONTH}|$| {_YEAR})", second))
    return len(between) == 1 and between[0] in CONNECTORS


def range_ends(sentence: Sentence, spans: list[range]) -> list[range]:
    """The spans, and the bare numbers or months that are in a range or list with one of them."""
    words, result = sentence.words, list(spans)
    for span in spans:
        for end in chain(_starts_before(sentence, span), _ends_after(words, span)):
            touched = [
                other for other in result if other.start < end.stop and end.start < other.stop
            ]
            if all(other.start >= end.start and other.stop <= end.stop for other in touched):
                result = [*(other for other in result if other not in touched), end]
    return sorted(result, key=lambda span: span.start)


def _phrase(words: list[str], span: range) -> str:
    return canonical(words[span.start : span.stop])


def _starts_before(sentence: Sentence, span: range) -> Iterator[range]:
    """ "20" and then "18", for the last words of "18, 20 and 22 June"."""
    words, phrase = sentence.words, None
    for place in range(_LONGEST_LIST):
        stop = span.start - (2 if words[span.start - 2 : span.start] == [",", "and"] else 1)
        if stop < 1 or not (words[span.start - 1] in CONNECTORS or (place and words[stop] == ",")):
            return
        phrase = phrase or _phrase(words, span)
        if words[stop] == "," and not are_joined([","], phrase):
            return
        options = [range(start, stop) for start in (stop - 2, stop - 1) if start >= 0]
        options = [one for one in options if _OPENS_AN_END.match(_phrase(words, one[:1]))]
        found = ((one, completed(_phrase(words, one), phrase)) for one in options)
        span, ends = next((pair for pair in found if pair[1]), (span, None))
        if not ends or not _is_bare_end(sentence, span):
            return
        phrase = ends[0]
        yield span


def _is_bare_end(sentence: Sentence, span: range) -> bool:
    """Whether the words are a figure, an ordinal or a month, unlike "two" or the verb "may"."""
    last = sentence.words[span.stop - 1]
    if last[0].isdigit() and TimeWords(sentence, span).is_in_code:
        return False
    return last[0].isdigit() or last.istitle() or last in ORDINALS


def _ends_after(words: list[str], span: range) -> Iterator[range]:
    """ "20" and then "22, 2023", for the first words of "June 18, 20 and 22, 2023"."""
    phrase, waiting = None, []
    for _ in range(_LONGEST_LIST):
        start = span.stop + (2 if words[span.stop : span.stop + 2] == [",", "and"] else 1)
        if start >= len(words) or not words[start][0].isdigit():
            return
        is_listed = words[start - 1] == "," and len(words[start]) <= 2
        if not (is_listed or words[start - 1] in CONNECTORS):
            return
        phrase = phrase or _phrase(words, span)
        with_year = re.fullmatch(rf", {_YEAR}", " ".join(words[start + 1 : start + 3]))
        span = range(start, start + (3 if with_year else 1))
        following = "".join(words[span.stop : span.stop + 1])
        counts = words[start - 1].isalpha() and not with_year and _COUNTED.fullmatch(following)
        if counts or not (ends := completed(phrase, _phrase(words, span))):
            return
        phrase = ends[1]
        waiting.append(span)
        if not is_listed:  # a comma alone makes no list: "on May 3, 12 men left"
            yield from waiting
            waiting.clear()
