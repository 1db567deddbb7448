"""Gathers judgments from any number of sources, so that each counts once."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from tlink.crowd.spellings import standard_spellings
from tlink.crowd.votes import Flags, Indices, Votes
from tlink.formats.dates import moment
from tlink.protocols.scores import Judgment
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_ROWS = 10_000_000
MAX_VOTES = 30_000_000
MAX_CLOSED_CELLS = 20_000_000


@dataclass
class JudgmentNotes:
    """What reading finds besides the judgments. Inputs and sets of labels are by unit."""

    skipped: Counter[str] = field(default_factory=Counter)
    warnings: list[str] = field(default_factory=list)
    inputs: dict[str, dict[str, str]] = field(default_factory=dict)
    gold: dict[str, set[str]] = field(default_factory=dict)
    experts: dict[str, set[str]] = field(default_factory=dict)
    candidates: dict[str, set[str]] = field(default_factory=dict)
    tests: dict[tuple[str, str], tuple[str, ...]] = field(default_factory=dict)
    """Answers to a platform's test questions, by unit and worker."""


@dataclass(frozen=True)
class Judgments:
    """The votes of a job, and what was noted in reading them."""

    votes: Votes
    notes: JudgmentNotes


class _Source(NamedTuple):
    name: str
    end: int  # the number of rows, with those of the sources before it
    label_rows: bool


def collect(judgments: Iterable[Judgment], labels: Sequence[str] = ()) -> Judgments:
    """Gathers judgments that are in memory. Giving `labels` makes the task closed."""
    collector = Collector(labels)
    collector.add(judgments, "judgments")
    return collector.finish()


