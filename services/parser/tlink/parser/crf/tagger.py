"""A trained CRF, and its folder.

CRFsuite trusts its binary model files, and a damaged one can crash the process. So a tagger is
saved as plain weights, which are checked on loading and decoded here.
"""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import accumulate
from os import PathLike
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import ArrayLike

from tlink.document import Sentence
from tlink.parser.crf.features import word_features
from tlink.runtime.errors import InputError, NotFoundError
from tlink.runtime.files import write_file

LABELS = ("O", "B-event", "I-event", "B-time", "I-time")
FILE = "tagger.json"
NEVER = -1e3
"""The weight of every transition to a label that the corpus does not use."""
_FORMAT = 1

Mentions = tuple[list[range], list[range]]
"""The words of a sentence's events, and of its times."""


class CrfTagger:
    """Finds events and times with a linear-chain CRF.

    `weights` has a row for each feature and a column for each of LABELS.

    `transitions[a][b]` is the weight of label b after a. `documents` are those it was trained on.
    """

    def __init__(
        self,
        features: Sequence[str],
        weights: ArrayLike,
        transitions: ArrayLike,
        documents: Sequence[str] = (),
    ) -> None:
        self.documents = list(documents)
        self._rows = {feature: row for row, feature in enumerate(features, start=1)}
        # Row 0 stands for every unknown feature.
        known = np.reshape(np.asarray(weights, float), (len(self._rows), len(LABELS)))
        self._weights = np.vstack([np.zeros(len(LABELS)), known])
        self._transitions = np.reshape(np.asarray(transitions, float), (len(LABELS), len(LABELS)))
        if not (np.isfinite(known).all() and np.isfinite(self._transitions).all()):
            raise ValueError("a weight is not a number")
        # No transition leads to a sentence's first word, so unused labels are barred there too.
        self._opening = np.where(self._transitions.max(0) <= NEVER, NEVER, 0)
        self.name = f"crf@{sha256(orjson.dumps(self._parameters())).hexdigest()[:12]}"

    def tag(self, sentence: Sentence) -> Mentions:
        return decode_labels(self.label(word_features(sentence)))

    def label(self, words: Sequence[Sequence[str]]) -> list[str]:
        """The likeliest labels for words with these features, by Viterbi's algorithm."""
        rows = [self._rows.get(feature, 0) for word in words for feature in word]
        firsts = [0, *accumulate(map(len, words[:-1]))]
        scores = np.add.reduceat(self._weights[rows], firsts)
        scores[0] += self._opening
        for place in range(1, len(scores)):
            scores[place] += (scores[place - 1, :, None] + self._transitions).max(0)
        path = [int(scores[-1].argmax())]
        for before in (scores[:-1, :, None] + self._transitions).argmax(1)[::-1].tolist():
            path.append(before[path[-1]])
        return [LABELS[label] for label in reversed(path)]

    def save(self, folder: str | PathLike[str]) -> None:
        """Writes the tagger into a folder, which is made if need be."""
        content = {"format": _FORMAT, "documents": self.documents, **self._parameters()}
        write_file(Path(folder, FILE), orjson.dumps(content))

    def _parameters(self) -> dict[str, object]:
        return {
            "transitions": self._transitions.tolist(),
            "features": list(self._rows),
            "weights": self._weights[1:].tolist(),
        }


def load_tagger(folder: str | PathLike[str]) -> CrfTagger:
    """Reads and checks the tagger that was saved in a folder."""
    path = Path(folder) / FILE
    if not path.is_file():
        raise NotFoundError(
            f"{folder}: there is no {FILE} here; make one with `tlink tagger train`"
        )
    try:
        saved = orjson.loads(path.read_bytes())
        if saved["format"] != _FORMAT:
            raise InputError(f"{path}: this tagger has a later format; upgrade tlink to use it")
        return CrfTagger(
            *(saved[key] for key in ("features", "weights", "transitions", "documents"))
        )
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this tagger is damaged ({error}); train it again") from error


def encode_labels(length: int, events: Iterable[range], times: Iterable[range]) -> list[str]:
    """A label for each word. Of overlapping mentions, a time wins, and then the earlier listed."""
    labels = ["O"] * length
    for kind, mentions in (("time", times), ("event", events)):
        for words in mentions:
            if words and all(labels[word] == "O" for word in words):
                labels[words.start : words.stop] = [f"B-{kind}"] + [f"I-{kind}"] * (len(words) - 1)
    return labels


def decode_labels(labels: Sequence[str]) -> Mentions:
    """The mentions that these labels mark: the inverse of `encode_labels`."""
    found: dict[str, list[range]] = {"event": [], "time": []}
    for word, label in enumerate(labels):
        if label != "O":
            mentions = found[label[2:]]
            goes_on = label[0] == "I" and mentions and mentions[-1].stop == word
            mentions.append(range(mentions.pop().start if goes_on else word, word + 1))
    return found["event"], found["time"]
