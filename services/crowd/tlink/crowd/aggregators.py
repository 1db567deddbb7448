"""The methods of aggregation, behind one function."""

from dataclasses import replace

import numpy as np

from tlink.crowd.crowdtruth import crowdtruth
from tlink.crowd.dawid_skene import dawid_skene
from tlink.crowd.votes import Estimate, Flags, Floats, Votes, maxima
from tlink.protocols.scores import METHODS, Options
from tlink.runtime.errors import InputError

MAX_ROUNDS = 10_000
_TIE = 1e-9  # scores this close differ only by rounding


def majority(votes: Votes) -> Estimate:
    """Aggregates by counting votes.

    A unit's quality is its winner's share; a worker's, how often they chose a winner.
    """
    won = votes.per_judgment(best_cells(votes, votes.shares)[votes.cell].astype(float)) > 0
    workers = votes.per_worker(won.astype(float)) / np.maximum(votes.worker_sizes, 1)
    return Estimate(maxima(votes.cell_unit, votes.shares, len(votes.units)), workers, votes.shares)


def aggregate(votes: Votes, options: Options) -> Estimate:
    """Aggregates by the method that the options name.

    Units judged once take no part, and their one answer scores 1.
    """
    check_options(options)
    shared = votes.shared()
    if options.method == "majority":
        estimate = majority(shared)
    else:
        method = crowdtruth if options.method == "crowdtruth" else dawid_skene
        tolerance = [options.tolerance] if options.tolerance else []
        estimate = method(shared, options.max_rounds, *tolerance)
    if shared is votes and votes.unit_sizes.all():
        return estimate
    compared = votes.unit_sizes[votes.cell_unit] > 1
    return replace(estimate, cells=np.where(compared, estimate.cells, votes.shares))


def best_cells(votes: Votes, scores: Floats) -> Flags:
    """Each unit's best labels. In total disagreement all score 0, and those given are tied."""
    best = maxima(votes.cell_unit, scores, len(votes.units))[votes.cell_unit]
    flags: Flags = np.where(best > _TIE, scores >= best - _TIE, votes.shares > 0)
    return flags


def check_options(options: Options) -> None:
    """Refuses an unknown method, or a setting that is out of range."""
    if options.method not in METHODS:
        raise InputError(f"no method {options.method!r}; choose from {', '.join(METHODS)}")
    if not 1 <= options.max_rounds <= MAX_ROUNDS:
        raise InputError(f"max_rounds must be from 1 to {MAX_ROUNDS:,}")
    if not (0 <= options.tolerance <= 1 and 0 <= options.min_gold_accuracy <= 1):
        raise InputError("tolerance and min_gold_accuracy must be from 0 to 1")
    if min(options.min_judgments, options.min_gold_answers) < 1:
        raise InputError("min_judgments and min_gold_answers must be at least 1")
