"""Finds time expressions: the tagger proposes, and the grammar confirms, trims and adds."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import compress, count, pairwise, product, starmap

import numpy as np
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.parser.times import lexicon
from tlink.parser.times.candidates import TimeWords
from tlink.parser.times.grammar import meaning_of, vocabulary
from tlink.parser.times.guards import is_something_else, is_trusted
from tlink.parser.times.habits import Habits
from tlink.parser.times.phrases import canonical, spell, spell_anew
from tlink.parser.times.ranges import CONNECTORS, range_ends
from tlink.parser.times.rules import Meaning
from tlink.runtime.memo import remembered

_LONGEST = 14
# Scores are log odds, summed over a span's words. The tagger's are kept between -3 and 3.
_SUREST = 1 / (1 + math.exp(3))
_TRUSTED, _SUSPECTED = 2.0, -1.5
_UNKNOWN_PHRASE, _COMMA = -2.0, -3.0
_CUE_IN_A_PAIR, _CUE = 1, 2

_CUES = {
    *lexicon.MONTHS,
    *lexicon.WEEKDAYS,
    *lexicon.UNITS,
    *lexicon.SEASONS,
    *lexicon.DAY_PARTS,
    *lexicon.FREQUENCIES,
    *(name for name in lexicon.HOLIDAYS if " " not in name),
    *"""today yesterday tomorrow tonight now currently presently nowadays recently noon midnight
    o'clock pm bc postoperative easter fiscal ago""".split(),
} - {"second", "annual"}
_CUES_IN_PAIRS = frozenset("am ad while h d date half".split())
_NUMERIC_CUE = re.compile(
    r"\d{4}_.*|'\d\ds?|(?:1\d|2[01])\d\d(?:s|\D.*)?|[qh][1-4]|\d\d?[-:/]\d.*|\d+\.\d+\.\d+"
)
_CUE_PAIR = re.compile(
    r"""(?ix) \bin\ \d{3}$ | \d\ a\.?[md]\.?$ | \ba\.?d\.?\ \d+$ | \ba\ (?:\w+\ )?while$
    | \b(?:(?:on|by|until|from)\ the|on)\ \d\d?(?:st|nd|rd|th)$
    | \d\ (?:-\ )?h$ | \b(?:on|at|by|from|to|until)\ d\d+$ | \b(?:that|same)\ date$
    | \bthe\ (?:first|second)\ half$"""
)
_FRAGMENTS = frozenset("+ / # st nd rd th p".split())
# As `spell` gives them: punctuation is ().
_NEVER_FIRST = {(), *map(spell, "of in on from to and or + /".split())}
_NEVER_LAST = {(), *map(spell, "of in at from to and or the + /".split())}


@remembered
def _hint(word: str) -> int:
    """How far the word hints at a time. The words before it may decide, as in "9 am"."""
    parts = spell_anew(word)
    for part in parts:
        if part in _CUES or part[:-1] in _CUES or _NUMERIC_CUE.fullmatch(part):
            return _CUE
    return _CUE_IN_A_PAIR if word[0].isdigit() or (parts and parts[0] in _CUES_IN_PAIRS) else 0


def _cues(words: list[str]) -> Iterator[int]:
    for index in compress(count(), map(_hint, words)):
        if _hint(words[index]) == _CUE or _CUE_PAIR.search(
            " ".join(words[max(index - 2, 0) : index + 1])
        ):
            yield index


@remembered
def _in_grammar(word: str) -> bool:
    known = vocabulary()
    return all(
        p in known
        or p in _FRAGMENTS
        or p in lexicon.NUMBER_WORDS
        or (not p.isalpha() and any(map(str.isdigit, p)))
        for p in spell(word)
    )


@remembered
def _may_be_last(word: str) -> bool:
    return word == ")" or spell(word) not in _NEVER_LAST


@lru_cache(maxsize=2**14)
def _meaning(words: tuple[str, ...]) -> Meaning | None:
    if ("(" in words) != (")" in words):
        return None
    if words[0].isdigit() and words[1:2] == (".",):
        return None  # the number of an item in a list
    return meaning_of(canonical(words))


def may_hold_time(sentence: Sentence, habits: Habits) -> bool:
    """Whether a rule might find a time here without the tagger's help."""
    if not any(map(_hint, sentence.words)):
        return False
    return next(_cues(habits.respell(sentence)), None) is not None


