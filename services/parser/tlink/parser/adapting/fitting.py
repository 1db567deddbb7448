"""Fits a `Head`: logistic regression with the encoder's odds as its offset."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from tlink.parser.adapting.head import Head, chances_of, spans_in
from tlink.parser.adapting.words import BUCKETS, CUE_SCALE, DENSE, UNKNOWN, WordRows
from tlink.parser.bundled.encoder import Floats
from tlink.runtime.penalised import fit_penalised


class LabelledSentence(NamedTuple):
    """A judged sentence: its words, the label of each, and the number of its mentions."""

    document: str
    text: str
    spelled: list[str]
    words: WordRows
    labels: NDArray[np.int8]
    mentions: int

    def tally(self, head: Head) -> tuple[int, int, int]:
        """The mentions that the head finds rightly, that it finds, and that the labels have."""
        known = self.labels != UNKNOWN
        found = {span for span in spans_in(head.chances(self.words)) if known[span].all()}
        wanted = set(spans_in(np.eye(3, dtype=np.float32)[self.labels * known]))
        return len(found & wanted), len(found), len(wanted)


def fit_head(sentences: Sequence[LabelledSentence]) -> Head:
    """The smallest correction that explains the labels. Without any, it corrects nothing."""
    head = Head.blank()
    if not any((sentence.labels != UNKNOWN).any() for sentence in sentences):
        return head
    labels = np.concatenate([sentence.labels for sentence in sentences])
    words = WordRows.joined([each.words.at(each.labels != UNKNOWN) for each in sentences])
    answers = np.eye(3, dtype=np.float32)[labels[labels != UNKNOWN]]
    count, width = words.cues.shape
    values, rows = np.full(count * width, CUE_SCALE, np.float32), np.arange(count).repeat(width)
    every_cue = sparse.csr_array((values, (rows, words.cues.ravel())), (count, BUCKETS))
    used = np.unique(words.cues)
    cues = every_cue[:, used]

    def loss(flat: Floats) -> tuple[float, Floats]:
        weights = flat.reshape(-1, 2)
        chances = chances_of(words.odds + words.dense @ weights[:DENSE] + cues @ weights[DENSE:])
        errors = (chances - answers)[:, 1:]
        surprise = -np.log((chances * answers).sum(1) + 1e-30).sum(dtype=np.float64)
        return float(surprise), np.vstack([words.dense.T @ errors, cues.T @ errors])

    fitted = fit_penalised(loss, 2 * (DENSE + len(used))).reshape(-1, 2)
    head.weights[:DENSE], head.weights[DENSE + used] = fitted[:DENSE], fitted[DENSE:]
    return head
