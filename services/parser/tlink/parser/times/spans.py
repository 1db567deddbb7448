"""Finds time expressions: the tagger proposes, and the grammar confirms, trims and adds."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.parser.times import lexicon
from tlink.parser.times.grammar import Meaning, meaning_of, vocabulary
from tlink.parser.times.guards import Candidate, is_something_else, is_trusted
from tlink.parser.times.phrases import canonical, spell
from tlink.parser.times.ranges import CONNECTORS, range_ends

_LONGEST = 12
# Scores are log odds, summed over a span's words.
_STRONGEST, _TRUSTED, _SUSPECTED = 3.0, 2.0, -1.5
_UNKNOWN_PHRASE = -2.0

_CUES = {
    *lexicon.MONTHS,
    *lexicon.WEEKDAYS,
    *lexicon.UNITS,
    *lexicon.SEASONS,
    *lexicon.DAY_PARTS,
    *lexicon.FREQUENCIES,
    *(name for name in lexicon.HOLIDAYS if " " not in name),
    *"""today yesterday tomorrow tonight now currently presently nowadays recently noon midnight
    o'clock pm bc easter fiscal ago""".split(),
} - {"second", "annual"}
_NUMERIC_CUE = re.compile(
    r"'\d\ds?|(?:1\d|2[01])\d\d(?:s|\D.*)?|[qh][1-4]|\d\d?[-:/]\d.*|\d+\.\d+\.\d+"
)
_CUE_PAIR = re.compile(
    r"""(?ix) \bin\ \d{3}$ | \d\ a\.?[md]\.?$ | \ba\.?d\.?\ \d+$ | \ba\ (?:\w+\ )?while$
    | \b(?:on|by|until|from)\ the\ \d\d?(?:st|nd|rd|th)$"""
)
_NUMBER_WORDS = {*lexicon.CARDINALS, *lexicon.ORDINALS, *lexicon.MULTIPLIERS}


@lru_cache(maxsize=100_000)
def _is_cue(word: str) -> bool:
    return any(
        part in _CUES or part[:-1] in _CUES or _NUMERIC_CUE.fullmatch(part) for part in spell(word)
    )


@lru_cache(maxsize=100_000)
def _in_grammar(word: str) -> bool:
    known = vocabulary()
    return all(
        p in known or p in _NUMBER_WORDS or (not p.isalpha() and any(map(str.isdigit, p)))
        for p in spell(word)
    )


@lru_cache(maxsize=50_000)
def _meaning(words: tuple[str, ...]) -> Meaning | None:
    if not (spell(words[0]) and spell(words[-1])) or ("(" in words) != (")" in words):
        return None
    if any(first.isdigit() and second == "." for first, second in pairwise(words)):
        return None  # the number of an item in a list
    return meaning_of(canonical(words))


def may_hold_time(sentence: Sentence) -> bool:
    """Whether a rule might find a time here without the tagger's help."""
    return any(map(_is_cue, sentence.words)) or bool(_cue_pairs(sentence.words))


def _cue_pairs(words: list[str]) -> list[int]:
    """Words that are cues only after the word before: "in 476", "9 am", "on the 21st"."""
    return [
        index
        for index, word in enumerate(words)
        if word[0] in "aAw0123456789"
        and _may_close_pair(word)
        and _CUE_PAIR.search(" ".join(words[max(index - 2, 0) : index + 1]))
    ]


@lru_cache(maxsize=100_000)
def _may_close_pair(word: str) -> bool:
    return word[0].isdigit() or spell(word) in (("am",), ("ad",), ("while",))


def find_times(sentence: Sentence, probabilities: NDArray[np.float32]) -> list[range]:
    """The words of each time in a parsed sentence, in order and without overlap."""
    outside = probabilities[:, 0].clip(1e-4, 1 - 1e-4)
    odds: list[float] = np.log((1 - outside) / outside).clip(-_STRONGEST, _STRONGEST).tolist()
    seeds = [i for i, word in enumerate(sentence.words) if odds[i] > _SUSPECTED or _is_cue(word)]
    seeds = sorted({*seeds, *_cue_pairs(sentence.words)})
    tagged = list(_tagged(odds, probabilities))
    phrases = {
        span: meaning
        for span in _around(sentence.words, seeds)
        if (meaning := _meaning(tuple(sentence.words[span.start : span.stop])))
        and not is_something_else(Candidate(sentence, span))
    }
    for span, meaning in phrases.items():
        if is_trusted(Candidate(sentence, span), meaning.trust):
            odds[span.start : span.stop] = (max(odds[word], _TRUSTED) for word in span)
    bonuses = dict.fromkeys(phrases, 0.0)
    for span in tagged:  # a phrase that no rule knows is kept, unless it is a range
        words = sentence.words[span.start : span.stop]
        if (
            span in phrases
            or is_something_else(Candidate(sentence, span))
            or not any(map(_is_cue, words))
        ):
            continue
        if not any(word in CONNECTORS for word in words[1:] if word != "-" or words[-1].isdigit()):
            bonuses[span] = _UNKNOWN_PHRASE - _STRONGEST * words.count(",")
    chosen = _best(
        {span: bonus + sum(odds[span.start : span.stop]) for span, bonus in bonuses.items()}
    )
    return range_ends(sentence.words, chosen)


def _tagged(odds: list[float], probabilities: NDArray[np.float32]) -> Iterator[range]:
    """The tagger's own spans."""
    start = None
    for word, inside in enumerate([*odds, 0.0]):
        if start is not None and (inside <= 0 or probabilities[word, 1] > probabilities[word, 2]):
            yield range(start, word)
            start = None
        if start is None and inside > 0:
            start = word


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
        for start in range(first, seed + 1):
            yield from (
                range(start, stop) for stop in range(seed + 1, min(last, start + _LONGEST) + 1)
            )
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
