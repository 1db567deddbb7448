"""Ranges whose two ends share words: "3-5 May 2020", "from March to June 2019", "1914-18"."""

import re
from collections.abc import Iterator

from tlink.parser.times.lexicon import MONTHS
from tlink.parser.times.phrases import canonical

CONNECTORS = frozenset("- – -- to and or through until till /".split())

_MONTH = f"(?:{'|'.join(MONTHS)})"
_DAY = r"(?:the )?(?:[12]?\d|3[01])(?:th)?"
_YEAR = r"(?:1\d|2[01])\d\d"
_HOUR = r"1?\d(?::\d\d)?"
_COUNTED = re.compile(
    r"%|percent|[a-z]+illion|people|other|more|[a-z]{3,}s"
)  # "on May 3 and 12 others"
# Both ends, joined by "|"; then each end in full.
_SHARING = [
    (re.compile(pattern), first, second)
    for pattern, first, second in (
        (rf"({_DAY})\|({_DAY})((?: of)? {_MONTH}(?: {_YEAR})?)", r"\1\3", r"\2\3"),
        (rf"({_MONTH}) ({_DAY})\|({_DAY})((?: {_YEAR})?)", r"\1 \2\4", r"\1 \3\4"),
        (rf"((?:\w+ )?{_MONTH}(?: {_DAY})?)\|(.*{_MONTH}.*)( {_YEAR})", r"\1\3", r"\2\3"),
        (r"(?:fiscal )?(1\d|20)(\d\d)\|(\d\d)", r"\1\2", r"\1\3"),
        (rf"({_YEAR})\|({_YEAR})", r"\1", r"\2"),
        (r"(\d\d?th)\|((?:early |mid |late )?\d\d?th)( centurys?(?: bc| ad)?)", r"\1\3", r"\2\3"),
        (r"(\d{1,4})\|(\d{1,4})( bc| ad)", r"\1\3", r"\2\3"),
        (rf"({_HOUR})\|({_HOUR})( [ap]m.*| in the .*)", r"\1\3", r"\2\3"),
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
    if hours := re.fullmatch(r"(\d+).* [ap]m.*\|(\d+).*", f"{first}|{second}"):
        return int(hours[1]) % 12 <= int(hours[2]) % 12
    return True


def range_ends(words: list[str], spans: list[range]) -> list[range]:
    """The spans, and the bare numbers that are the other end of a range with one of them."""
    result = list(spans)
    for span in spans:
        for end in _other_ends(words, span):
            touched = [
                other for other in result if other.start < end.stop and end.start < other.stop
            ]
            if all(other.start > end.start and other.stop <= end.stop for other in touched):
                result = [*(other for other in result if other not in touched), end]
    return sorted(result, key=lambda span: span.start)


def _other_ends(words: list[str], span: range) -> Iterator[range]:
    def phrase(some: range) -> str:
        return canonical(words[some.start : some.stop])

    before, after = span.start - 2, span.stop + 1
    if before >= 0 and words[before + 1] in CONNECTORS and words[before][0].isdigit():
        end = range(before, before + 1)
        if completed(phrase(end), phrase(span)):
            yield end
    if after < len(words) and words[after - 1] in CONNECTORS and words[after][0].isdigit():
        with_year = words[after + 1 : after + 2] == [","] and after + 2 < len(words)
        for stop in (after + 3, after + 1) if with_year else (after + 1,):
            counts = words[after - 1].isalpha() and _COUNTED.fullmatch(
                "".join(words[stop : stop + 1])
            )
            if not counts and completed(phrase(span), phrase(range(after, stop))):
                yield range(after, stop)