class Collector:
    """Gathers judgments from one source after another.

    Of a worker's judgments on one unit, the latest counts: by its time, and then by source.
    """

    def __init__(self, labels: Sequence[str] = ()) -> None:
        self.notes = JudgmentNotes()
        self._declared = list(dict.fromkeys(label.strip() for label in labels if label.strip()))
        self._units, self._workers, self._labels = (_numbering() for _ in range(3))
        # By row, but for `_label`, which has each row's `_size` labels end to end.
        self._unit, self._worker, self._row, self._size, self._label = (
            array("q") for _ in range(5)
        )
        self._submitted: list[str] = []
        self._sources: list[_Source] = []
        self._withdrawn: dict[tuple[str, str, str], int] = {}

    def add(self, judgments: Iterable[Judgment], name: str, *, label_rows: bool = False) -> None:
        """With `label_rows`, a worker's rows on one unit are the labels of one judgment."""
        number_label = self._labels.__getitem__
        for seen, judgment in enumerate(judgments):
            unit, worker, labels, row, submitted, left_out, gold, _, _ = judgment
            if not seen % 8192:
                self._check_size()
            if gold:
                self.notes.gold.setdefault(unit, set()).update(gold)
            if left_out or not labels:
                self._leave_out(judgment)
                continue
            self._unit.append(self._units[unit])
            self._worker.append(self._workers[worker])
            self._row.append(row)
            self._size.append(len(labels))
            self._label.extend(map(number_label, labels))
            self._submitted.append(submitted)
        self._sources.append(_Source(name, len(self._unit), label_rows))

    def _check_size(self) -> None:
        checkpoint()
        if len(self._unit) + len(self.notes.tests) > MAX_ROWS or len(self._label) > MAX_VOTES:
            raise LimitError(f"the limit is {MAX_ROWS:,} judgments with {MAX_VOTES:,} labels")

    def _leave_out(self, judgment: Judgment) -> None:
        self.notes.skipped[judgment.left_out or "empty"] += 1
        if judgment.left_out == "gold":
            key = judgment.unit, judgment.worker
            self.notes.tests[key] = max(judgment.labels, self.notes.tests.get(key, ()))
        elif judgment.left_out in ("rejected", "tainted"):
            self._withdrawn[judgment.unit, judgment.worker, judgment.submitted] = len(self._sources)

    def finish(self) -> Judgments:
        units, unit = _sorted_names(self._units, self._unit)
        workers, worker = _sorted_names(self._workers, self._worker)
        source = np.searchsorted(
            [each.end for each in self._sources], np.arange(len(unit)), "right"
        )
        vote_row = np.repeat(np.arange(len(unit)), np.array(self._size))
        labels, label = self._spellings(vote_row, source)
        key = unit * len(workers) + worker
        kept = self._latest(key, source, self._not_withdrawn(source))

        # Rows with one key become one judgment, in which a label that is repeated counts once.
        voted = kept[vote_row]
        keys, row_judgment = np.unique(key[kept], return_inverse=True)
        vote_keys = (
            row_judgment[(np.cumsum(kept) - 1)[vote_row[voted]]] * len(labels) + label[voted]
        )
        vote_keys, first = np.unique(vote_keys, return_index=True)
        useful_rows = np.count_nonzero(np.bincount(vote_row[voted][first]))
        self._skip("duplicate", int(kept.sum() - useful_rows))

        unit, worker = np.divmod(keys, max(len(workers), 1))
        judgment, label = np.divmod(vote_keys, max(len(labels), 1))
        cell = unit[judgment] * len(labels) + label
        if not self._declared:
            cells, cell = np.unique(cell, return_inverse=True)
        elif len(units) * len(labels) <= MAX_CLOSED_CELLS:
            cells = np.arange(len(units) * len(labels))
        else:
            raise LimitError(
                f"a closed task's units times labels is limited to {MAX_CLOSED_CELLS:,}"
            )
        cell_unit, cell_label = np.divmod(cells, max(len(labels), 1))
        closed = bool(self._declared)
        votes = Votes(
            units, workers, labels, closed, unit, worker, judgment, cell, cell_unit, cell_label
        )
        return Judgments(votes, self.notes)

    def _skip(self, reason: str, rows: int) -> None:
        if rows:
            self.notes.skipped[reason] += rows

    def _spellings(self, vote_row: Indices, source: Indices) -> tuple[list[str], Indices]:
        """The labels, and each vote's."""
        given, vote = list(self._labels), np.array(self._label)
        uses = np.bincount(vote, minlength=len(given)).tolist()
        standard = standard_spellings(dict(zip(given, uses, strict=True)), self._declared)
        labels = self._declared or sorted(set(standard.values()))
        if (unknown := next((name for name in given if name not in standard), None)) is not None:
            row = vote_row[np.argmax(vote == self._labels[unknown])]
            raise InputError(
                f"{self._sources[source[row]].name}, row {self._row[row]}: {unknown[:80]!r} is"
                f" not one of the labels ({', '.join(labels)[:500]})"
            )
        if odd := min((name for name in given if standard[name] != name), default=None):
            self.notes.warnings.append(
                "labels that differ only in letter case, spacing or a full stop count as one,"
                f" such as {odd[:40]!r} and {standard[odd][:40]!r}"
            )
        numbers = {label: number for number, label in enumerate(labels)}
        return labels, np.array([numbers[standard[name]] for name in given], np.intp)[vote]

    def _not_withdrawn(self, source: Indices) -> Flags:
        """A later export may reject work that an earlier one had not yet reviewed."""
        kept = np.ones(len(source), bool)
        if self._withdrawn and len(self._sources) > 1:
            units, workers = list(self._units), list(self._workers)
            rows = zip(self._unit, self._worker, self._submitted, strict=True)
            withdrawn = [self._withdrawn.get((units[u], workers[w], at), 0) for u, w, at in rows]
            kept = source >= np.array(withdrawn)
            self._skip("duplicate", int((~kept).sum()))
        return kept

    def _latest(self, key: Indices, source: Indices, kept: Flags) -> Flags:
        """Leaves, of the rows with one key, those of one judgment."""
        rows = np.flatnonzero(kept)
        label_rows = np.array([each.label_rows for each in self._sources], bool)
        # Rows of one version belong together: each row is its own, unless its source merges them.
        version = np.where(label_rows[source], -1 - source, np.arange(len(key)))
        rows = rows[np.argsort(key[rows], kind="stable")]
        clash = (np.diff(key[rows]) == 0) & (np.diff(version[rows]) != 0)
        if not clash.any():
            return kept
        contested = rows[np.isin(key[rows], key[rows[1:][clash]])].tolist()
        names, ends = list(self._labels), np.cumsum(self._size).tolist()

        def lateness(row: int, timed: bool) -> tuple[float, int, list[str]]:
            # The answer itself settles what is left, so that the order of rows never does.
            answer = self._label[ends[row] - self._size[row] : ends[row]]
            time = moment(self._submitted[row]) if timed else None
            return time or 0, source[row], sorted(names[label] for label in answer)

        for _, group in groupby(contested, key.__getitem__):
            rivals = list(group)
            timed = len({self._submitted[row] for row in rivals}) > 1
            winner = version[max(rivals, key=lambda row: lateness(row, timed))]
            for row in rivals:
                kept[row] = version[row] == winner
        self._skip("duplicate", len(rows) - int(kept.sum()))
        return kept


def _numbering() -> defaultdict[str, int]:
    return defaultdict(count().__next__)


def _sorted_names(numbers: dict[str, int], column: "array[int]") -> tuple[list[str], Indices]:
    names = sorted(numbers)
    return names, np.argsort([numbers[name] for name in names])[np.array(column)]
