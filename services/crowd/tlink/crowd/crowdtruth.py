"""CrowdTruth 2.0 (Dumitrache, Inel, Aroyo, Timmermans and Welty, arXiv:1808.06080).

U, W and A are the qualities of units, workers and labels; v[i,u] is worker i's answer on unit u;
and cos weighs each label by A. The paper's sums over pairs of workers are taken here as "the
unit's total less the worker's own part", so a round is linear in the number of votes.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from tlink.crowd.votes import Estimate, Floats, Indices, Votes, join, sums
from tlink.runtime.stopping import checkpoint

EPSILON = 1e-8
TOLERANCE = 1e-3
_MAX_MATRIX = 30_000_000


class Qualities(NamedTuple):
    """U, W and A, each from 0 to 1."""

    units: Floats
    workers: Floats
    labels: Floats


class Peers(NamedTuple):
    """By judgment, over the unit's other workers j: Σ cos(v[i,u], v[j,u])·W(j), and Σ W(j)."""

    agreement: Floats
    weight: Floats


def crowdtruth(votes: Votes, max_rounds: int, tolerance: float = TOLERANCE) -> Estimate:
    """Iterates the qualities until they settle.

    Starts from qualities of 1. Each round uses only the values of the round before.
    """
    now = perfect_qualities(votes)
    label_quality = _label_quality(votes) if votes.closed else lambda same: same.labels
    rounds, converged = 0, False
    details: dict[str, Floats] = {}
    while rounds < max_rounds and not converged:
        checkpoint()
        peers = peer_agreement(votes, now)
        with_workers = worker_worker_agreement(votes, peers, now)
        with_units = worker_unit_agreement(votes, now)
        new = Qualities(
            unit_quality(votes, peers, now), with_workers * with_units, label_quality(now)
        )
        change = max(np.abs(a - b).max(initial=0) for a, b in zip(new, now, strict=True))
        details = {"worker_agreement": with_workers, "unit_agreement": with_units}
        now, rounds, converged = new, rounds + 1, bool(change < tolerance)
    cells = unit_label_scores(votes, now.workers)
    labels = now.labels if votes.closed else None
    return Estimate(now.units, now.workers, cells, rounds, converged, labels, details)


def perfect_qualities(votes: Votes) -> Qualities:
    """A quality of 1 for every unit, worker and label."""
    return Qualities(*(np.ones(len(names)) for names in (votes.units, votes.workers, votes.labels)))


def peer_agreement(votes: Votes, now: Qualities) -> Peers:
    """How far each judgment agrees with the others on its unit."""
    weight, importance = now.workers[votes.worker], now.labels[votes.label]
    length = np.sqrt(votes.per_judgment(importance))
    own = (weight / length)[votes.judgment]
    others = votes.per_cell(own)[votes.cell] - own
    agreement = votes.per_judgment(importance * others) / length
    return Peers(agreement, votes.per_unit(weight)[votes.unit] - weight)


def unit_quality(votes: Votes, peers: Peers, now: Qualities) -> Floats:
    """UQS (SQS): the mean cosine of the unit's pairs of workers, weighted by W(i)·W(j)."""
    weight = now.workers[votes.worker] / 2  # each pair is met from both sides
    return _ratio(votes.per_unit(weight * peers.agreement), votes.per_unit(weight * peers.weight))


def worker_worker_agreement(votes: Votes, peers: Peers, now: Qualities) -> Floats:
    """WWA: a worker's mean cosine with each peer, weighted by W(peer)·U."""
    weight = now.units[votes.unit]
    return _ratio(
        votes.per_worker(weight * peers.agreement), votes.per_worker(weight * peers.weight)
    )


