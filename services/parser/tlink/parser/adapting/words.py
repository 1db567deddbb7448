"""What a correction knows of each word: the encoder's vectors and odds, and hashed cues."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from tlink.document import Sentence
from tlink.document.model import ROOT
from tlink.parser.bundled.encoder import EncoderOutput, Floats

BUCKETS = 2**14
DENSE = 384 + 256 + 2
OUTSIDE, FIRST, INSIDE, UNKNOWN = 0, 1, 2, -1
"""A word's label: in no mention, the first of one, a later word of one, or teaching nothing."""

# Every weight has one penalty, so a feature's scale says how freely it is learnt. These were
# chosen on ECB+'s development topics and on model-labelled reports.
CUE_SCALE = 1.2
_LOWER_SCALE, _UPPER_SCALE, _ODDS_SCALE, _CONSTANT = 0.25, 0.006, 0.2, 0.5
_SUREST = 5.0  # in log odds; a few labels could not move a word that the encoder is surer of
_MISSED_TIME = -1.5
"""The most that a word starts from, in log odds, where the grammar has found no time."""
_NUMBER = -3.0
"""The least that a number starts from: most of a domain's own times have one."""


class WordRows(NamedTuple):
    """What a head reads of some words.

    A row for each word. `odds` are the encoder's log odds of FIRST and INSIDE to OUTSIDE.
    """

    dense: Floats
    cues: NDArray[np.int32]
    odds: Floats

    @classmethod
    def joined(cls, parts: Sequence["WordRows"]) -> "WordRows":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "WordRows":
        return WordRows(self.dense[rows], self.cues[rows], self.odds[rows])


def event_words(sentence: Sentence, reading: EncoderOutput) -> WordRows:
    """The words of a parsed sentence, as candidates for events."""
    outside, inside, classes = np.split(reading.events, [1, 2], axis=1)
    chances = np.hstack([outside, classes.sum(1, keepdims=True), inside])
    return _words(sentence, reading, _log_odds(chances))


def time_words(sentence: Sentence, reading: EncoderOutput) -> WordRows:
    """The words of a parsed sentence, as candidates for times that the bundled parser misses."""
    least = [[_NUMBER if word[-1].isdigit() else -_SUREST] * 2 for word in sentence.words]
    odds = np.array(least, np.float32)
    if reading.times is not None:
        odds = np.clip(_log_odds(reading.times), odds, _MISSED_TIME)
    return _words(sentence, reading, odds)


def word_labels(length: int, mentions: Iterable[range]) -> NDArray[np.int8]:
    """Each word's label, given the words of the mentions."""
    labels = np.full(length, OUTSIDE, np.int8)
    for words in mentions:
        labels[words.start : words.stop] = INSIDE
        labels[words.start] = FIRST
    return labels


def _log_odds(chances: Floats) -> Floats:
    logs = np.log(chances + np.float32(1e-9))
    return np.asarray(np.clip(logs[:, 1:] - logs[:, :1], -_SUREST, _SUREST), np.float32)


def _words(sentence: Sentence, reading: EncoderOutput, odds: Floats) -> WordRows:
    assert reading.vectors is not None, "a correction needs every sentence's tree"
    columns = [
        reading.hidden * _LOWER_SCALE,
        reading.vectors * np.float32(_UPPER_SCALE),
        odds[:, :1] * _ODDS_SCALE,
        np.full((len(odds), 1), _CONSTANT, np.float32),
    ]
    return WordRows(np.hstack(columns, dtype=np.float32), _cues(sentence), odds)


def _cues(sentence: Sentence) -> NDArray[np.int32]:
    words = ["", *map(_plain, sentence.words), ""]
    lemmas = [lemma.lower() for lemma in sentence.lemmas]
    columns = zip(
        *(words, words[1:], words[2:], lemmas),
        *(sentence.upos, sentence.xpos, sentence.heads, sentence.deprels),
        strict=False,
    )
    cues = [
        (
            *(f"w{word}", f"l{lemma} {kind}", f"s{word[-3:]} {kind}", f"t{tag}", f"u{kind}"),
            *(f"d{role} {kind}", f"h{'' if head == ROOT else lemmas[head]} {role}"),
            *(f"b{before} {tag}", f"a{after} {tag}"),
        )
        for before, word, after, lemma, kind, tag, head, role in columns
    ]
    return np.array([list(map(_bucket, row)) for row in cues], np.int32)


def _plain(word: str) -> str:
    return "0" * len(word) if word.isdigit() else word.lower()


@lru_cache(maxsize=2**16)
def _bucket(cue: str) -> int:
    return crc32(cue.encode(errors="replace")) % BUCKETS
