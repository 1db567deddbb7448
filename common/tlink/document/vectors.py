"""The encoder's vectors, as the classifier and the chronology stage read them."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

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
    roles = b"".join(
        [
            pair.sentence.vectors[first_word(pair.sentence, pair.event)][: 2 * ROLE]
            + pair.sentence.vectors[first_word(pair.sentence, pair.time)][2 * ROLE :]
            for pair in pairs
        ]
    )
    values = np.frombuffer(roles, np.int8).reshape(-1, 4, ROLE).astype(np.float32) / SCALE
    event_term, event_factor, time_term, time_factor = values.transpose(1, 0, 2)
    return np.hstack([np.maximum(event_term + time_term, 0), event_factor * time_factor])