def worker_unit_agreement(votes: Votes, now: Qualities) -> Floats:
    """WUA: a worker's mean cosine with the sum of the peers' answers, weighted by U."""
    weight, importance = now.workers[votes.worker], now.labels[votes.label]
    own = weight[votes.judgment]
    totals = votes.per_cell(own)
    squares = now.labels[votes.cell_label] * totals**2
    others = totals[votes.cell] - own
    unchosen = sums(votes.cell_unit, squares, len(votes.units))[votes.unit]
    unchosen -= votes.per_judgment(squares[votes.cell])
    others_square = np.maximum(unchosen, 0) + votes.per_judgment(importance * others**2)
    norm = weight * np.sqrt(votes.per_judgment(importance) * others_square)
    product = weight * votes.per_judgment(importance * others)
    cosine = np.where(norm < EPSILON, EPSILON, _ratio(product, norm))
    clarity = now.units[votes.unit]
    return _ratio(votes.per_worker(cosine * clarity), votes.per_worker(clarity))


def unit_label_scores(votes: Votes, workers: Floats) -> Floats:
    """UAS (ESS): the share of the unit's W that chose the label."""
    weight = workers[votes.worker]
    return _ratio(votes.per_cell(weight[votes.judgment]), votes.per_unit(weight)[votes.cell_unit])


def _label_quality(votes: Votes) -> Callable[[Qualities], Floats]:
    """AQS (EQS): the chance that worker i gives a label that j gave, weighted by W(i)·W(j).

    This one sum needs the pairs themselves. They are listed, unless workers overlap so much
    that a matrix of all workers is smaller than the list.
    """
    workers, units = len(votes.workers), len(votes.units)
    pairs = votes.unit_sizes[votes.unit[votes.judgment]].sum()
    matrix = workers * max(workers, units)
    use_matrix = matrix <= _MAX_MATRIX and matrix * len(votes.labels) < 4 * pairs
    totals = _pair_matrices(votes) if use_matrix else _pair_list(votes)

    def label_quality(now: Qualities) -> Floats:
        agreeing, weight = totals(now)
        return np.where(weight > EPSILON, np.maximum(_ratio(agreeing, weight), EPSILON), EPSILON)

    return label_quality


def _pair_list(votes: Votes) -> Callable[[Qualities], tuple[Floats, Floats]]:
    shape = len(votes.workers), len(votes.workers), len(votes.labels)
    vote, peer = join(votes.unit[votes.judgment], votes.unit)
    distinct = peer != votes.judgment[vote]
    vote, peer = vote[distinct], peer[distinct]
    label, unit = votes.label[vote], votes.unit[peer]
    agrees = np.isin(peer * shape[2] + label, votes.judgment * shape[2] + votes.label)
    keys = np.ravel_multi_index(
        (votes.worker[peer], votes.worker[votes.judgment[vote]], label), shape
    )
    triples, triple = np.unique(keys, return_inverse=True)
    first, second, labels = np.unravel_index(triples, shape)

    def totals(now: Qualities) -> tuple[Floats, Floats]:
        clarity = now.units[unit]
        given = sums(triple, clarity, len(triples))
        both = sums(triple, clarity * agrees, len(triples))
        weight = now.workers[first] * now.workers[second] * (given > 0)
        return sums(labels, weight * _chance(both, given), shape[2]), sums(labels, weight, shape[2])

    return totals


def _pair_matrices(votes: Votes) -> Callable[[Qualities], tuple[Floats, Floats]]:
    def matrix(judgments: Indices) -> Floats:
        result = np.zeros((len(votes.workers), len(votes.units)))
        result[votes.worker[judgments], votes.unit[judgments]] = 1
        return result

    present = matrix(np.arange(len(votes.unit)))
    choosers = [votes.judgment[votes.label == label] for label in range(len(votes.labels))]

    def totals(now: Qualities) -> tuple[Floats, Floats]:
        pair_weight = np.outer(now.workers, now.workers)
        np.fill_diagonal(pair_weight, 0)
        result = np.zeros((2, len(choosers)))
        for label, chose in enumerate(map(matrix, choosers)):
            weighted = (chose * now.units).T
            given = present @ weighted
            weight = pair_weight * (given > 0)
            result[:, label] = (weight * _chance(chose @ weighted, given)).sum(), weight.sum()
        return result[0], result[1]

    return totals


def _chance(both: Floats, given: Floats) -> Floats:
    return both / np.where(given > 0, given, 1)


def _ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Every score is a fraction; the clip removes only rounding errors."""
    return np.minimum(numerator / np.maximum(denominator, EPSILON), 1)
