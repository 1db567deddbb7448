"""The learning curves of a simulation."""

from pathlib import Path

from matplotlib.ticker import PercentFormatter

from tlink.active.simulation import TOLERANCE, Simulation
from tlink.protocols.corrections import EVENTS, TIMES
from tlink.reports.figures import new_plot, save_figure


def save_curves(simulation: Simulation, path: Path) -> None:
    """Draws each strategy's curve in a file."""
    of_words = simulation.task in (EVENTS, TIMES)
    titles = ("Words labelled", "F1") if of_words else ("Labels bought", "Coarse accuracy")
    figure, axes = new_plot(*titles, size=(7.2, 4.4))
    for (name, curve), marker in zip(simulation.curves.items(), "os^D", strict=False):
        labels = [point.labels for point in curve]
        (line,) = axes.plot(
            labels, [point.accuracy for point in curve], marker=marker, markersize=4, label=name
        )
        low, high = [point.low for point in curve], [point.high for point in curve]
        axes.fill_between(labels, low, high, color=line.get_color(), alpha=0.15, linewidth=0)
    full = simulation.full.accuracy
    axes.axhline(full, color="#444444", linestyle="--", linewidth=1, label="all labels")
    axes.axhline(
        full - TOLERANCE, color="#444444", linestyle=":", linewidth=1, label="one point below"
    )
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlim(left=0)
    axes.set_title(f"Mean of {simulation.seeds} seeds, with 95% intervals", loc="left")
    axes.legend(loc="lower right")
    save_figure(figure, path)
