"""What a user's labels add to the bundled parser and chronology.

Each of those services learns its own correction, and applies one that it is handed. The classifier
only stores them, as parts of a model, so that one model is trained, activated and rolled back.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol

from tlink.document import Document
from tlink.document.links import ALL_KINDS
from tlink.runtime.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

EVENTS, TIMES, DATES, TIME_WORDS = "events", "times", "dates", "time_words"
LEARNT = (EVENTS, TIMES, DATES)
PARTS = (*LEARNT, *(kind.value for kind in ALL_KINDS))
"""Everything that labels can teach."""

_NUMBER = "<f2"


@dataclass(frozen=True, slots=True)
class Corrections:
    """The weights of each part, from `packed`, or nothing where the bundled one serves.

    `model` is the id of their model, and `time_words` the text of a file of the user's own.
    """

    model: str = ""
    events: bytes = b""
    times: bytes = b""
    dates: bytes = b""
    time_words: str = ""

    @property
    def concern_the_parser(self) -> bool:
        return bool(self.events or self.times or self.time_words)


@dataclass(frozen=True, slots=True)
class Lesson:
    """One part's weights, the number of labels that taught it, and the text of their sentences.

    `skipped` counts what was left out, by reason.
    """

    weights: bytes
    examples: int
    sentences: list[str]
    skipped: dict[str, int] = field(default_factory=dict)


class DateLearner(Protocol):
    """Learns which words a chronology lists, when they took place, and whether they did."""

    @property
    def name(self) -> str:
        """That of the network which it corrects, as in `Document.models["chronology"]`."""

    def learn(self, labelled: Sequence[Document], parsed: Sequence[Document]) -> Lesson:
        """`parsed` are the same texts without their labels, with all their trees and vectors."""


def packed(weights: "ArrayLike") -> bytes:
    """The numbers as little-endian floats of 16 bits."""
    import numpy as np

    return np.asarray(weights, _NUMBER).tobytes()


def unpacked(content: bytes, count: int) -> "NDArray[np.float32]":
    """Reads stored weights. Raises `InputError` unless they are `count` numbers."""
    import numpy as np

    if len(content) != 2 * count:
        raise InputError(
            f"a model's correction has {len(content):,} bytes where this release reads "
            f"{2 * count:,}: train it again, with itself as the base"
        )
    numbers = np.frombuffer(content, _NUMBER).astype(np.float32)
    if not np.isfinite(numbers).all():
        raise InputError("a model's correction holds a weight that is not a number")
    return numbers
