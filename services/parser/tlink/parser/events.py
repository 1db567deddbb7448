"""Events from the encoder's probabilities."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

THRESHOLD = 0.5
_OUTSIDE, _INSIDE, _FIRST_CLASS = 0, 1, 2


def find_events(
    probabilities: NDArray[np.float32], labels: Sequence[str]
) -> list[tuple[range, str | None]]:
    """Each event's words and TimeML class. Nearly all are one word; "buy-out" is three."""
    events: list[tuple[range, str | None]] = []
    for word in (probabilities[:, _OUTSIDE] < 1 - THRESHOLD).nonzero()[0].tolist():
        scores = probabilities[word].tolist()
        best = max(scores[_FIRST_CLASS:])
        if scores[_INSIDE] <= best:
            events.append((range(word, word + 1), labels[scores.index(best, _FIRST_CLASS)]))
        elif events and events[-1][0].stop == word:
            events[-1] = (range(events[-1][0].start, word + 1), events[-1][1])
    return events


def with_classes(
    events: Iterable[range], probabilities: NDArray[np.float32], labels: Sequence[str]
) -> list[tuple[range, str | None]]:
    """Events that were found otherwise, each with the likeliest class of its first word."""
    classes = probabilities[:, _FIRST_CLASS:].argmax(1) + _FIRST_CLASS
    return [(words, labels[classes[words.start]]) for words in events]
