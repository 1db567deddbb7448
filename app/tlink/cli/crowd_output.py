"""The results of `tlink crowd`, at the terminal and in files."""

from dataclasses import astuple
from pathlib import Path

import click

from tlink.cli.output import print_json, print_table, printable, warn
from tlink.protocols.scores import Cost, Scores, Sweep, TeamCurve
from tlink.reports.crowd_summary import (
    ambiguous_units,
    describe_skipped,
    leading_labels,
    weakest_workers,
)

_LISTED = 10
_WIDTH = 60


def show(result: Scores | Sweep | TeamCurve | Cost, form: str, plot: Path | None = None) -> None:
    if plot and not isinstance(result, Scores):
        from tlink.reports.crowd import analysis_figure
        from tlink.reports.figures import save_figure

        save_figure(analysis_figure(result), plot)
    if not isinstance(result, Cost):
        for warning in filter(None, [describe_skipped(result.skipped), *result.warnings]):
            warn(warning)
    match result:
        case _ if form == "json":
            print_json(result)
        case Scores():
            _print_scores(result)
        case Sweep():
            _print_sweep(result)
        case TeamCurve():
            _print_curve(result)
        case Cost():
            _print_cost(result)


def _print_scores(scores: Scores) -> None:
    ending = "converged after" if scores.converged else "stopped, not converged, after"
    rounds = "" if scores.method == "majority" else f", {ending} round {scores.rounds}"
    pairwise, alpha = ("undefined" if v is None else f"{v:.3f}" for v in astuple(scores.agreement))
    click.echo(
        f"Judgments: {scores.judgments:,}. Units: {len(scores.units):,}."
        f" Workers: {len(scores.workers):,}. Method: {scores.method}{rounds}.\n"
        f"Agreement: pairwise {pairwise}, Krippendorff's alpha {alpha}."
    )
    if scores.labels:
        click.echo()
        print_table(["Label", "Quality"], map(astuple, scores.labels))
    click.echo("\nThe most ambiguous units")
    print_table(
        ["Unit", "Quality", "Judgments", "Best labels"],
        (
            (unit.id[:_WIDTH], unit.quality, unit.judgments, leading_labels(unit, 3))
            for unit in ambiguous_units(scores)[:_LISTED]
        ),
    )
    spammers = sum(worker.spammer for worker in scores.workers)
    click.echo(f"\nThe weakest workers (likely spammers: {spammers})")
    print_table(
        ["Worker", "Quality", "Judgments", "Likely spammer"],
        (
            (worker.id[:_WIDTH], worker.quality, worker.judgments, worker.reason)
            for worker in weakest_workers(scores)[: max(_LISTED, spammers)]
        ),
    )
    if max(len(scores.units), len(scores.workers)) > _LISTED:
        click.echo("\nFor the rest, use --out labels.csv, --report report.html or --format json.")


def _print_sweep(sweep: Sweep) -> None:
    print_table(
        ["Threshold", "TP", "FP", "FN", "TN", "Precision", "Recall", "F1"],
        map(astuple, sweep.points),
    )
    best = sweep.best
    click.echo(
        f"\nBest threshold {best.threshold:.2f}: F1 {best.f1:.3f},"
        f" precision {best.precision:.3f}, recall {best.recall:.3f}."
    )


def _print_curve(curve: TeamCurve) -> None:
    print_table(["Workers", "Mean F1", "Deviation"], map(astuple, curve.points))
    verdict = f"More than {curve.enough} workers a unit add little."
    if curve.enough == curve.points[-1].workers:
        verdict = f"F1 has not levelled off at {curve.enough} workers a unit: more may pay."
    click.echo(
        f"\n{verdict} (Threshold {curve.threshold:.2f}; {curve.runs:,} crowds of each size.)"
    )


def _print_cost(cost: Cost) -> None:
    click.echo(
        f"{cost.judgments:,} judgments of {cost.units:,} units cost {cost.total:,.2f}:"
        f" {cost.pay:,.2f} in pay and {cost.fees:,.2f} in fees.\n"
        f"That is {cost.per_unit:.3f} a unit, and {cost.per_judgment:.3f} a judgment."
    )
    if cost.median_seconds:
        click.echo(
            f"At the median of {cost.median_seconds:.0f} s a judgment,"
            f" a worker earns {cost.hourly_pay:,.2f} an hour."
        )


def write_labels(path: Path, scores: Scores, threshold: float | None) -> None:
    from tlink.crowd.labels import LABEL_HEADER, label_rows
    from tlink.formats.tables.table import write_table

    write_table(path, LABEL_HEADER, label_rows(scores, threshold))


def write_corpus(path: Path, scores: Scores, threshold: float) -> None:
    from tlink.crowd.labels import relation_corpus
    from tlink.formats.jsonl import write_jsonl

    documents, skipped = relation_corpus(scores, threshold)
    with path.open("wb") as file:
        write_jsonl(documents, file)
    for reason, count in skipped.items():
        warn(f"units left out of the corpus: {count:,} {reason}")
    links = sum(len(document.links) for document in documents)
    click.echo(printable(f"Relations written to {path}: {links:,}"), err=True)
