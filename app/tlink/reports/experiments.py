"""The page of `tlink tagger experiments`: Inel & Aroyo's Figures 6 and 7, and Table 6."""

from pathlib import Path

from markupsafe import Markup

from tlink.parser.crf.experiments import Experiments
from tlink.reports.figures import inline_svg, new_plot
from tlink.reports.page import write_report


def write_experiments_report(path: Path, results: Experiments) -> None:
    """Writes the page, with its plots and its table."""
    steps = list(enumerate(results.thresholds))
    shown = [(i, step) for i, step in steps if len(steps) <= 9 or 0.3 <= step <= 0.7]
    write_report(
        path,
        "experiments.html",
        results=results,
        plots=[
            _plot(results, results.expert_crowd, "Trained on the experts, tested on the crowd"),
            _plot(results, results.crowd_expert, "Trained on the crowd, tested on the experts"),
        ],
        header=["Train ↓ Test →", *(f"{step:.2f}" for _, step in shown)],
        rows=[[f"{step:.2f}", *(results.crowd_crowd[i][j] for j, _ in shown)] for i, step in shown],
    )


def _plot(results: Experiments, scores: list[float], title: str) -> Markup:
    figure, axes = new_plot("The crowd's threshold", "Event F1", (5.4, 3.6))
    axes.plot(results.thresholds, scores, "o-", markersize=4, label=title)
    label = "Trained and tested on the experts"
    axes.axhline(results.expert_expert, color="#566270", linestyle="--", label=label)
    axes.set(xlim=(0, 1.02), ylim=(0, 1))
    axes.legend(loc="lower left")
    return inline_svg(figure, title)
