"""The crowd's scores, thresholds, team sizes and costs, as lines and tables."""

from collections.abc import Iterator
from dataclasses import astuple

from tlink.protocols.scores import Cost, Scores, Sweep, TeamCurve
from tlink.reports.crowd_summary import ambiguous_units, leading_labels, weakest_workers
from tlink.reports.layout import Part, Table

LISTED = 10
"""This many units and workers are shown."""
_WIDTH = 60


def score_parts(scores: Scores) -> Iterator[Part]:
    """The totals, the labels, the most ambiguous units and the weakest workers."""
    ending = "converged after" if scores.converged else "stopped, not converged, after"
    rounds = "" if scores.method == "majority" else f", {ending} round {scores.rounds}"
    pairwise, alpha = ("undefined" if v is None else f"{v:.3f}" for v in astuple(scores.agreement))
    yield (
        f"Judgments: {scores.judgments:,}. Units: {len(scores.units):,}."
        f" Workers: {len(scores.workers):,}. Method: {scores.method}{rounds}."
    )
    yield f"Agreement: pairwise {pairwise}, Krippendorff's alpha {alpha}."
    if scores.labels:
        yield from ("", Table(["Label", "Quality"], map(astuple, scores.labels)))
    yield from ("", "The most ambiguous units")
    yield Table(
        ["Unit", "Quality", "Judgments", "Best labels"],
        [
            (unit.id[:_WIDTH], unit.quality, unit.judgments, leading_labels(unit, 3))
            for unit in ambiguous_units(scores)[:LISTED]
        ],
    )
    spammers = sum(worker.spammer for worker in scores.workers)
    yield from ("", f"The weakest workers (likely spammers: {spammers})")
    yield Table(
        ["Worker", "Quality", "Judgments", "Likely spammer"],
        [
            (worker.id[:_WIDTH], worker.quality, worker.judgments, worker.reason)
            for worker in weakest_workers(scores)[: max(LISTED, spammers)]
        ],
    )


def sweep_parts(sweep: Sweep) -> Iterator[Part]:
    """A row for each threshold, and the best."""
    header, best = ["Threshold", "TP", "FP", "FN", "TN", "Precision", "Recall", "F1"], sweep.best
    yield from (Table(header, map(astuple, sweep.points)), "")
    yield (
        f"Best threshold {best.threshold:.2f}: F1 {best.f1:.3f},"
        f" precision {best.precision:.3f}, recall {best.recall:.3f}."
    )


def team_parts(curve: TeamCurve) -> Iterator[Part]:
    """A row for each size of crowd, and the size that is enough."""
    yield from (Table(["Workers", "Mean F1", "Deviation"], map(astuple, curve.points)), "")
    verdict = f"More than {curve.enough} workers a unit add little."
    if curve.enough == curve.points[-1].workers:
        verdict = f"F1 has not levelled off at {curve.enough} workers a unit: more may pay."
    yield f"{verdict} (Threshold {curve.threshold:.2f}; {curve.runs:,} crowds of each size.)"


def cost_lines(cost: Cost) -> Iterator[str]:
    """The total, the price of a unit and, if it is known, the hourly pay."""
    yield (
        f"{cost.judgments:,} judgments of {cost.units:,} units cost {cost.total:,.2f}:"
        f" {cost.pay:,.2f} in pay and {cost.fees:,.2f} in fees."
    )
    yield f"That is {cost.per_unit:.3f} a unit, and {cost.per_judgment:.3f} a judgment."
    if cost.median_seconds:
        yield (
            f"At the median of {cost.median_seconds:.0f} s a judgment,"
            f" a worker earns {cost.hourly_pay:,.2f} an hour."
        )
