"""Judgments as sparse arrays: the one input of every aggregator."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from tlink.runtime.errors import LimitError
from tlink.runtime.properties import cached_property

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MAX_PAIRS = 50_000_000


@dataclass(frozen=True)
class Votes:
    """A judgment is a worker on a unit, a cell is a label on a unit, and a vote joins the two.

    Names and arrays are sorted, so that no sum depends on the order of the input's rows.
    A closed task has a cell for every label on every unit, and keeps its labels as declared.
    """

    units: list[str]
    workers: list[str]
    labels: list[str]
    closed: bool
    unit: Indices  # by judgment
    worker: Indices  # by judgment
    judgment: Indices  # by vote
    cell: Indices  # by vote
    cell_unit: Indices
    cell_label: Indices

    @property
    def multiple_choice(self) -> bool:
        return len(self.judgment) > len(self.unit)

    @cached_property
    def unit_sizes(self) -> Indices:
        return np.bincount(self.unit, minlength=len(self.units))

    @cached_property
    def worker_sizes(self) -> Indices:
        return np.bincount(self.worker, minlength=len(self.workers))

    @cached_property
    def label(self) -> Indices:
        """By vote."""
        return self.cell_label[self.cell]

    @cached_property
    def shares(self) -> Floats:
        """By cell, the share of the unit's workers who chose it."""
        chosen = np.bincount(self.cell, minlength=len(self.cell_unit))
        return chosen / np.maximum(self.unit_sizes, 1)[self.cell_unit]

    def per_unit(self, by_judgment: Floats) -> Floats:
        return sums(self.unit, by_judgment, len(self.units))

    def per_worker(self, by_judgment: Floats) -> Floats:
        return sums(self.worker, by_judgment, len(self.workers))

    def per_judgment(self, by_vote: Floats) -> Floats:
        return sums(self.judgment, by_vote, len(self.unit))

    def per_cell(self, by_vote: Floats) -> Floats:
        return sums(self.cell, by_vote, len(self.cell_unit))

    def only(self, keep: Flags) -> "Votes":
        """Some of the judgments. Units, workers and cells keep their numbers."""
        if keep.all():
            return self
        votes = np.flatnonzero(keep[self.judgment])
        return replace(
            self,
            unit=self.unit[keep],
            worker=self.worker[keep],
            judgment=(np.cumsum(keep) - 1)[self.judgment[votes]],
            cell=self.cell[votes],
        )

    def shared(self) -> "Votes":
        """Without the units judged only once, on which nobody can agree or disagree."""
        return self.only(self.unit_sizes[self.unit] > 1)


@dataclass(frozen=True)
class Estimate:
    """What an aggregator makes of votes: qualities by unit and worker, and scores by cell."""

    units: Floats
    workers: Floats
    cells: Floats
    rounds: int = 1
    converged: bool = True
    labels: Floats | None = None
    worker_details: dict[str, Floats] = field(default_factory=dict)


def sums(groups: Indices, values: Floats, count: int) -> Floats:
    """The sum of each group's values."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def maxima(groups: Indices, values: Floats, count: int) -> Floats:
    """Each group's greatest value, and at least 0."""
    result = np.zeros(count)
    np.maximum.at(result, groups, values)
    return result


def join(left: Indices, right: Indices) -> tuple[Indices, Indices]:
    """Every pair of positions at which `left` equals `right`, which must be sorted."""
    first = np.searchsorted(right, left)
    sizes = np.searchsorted(right, left, side="right") - first
    if sizes.sum() > MAX_PAIRS:
        raise LimitError(
            f"this method needs {sizes.sum():,} comparisons here, and the limit is {MAX_PAIRS:,};"
            " score the job as an open task or by majority"
        )
    lefts = np.repeat(np.arange(len(left)), sizes)
    return lefts, np.arange(len(lefts)) + (first - np.cumsum(sizes) + sizes)[lefts]
