"""The crowd against experts: by threshold (Table 5) and by number of workers (Figures 4, 5)."""

from dataclasses import dataclass

import numpy as np

from tlink.crowd.aggregators import aggregate
from tlink.crowd.exports.answers import parse_span
from tlink.crowd.judgments import Judgments
from tlink.crowd.scoring import skipped_rows
from tlink.crowd.screening import screen
from tlink.crowd.spellings import label_key
from tlink.crowd.sweep import at_threshold, best_point, sweep
from tlink.crowd.votes import Flags, Floats, Indices, Votes
from tlink.protocols.scores import NONE_LABELS, Options, Sampling, Sweep, TeamCurve, TeamPoint
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_DRAWN_VOTES = 2_000_000_000
MAX_RUNS = 10_000
_UNCHOSEN = -1


@dataclass(frozen=True)
class _Listing:
    """The labels that are counted: each one's cell (or `_UNCHOSEN`) and the experts' verdict."""

    cells: Indices
    expert: Flags
    warnings: list[str]

    def scores(self, votes: Votes, options: Options) -> Floats:
        enough = votes.unit_sizes[votes.cell_unit] >= options.min_judgments
        return np.append(aggregate(votes, options).cells * enough, 0)[self.cells]


def sweep_judgments(judgments: Judgments, options: Options, *, write_ins: bool) -> Sweep:
    """Scores the crowd against the experts at every threshold."""
    votes, listing = _screened(judgments, options), _listing(judgments, write_ins)
    points = sweep(listing.scores(votes, options), listing.expert)
    return Sweep(best_point(points), points, skipped_rows(judgments, votes), listing.warnings)


def team_curve(
    judgments: Judgments, options: Options, sampling: Sampling, *, write_ins: bool
) -> TeamCurve:
    """For each number of workers, scores that many judgments of each unit, drawn at random."""
    votes, listing = _screened(judgments, options), _listing(judgments, write_ins)
    # Up to the size that most units have: past it, most of the job would not change.
    largest = int(np.sort(votes.unit_sizes)[len(votes.units) // 2])
    sizes = range(sampling.min_workers, largest + 1)
    _check(sampling, sizes, len(votes.cell))
    threshold = sampling.threshold
    if threshold is None:
        threshold = best_point(sweep(listing.scores(votes, options), listing.expert)).threshold
    random = np.random.default_rng(sampling.seed)
    place = np.arange(len(votes.unit)) - np.searchsorted(votes.unit, votes.unit)
    f1 = np.zeros((sampling.runs, len(sizes)))
    for run in range(sampling.runs):
        # Each crowd of a run contains the one before, so the steps between sizes are less noisy.
        turn = place[np.argsort(np.argsort(votes.unit + random.random(len(place))))]
        for column, size in enumerate(sizes):
            checkpoint()
            scores = listing.scores(votes.only(turn < size), options)
            f1[run, column] = at_threshold(scores, listing.expert, threshold).f1
    points = list(map(TeamPoint, sizes, f1.mean(axis=0).tolist(), f1.std(axis=0).tolist()))
    return TeamCurve(
        enough=enough_workers(points, sampling.margin),
        threshold=threshold,
        runs=sampling.runs,
        units=len(votes.units),
        points=points,
        skipped=skipped_rows(judgments, votes),
        warnings=listing.warnings,
    )


def enough_workers(points: list[TeamPoint], margin: float) -> int:
    """The fewest workers whose mean F1 comes within the margin of the best."""
    best = max(point.f1 for point in points)
    return next(point.workers for point in points if point.f1 >= best - margin)


def _screened(judgments: Judgments, options: Options) -> Votes:
    votes = screen(judgments, options).votes
    if not len(votes.unit):
        raise InputError("every worker failed the gold questions, so there is nothing to compare")
    return votes


def _check(sampling: Sampling, sizes: range, votes: int) -> None:
    if not (1 <= sampling.runs <= MAX_RUNS and sampling.min_workers >= 1 and sampling.seed >= 0):
        raise InputError(
            f"runs must be from 1 to {MAX_RUNS:,}, min_workers 1 or more, seed 0 or more"
        )
    if not (0 <= sampling.margin <= 1 and 0 <= (sampling.threshold or 0) <= 1):
        raise InputError("margin and threshold must be from 0 to 1")
    if not sizes:
        raise InputError(
            f"most units have fewer than {sampling.min_workers} judgments; lower `min_workers`"
        )
    if sampling.runs * len(sizes) * votes > MAX_DRAWN_VOTES:
        raise LimitError(
            f"runs x sizes x labels given is limited to {MAX_DRAWN_VOTES:,}; lower `runs`"
        )


def _listing(judgments: Judgments, write_ins: bool) -> _Listing:
    """With candidates, the paper's list: they and "none". Without, all that anyone named."""
    votes, notes = judgments.votes, judgments.notes
    if not notes.experts:
        raise InputError("give the experts' answers, with `experts` or `expert_column`")
    chosen: dict[str, dict[str, int]] = {unit: {} for unit in votes.units}
    keys = [_key(label) for label in votes.labels]
    # Of a span's several types, the one chosen most comes last, and stands for it.
    for cell in np.argsort(votes.shares, kind="stable").tolist():
        chosen[votes.units[votes.cell_unit[cell]]][keys[votes.cell_label[cell]]] = cell
    nones = set(keys) & NONE_LABELS
    cells, expert, unlisted, unknown = [], [], 0, 0
    for unit, own in chosen.items():
        if unit not in notes.experts:
            unknown += 1
            continue
        right = set(map(_key, notes.experts[unit]))
        if notes.candidates:
            listed = set(map(_key, notes.candidates.get(unit, ()))) | nones
            listed.update(own if write_ins else ())
        else:
            listed = right.union(own)
        unlisted += len(right - listed)
        cells += [own.get(label, _UNCHOSEN) for label in sorted(listed)]
        expert += [label in right for label in sorted(listed)]
    if not any(expert):
        raise InputError(
            "no expert label is among the labels to compare; check `experts` or `expert_column`"
        )
    found = {
        "units not counted, since they have no expert answer": unknown,
        "expert labels not counted, since they are not among the candidates": unlisted,
    }
    warnings = [f"{what}: {count:,}" for what, count in found.items() if count]
    return _Listing(np.array(cells), np.array(expert), notes.warnings + warnings)


def _key(label: str) -> str:
    """Spans are compared without their type."""
    span = parse_span(label)
    return label_key(span._replace(suffix="").label if span else label)
