"""How far workers agree, and who agrees so little that they are likely to be spamming.

Two answers are as alike as their cosine. For single choices that is 1 or 0, which gives the
usual share of agreeing pairs and the nominal form of Krippendorff's alpha.
"""

import numpy as np

from tlink.crowd.crowdtruth import Peers, peer_agreement, perfect_qualities
from tlink.crowd.votes import Flags, Floats, Votes, sums
from tlink.protocols.scores import Agreement

MIN_SPAM_JUDGMENTS = 5


def measure_agreement(votes: Votes) -> tuple[Agreement, Flags]:
    """The crowd's agreement and its likely spammers, from units with several judgments."""
    count = len(votes.unit)
    if not count:
        return Agreement(), np.zeros(len(votes.workers), bool)
    peers = peer_agreement(votes, perfect_qualities(votes))
    observed, expected = peers.agreement / peers.weight, _chance_agreement(votes)
    room = 1 - expected.mean()
    alpha = float(1 - (1 - observed.mean()) / room) if room > 1e-12 else None
    return Agreement(_pairwise(peers), alpha), _likely_spammers(votes, observed - expected)


def _pairwise(peers: Peers) -> float:
    return min(float(peers.agreement.sum() / peers.weight.sum()), 1.0)


def _chance_agreement(votes: Votes) -> Floats:
    """By judgment, its mean cosine with all the other judgments of the job, on any unit."""
    parts = 1 / np.sqrt(np.bincount(votes.judgment))[votes.judgment]
    others = sums(votes.label, parts, len(votes.labels))[votes.label] - parts
    return votes.per_judgment(parts * others) / (len(votes.unit) - 1)


def _likely_spammers(votes: Votes, above_chance: Floats) -> Flags:
    """Workers who beat chance by under half of what the median worker does.

    Random answers and one answer throughout both stay at chance. Adding a standard error gives
    a worker with few judgments the benefit of the doubt.
    """
    sizes = np.maximum(votes.worker_sizes, 1)
    mean = votes.per_worker(above_chance) / sizes
    error = np.sqrt(votes.per_worker((above_chance - mean[votes.worker]) ** 2)) / sizes
    # np.median would import numpy.ma, which takes longer than the scoring.
    ranked = np.sort(mean[votes.worker_sizes > 0])
    typical = ranked[len(ranked) // 2]
    flags: Flags = (sizes >= MIN_SPAM_JUDGMENTS) & (mean + error < typical / 2) & (typical > 1e-9)
    return flags
