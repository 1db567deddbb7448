"""A linear correction to the encoder's odds that a word is in an event, or in a time."""

from dataclasses import dataclass

import numpy as np

from tlink.parser.adapting.words import BUCKETS, CUE_SCALE, DENSE, FIRST, INSIDE, OUTSIDE, WordRows
from tlink.parser.bundled.encoder import Floats
from tlink.parser.events import THRESHOLD
from tlink.protocols.corrections import packed, unpacked


@dataclass(frozen=True)
class Head:
    """A learnt correction for events, or for times.

    `weights` has a row for each dense feature and then each bucket, and two columns.

    With weights of zero it agrees with the encoder. If it `spares_news`, plain news is left alone.
    """

    weights: Floats
    spares_news: bool = False

    @classmethod
    def blank(cls) -> "Head":
        return cls(np.zeros((DENSE + BUCKETS, 2), np.float32))

    @classmethod
    def from_bytes(cls, content: bytes) -> "Head":
        numbers = unpacked(content, 2 * (DENSE + BUCKETS) + 1)
        return cls(numbers[:-1].reshape(-1, 2), bool(numbers[-1]))

    def to_bytes(self) -> bytes:
        return packed(np.append(self.weights, self.spares_news))

    def chances(self, words: WordRows) -> Floats:
        """For each word, the probabilities of OUTSIDE, FIRST and INSIDE."""
        dense, cues = self.weights[:DENSE], self.weights[DENSE:]
        return chances_of(words.odds + words.dense @ dense + CUE_SCALE * cues[words.cues].sum(1))


def chances_of(log_odds: Floats) -> Floats:
    """From the log odds of FIRST and INSIDE to the probabilities of all three labels."""
    logs = np.hstack([np.zeros_like(log_odds[:, :1]), log_odds])
    odds = np.exp(logs - logs.max(1, keepdims=True))
    return np.asarray(odds / odds.sum(1, keepdims=True))


def spans_in(chances: Floats) -> list[range]:
    """The words of each likely mention in a sentence."""
    spans: list[range] = []
    for word in np.flatnonzero(chances[:, OUTSIDE] < 1 - THRESHOLD).tolist():
        goes_on = chances[word, INSIDE] > chances[word, FIRST]
        if goes_on and spans and spans[-1].stop == word:
            spans[-1] = range(spans[-1].start, word + 1)
        elif not goes_on:
            spans.append(range(word, word + 1))
    return spans
