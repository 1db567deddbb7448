"""From judgments to the scores that users read."""

from collections import Counter
from itertools import pairwise

import numpy as np

from tlink.crowd.aggregators import aggregate, best_cells
from tlink.crowd.agreement import measure_agreement
from tlink.crowd.judgments import Judgments
from tlink.crowd.screening import Screening, screen
from tlink.crowd.votes import Estimate, Flags, Votes
from tlink.protocols.scores import LabelScore, Options, Scores, UnitScore, WorkerScore


def score(judgments: Judgments, options: Options) -> Scores:
    """Screens the workers, aggregates their votes, and scores every unit and worker."""
    screening = screen(judgments, options)
    votes = screening.votes
    estimate = aggregate(votes, options)
    agreement, spammers = measure_agreement(votes.shared())
    units = _units(votes, estimate, judgments.notes.inputs, options.min_judgments)
    qualities = [] if estimate.labels is None else estimate.labels.tolist()
    return Scores(
        method=options.method,
        judgments=len(votes.unit),
        rounds=estimate.rounds,
        converged=estimate.converged,
        multiple_choice=votes.multiple_choice,
        agreement=agreement,
        skipped=skipped_rows(judgments, votes),
        warnings=judgments.notes.warnings + _warnings(units, votes, estimate),
        labels=[LabelScore(*each) for each in zip(votes.labels, qualities, strict=False)],
        workers=_workers(judgments.votes, screening, estimate, spammers),
        units=units,
    )


def skipped_rows(judgments: Judgments, screened: Votes) -> dict[str, int]:
    """The number of rows that were left out, by reason, screening included."""
    discarded = Counter(screened=len(judgments.votes.unit) - len(screened.unit))
    return dict(sorted((judgments.notes.skipped + discarded).items()))


def _units(
    votes: Votes, estimate: Estimate, inputs: dict[str, dict[str, str]], min_judgments: int
) -> list[UnitScore]:
    labels = [votes.labels[label] for label in votes.cell_label.tolist()]
    scores, best = estimate.cells.tolist(), best_cells(votes, estimate.cells).tolist()
    bounds = np.searchsorted(votes.cell_unit, np.arange(len(votes.units) + 1)).tolist()
    columns = votes.units, estimate.units.tolist(), votes.unit_sizes.tolist(), pairwise(bounds)
    units = []
    for name, quality, size, (start, end) in zip(*columns, strict=True):
        winners = [labels[cell] for cell in range(start, end) if best[cell]]
        units.append(
            UnitScore(
                id=name,
                quality=quality if size > 1 else None,
                label=winners[0] if size >= min_judgments else None,
                scores=dict(zip(labels[start:end], scores[start:end], strict=True)),
                judgments=size,
                tied=winners if len(winners) > 1 else [],
                inputs=inputs.get(name, {}),
            )
        )
    return units


def _workers(
    before: Votes, screening: Screening, estimate: Estimate, spammers: Flags
) -> list[WorkerScore]:
    compared = screening.votes.shared().worker_sizes > 0
    numbers = {name: number for number, name in enumerate(before.workers)}
    workers = []
    for name in sorted(numbers.keys() | screening.answered.keys()):
        number = numbers.get(name)
        scores: dict[str, float] = {}
        reason = ""
        if name in screening.failed:
            reason = f"got {screening.correct[name]} of {screening.answered[name]} gold questions"
        elif number is not None and compared[number]:
            columns = estimate.worker_details | {"quality": estimate.workers}
            scores = {key: float(values[number]) for key, values in columns.items()}
            reason = "agrees with others little more than by chance" if spammers[number] else ""
        workers.append(
            WorkerScore(
                id=name,
                quality=scores.get("quality"),
                judgments=0 if number is None else int(before.worker_sizes[number]),
                worker_agreement=scores.get("worker_agreement"),
                unit_agreement=scores.get("unit_agreement"),
                gold_answered=screening.answered[name],
                gold_correct=screening.correct[name],
                screened=name in screening.failed,
                spammer=bool(reason),
                reason=reason,
            )
        )
    return workers


def _warnings(units: list[UnitScore], votes: Votes, estimate: Estimate) -> list[str]:
    groups = {
        "with one judgment, and so no quality": [u for u in units if u.judgments == 1],
        "with too few judgments for a label": [u for u in units if u.label is None],
        "with a tie, which goes to the label listed first": [
            u for u in units if u.tied and u.label is not None and not votes.multiple_choice
        ],
    }
    warnings = [
        f"{len(found):,} of {len(units):,} units {what}: "
        + ", ".join(unit.id[:40] for unit in found[:3])
        + (", ..." if len(found) > 3 else "")
        for what, found in groups.items()
        if found
    ]
    if not estimate.converged:
        warnings.append(f"the scores had not converged after {estimate.rounds} rounds")
    return warnings