def find_times(
    sentence: Sentence, probabilities: NDArray[np.float32], habits: Habits
) -> list[range]:
    """The words of each time in a parsed sentence, in order and without overlap."""
    words = habits.respell(sentence)
    if words != sentence.words:
        sentence = replace(sentence, words=words)
    outside = np.minimum(np.maximum(probabilities[:, 0], _SUREST), 1 - _SUREST)
    odds: list[float] = np.log((1 - outside) / outside).tolist()
    suspects = [word for word, inside in enumerate(odds) if inside > _SUSPECTED]
    tagged = _tagged([word for word in suspects if odds[word] > 0], probabilities)
    confirmed = _confirmed(sentence, _around(words, sorted({*suspects, *_cues(words)})), tagged)
    if not (confirmed or tagged):
        return []
    for span in compress(confirmed, confirmed.values()):
        for word in span:
            odds[word] = max(odds[word], _TRUSTED)
    bonuses = dict.fromkeys(confirmed, 0.0)
    for span in tagged:
        if span not in bonuses and _is_unknown_phrase(sentence, span):
            bonuses[span] = _UNKNOWN_PHRASE + _COMMA * words[span.start : span.stop].count(",")
    scores = {span: bonus + sum(odds[span.start : span.stop]) for span, bonus in bonuses.items()}
    return range_ends(sentence, _best(scores))


def _confirmed(
    sentence: Sentence, spans: Iterable[range], tagged: list[range]
) -> dict[range, bool]:
    """The spans that the grammar reads as times here, each with whether it is trusted.

    A part of a trusted span can beat the whole only beside a rival that takes the rest. Without
    one, "13" and "March 13" need not be read in "March 13, 2024".
    """
    confirmed: dict[range, bool] = {}
    trusted: list[range] = []
    parts: list[range] = []

    def read(span: range) -> bool:
        meaning = _meaning(tuple(sentence.words[span.start : span.stop]))
        if not meaning or is_something_else(candidate := TimeWords(sentence, span, meaning)):
            return False
        confirmed[span] = is_trusted(candidate, meaning.trust)
        return confirmed[span]

    for span in sorted(spans, key=len, reverse=True):
        if any(span.start in whole and span.stop <= whole.stop for whole in trusted):
            parts.append(span)
        elif read(span):
            trusted.append(span)
    if any(starmap(_cross, product(trusted, [*confirmed, *tagged]))):
        for span in parts:
            read(span)
    return confirmed


def _cross(one: range, other: range) -> bool:
    """Whether they overlap, and neither holds the other."""
    return (
        one.start < other.start < one.stop < other.stop
        or other.start < one.start < other.stop < one.stop
    )


def _tagged(inside: list[int], probabilities: NDArray[np.float32]) -> list[range]:
    """The tagger's own spans, from the words that it takes to be in one."""
    spans: list[range] = []
    for word in inside:
        if spans and spans[-1].stop == word and probabilities[word, 1] <= probabilities[word, 2]:
            spans[-1] = range(spans[-1].start, word + 1)
        else:
            spans.append(range(word, word + 1))
    return spans


def _is_unknown_phrase(sentence: Sentence, span: range) -> bool:
    """Whether to keep a span that no rule knows. A range is left to be found as two times."""
    words = sentence.words[span.start : span.stop]
    if _CUE not in map(_hint, words) or is_something_else(TimeWords(sentence, span)):
        return False
    return not any(
        word in CONNECTORS and (word != "-" or following[:1].isdigit())
        for word, following in pairwise([*words[1:], ""])
    )


def _around(words: list[str], seeds: list[int]) -> Iterator[range]:
    """Each span of the grammar's words that holds a seed, once."""
    previous = -1
    for seed in seeds:
        if not _in_grammar(words[seed]):
            continue
        first, last = seed, seed + 1
        while first > max(previous + 1, seed - _LONGEST) and _in_grammar(words[first - 1]):
            first -= 1
        while last < min(len(words), seed + _LONGEST) and _in_grammar(words[last]):
            last += 1
        stops = [end + 1 for end in range(seed, last) if _may_be_last(words[end])]
        for start in range(first, seed + 1):
            if spell(words[start]) not in _NEVER_FIRST:
                yield from [range(start, stop) for stop in stops if stop - start <= _LONGEST]
        previous = seed


def _best(scores: dict[range, float]) -> list[range]:
    """The spans that score most together without overlapping. One span beats two that tie."""
    best: list[tuple[int, float, list[range]]] = [(0, 0.0, [])]  # end, total, spans: both rising
    for span in sorted(scores, key=lambda span: (span.stop, span.start)):
        _, total, spans = next(entry for entry in reversed(best) if entry[0] <= span.start)
        total += scores[span] - 0.01
        if total > best[-1][1]:
            best.append((span.stop, total, [*spans, span]))
    return best[-1][2]
