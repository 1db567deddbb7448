"""The dating network with a user's correction: a linear term added to each of its log odds."""

from typing import NamedTuple

import numpy as np

from tlink.chronology.dating.candidates import CANDIDATE_FEATURES, SLOTS, Candidates
from tlink.chronology.dating.network import STATUSES, Floats, Network, Opinions
from tlink.document.model import Status
from tlink.protocols.corrections import packed, unpacked

NODE = 96
# Every weight has one penalty, so a feature's scale says how freely it is learnt.
_NODE_SCALE, _CONSTANT, CANDIDATE_SCALE = 0.2, 0.6, 0.1


class Weights(NamedTuple):
    """`listed` and `statuses` weigh `word_features`. `periods` weighs a candidate's features, as a
    start and as an end; its last weight is for "none of these"."""

    listed: Floats
    statuses: Floats
    periods: Floats

    @classmethod
    def from_bytes(cls, content: bytes) -> "Weights":
        ends = np.cumsum(SIZES)
        return cls(*np.split(unpacked(content, int(ends[-1])), ends[:-1]))

    def to_bytes(self) -> bytes:
        return packed(np.concatenate(self))


SIZES = (NODE + 1, (NODE + 1) * len(STATUSES), 2 * CANDIDATE_FEATURES + 1)


class CorrectedNetwork(Network):
    """With weights of zero it agrees with the network that it corrects."""

    def __init__(self, network: Network, weights: Weights) -> None:
        vars(self).update(vars(network))  # shares its graphs
        self._weights = weights

    def listed(self, nodes: Floats, chances: Floats) -> Floats:
        terms = listing_terms(word_features(nodes), self._weights.listed)
        return reweighed(np.column_stack([1 - chances, chances]), terms)[:, 1]

    def judge(
        self, nodes: Floats, rows: list[int], candidates: Candidates, statuses: list[Status]
    ) -> Opinions:
        opinions, weights = super().judge(nodes, rows, candidates, statuses), self._weights
        of_statuses = status_terms(word_features(nodes[rows]), weights.statuses)
        return opinions._replace(
            periods=reweighed(opinions.periods, period_terms(candidates.features, weights.periods)),
            statuses=reweighed(opinions.statuses, of_statuses),
        )


def word_features(nodes: Floats) -> Floats:
    """The words' vectors, and a constant."""
    return np.hstack([nodes * _NODE_SCALE, np.full((len(nodes), 1), _CONSTANT)], dtype=np.float32)


def listing_terms(features: Floats, weights: Floats) -> Floats:
    """For each word, what is added to the log-probabilities of being left out and listed."""
    return np.column_stack([np.zeros(len(features), np.float32), features @ weights])


def status_terms(features: Floats, weights: Floats) -> Floats:
    """For each word, what is added to the log-probability of each status."""
    return features @ weights.reshape(-1, len(STATUSES))


def period_terms(features: Floats, weights: Floats) -> Floats:
    """For each event, what is added to the log-probability of each pair of slots, and of none."""
    starts, ends = (CANDIDATE_SCALE * features @ side for side in weights[:-1].reshape(2, -1))
    pairs = (starts[:, :, None] + ends[:, None, :]).reshape(-1, SLOTS**2)
    return np.hstack([pairs, np.full((len(pairs), 1), weights[-1])], dtype=np.float32)


def reweighed(chances: Floats, terms: Floats) -> Floats:
    """Each row's probabilities, with the terms added to their logarithms. Zero stays zero."""
    odds = chances * np.exp((terms - terms.max(1, keepdims=True)).astype(np.float64))
    return np.asarray(odds / (odds.sum(1, keepdims=True) + 1e-300), np.float32)
