"""The report on a crowd's scores, and the plots of its analyses."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tlink.protocols.scores import Cost, Scores, Sweep, TeamCurve, UnitScore, WorkerScore
from tlink.reports.crowd_summary import (
    ambiguous_units,
    describe_skipped,
    leading_labels,
    weakest_workers,
)
from tlink.reports.figures import COLOURS, inline_svg, new_plot
from tlink.reports.page import write_report

_LISTED = 25
_TEXT_CHARACTERS = 600
_STOPPED_AT = -0.15


def write_crowd_report(path: Path, scores: Scores, names: list[str]) -> None:
    """Writes the page of a job's scores. `names` are those of its exports."""
    spammers = [worker for worker in scores.workers if worker.spammer]
    write_report(
        path,
        "crowd.html",
        scores=scores,
        names=names,
        spammers=len(spammers),
        warnings=list(filter(None, [describe_skipped(scores.skipped), *scores.warnings])),
        worker_plot=_worker_plot(scores.workers),
        unit_plot=inline_svg(
            _histogram("Unit", {"Units": scores.units}), "Units by quality: low is ambiguous."
        ),
        units=[
            (unit, unit.inputs.get("text", "")[:_TEXT_CHARACTERS], leading_labels(unit, 4))
            for unit in ambiguous_units(scores)[:_LISTED]
        ],
        workers=weakest_workers(scores)[: max(_LISTED, len(spammers))],
    )


def _worker_plot(workers: list[WorkerScore]) -> Markup:
    spammers = [worker for worker in workers if worker.spammer]
    others = [worker for worker in workers if not worker.spammer]
    stopped = sum(worker.screened for worker in workers)
    figure = _histogram("Worker", {"Other workers": others, "Likely spammers": spammers}, stopped)
    caption = "Workers by quality: 1 is full agreement with the rest."
    if stopped:
        caption += f" Stopped by gold questions, and so not scored: {stopped:,}."
    if alone := sum(worker.quality is None and not worker.screened for worker in workers):
        caption += f" Not shown, as they share no unit with another: {alone:,}."
    return inline_svg(figure, caption)


def _histogram(
    noun: str, groups: dict[str, Iterable[WorkerScore | UnitScore]], stopped: int = 0
) -> Figure:
    """Workers who were `stopped` have no quality, and get a bar to the left of the scale."""
    figure, axes = new_plot(f"{noun} quality", f"{noun}s", (5, 3))
    values = [[e.quality for e in group if e.quality is not None] for group in groups.values()]
    axes.hist(values, bins=20, range=(0, 1), stacked=True, label=list(groups), rwidth=0.92)
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    if stopped:
        axes.bar(_STOPPED_AT, stopped, 0.046, color=COLOURS[-1], label="Stopped by gold")
        ticks = [tick / 5 for tick in range(6)]
        axes.set_xticks([_STOPPED_AT, *ticks], ["Stopped", *(f"{tick:g}" for tick in ticks)])
    if stopped or any(values[1:]):
        figure.legend(loc="outside upper right", ncols=3, fontsize="small")
    return figure


def analysis_figure(result: Sweep | TeamCurve | Cost) -> Figure:
    """The plot of a sweep, a comparison of crowd sizes, or a cost."""
    if isinstance(result, Sweep):
        return _sweep_figure(result)
    return _team_figure(result) if isinstance(result, TeamCurve) else _cost_figure(result)


def _sweep_figure(sweep: Sweep) -> Figure:
    figure, axes = new_plot("Threshold on the unit-label score", "Against the experts")
    thresholds = [point.threshold for point in sweep.points]
    for name, style in (("F1", "o-"), ("Precision", "--"), ("Recall", "-.")):
        values = [getattr(point, name.lower()) for point in sweep.points]
        axes.plot(thresholds, values, style, markersize=4, label=name)
    axes.set_ylim(0, 1.02)
    _mark(axes, sweep.best.threshold, f"Best F1: {sweep.best.f1:.3f} at {sweep.best.threshold:.2f}")
    return figure


def _team_figure(curve: TeamCurve) -> Figure:
    figure, axes = new_plot("Workers a unit", f"F1 at threshold {curve.threshold:.2f}")
    sizes, f1, deviation = np.array([(p.workers, p.f1, p.deviation) for p in curve.points]).T
    axes.plot(sizes, f1, "o-", markersize=4, label=f"Mean of {curve.runs:,} random crowds")
    axes.fill_between(sizes, f1 - deviation, f1 + deviation, alpha=0.2, label="Standard deviation")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    levelled = curve.enough < curve.points[-1].workers
    _mark(
        axes, curve.enough, f"More than {curve.enough} add little" if levelled else "Still rising"
    )
    return figure


def _cost_figure(cost: Cost) -> Figure:
    figure, axes = new_plot("Workers a unit", f"Cost of {cost.units:,} units")
    now = cost.judgments / cost.units
    sizes = np.array([1, max(20, now * 1.25)])
    axes.plot(sizes, sizes * cost.total / now, label="With fees" if cost.fees else "Pay")
    if cost.fees:
        axes.plot(sizes, sizes * cost.pay / now, "--", label="Pay")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    _mark(axes, now, f"This job: {cost.total:,.2f}")
    return figure


def _mark(axes: Axes, at: float, label: str) -> None:
    axes.axvline(at, color=COLOURS[-1], linestyle=":", label=label)
    axes.figure.legend(loc="outside upper center", ncols=4, fontsize="small")
