"""The encoder's vectors, as the classifier and the chronology stage read them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from tlink.document.model import Event, Sentence, Time
from tlink.document.pairs import Pair
from tlink.document.spans import first_word

SCALE = 32
"""A vector's bytes are its values times this."""
ROLE = 64
"""A word's vector has four parts of this size: two as an event, then two as a time."""
STORY = 96
"""The size of a story vector, from which a word is dated."""


def story_vectors(stored: Iterable[bytes]) -> NDArray[np.float32]:
    """A row for each of these values of `Sentence.story`."""
    rows = np.frombuffer(b"".join(stored), np.int8).reshape(-1, STORY)
    return rows.astype(np.float32) / np.float32(SCALE)


def pair_vectors(pairs: Sequence[Pair]) -> NDArray[np.float32]:
    """A row for each pair. The encoder was trained to tell the relation from it by a linear map."""
    events = word_vectors([vector_of(pair.sentence, pair.event) for pair in pairs])
    return joined(events, word_vectors([vector_of(pair.sentence, pair.time) for pair in pairs]))


def vector_of(sentence: Sentence, mention: Event | Time) -> bytes:
    """A mention has the vector of its first word."""
    return sentence.vectors[first_word(sentence, mention)]


def word_vectors(stored: Sequence[bytes]) -> NDArray[np.float32]:
    """A row for each of these values of `Sentence.vectors`."""
    rows = np.frombuffer(b"".join(stored), np.int8).reshape(len(stored), 4 * ROLE)
    return np.multiply(rows, 1 / SCALE, dtype=np.float32)


def joined(events: NDArray[np.float32], others: NDArray[np.float32]) -> NDArray[np.float32]:
    """The vectors of pairs, from those of their ends. A second event takes the role of the time."""
    terms = events[:, :ROLE] + others[:, 2 * ROLE : 3 * ROLE]
    return np.hstack([np.maximum(terms, 0), events[:, ROLE : 2 * ROLE] * others[:, 3 * ROLE :]])
