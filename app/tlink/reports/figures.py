"""Plots in one style, for a report or a file. Importing this takes most of a second."""

from io import StringIO
from pathlib import Path

import matplotlib
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from tlink.formats.outputs import MARK, check_replaceable
from tlink.formats.own_files import is_own_plot
from tlink.runtime.errors import InputError
from tlink.runtime.files import writing

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#444444"]
_MARKED_PROPERTIES = {".png": "Comment", ".svg": "Description", ".pdf": "Keywords"}

matplotlib.rcParams.update(
    {
        "axes.axisbelow": True,
        "axes.grid": True,
        "axes.prop_cycle": cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "grid.color": "#e6e8eb",
        "legend.frameon": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "tlink",  # the same plot gives the same bytes
        "text.parse_math": False,  # dollar signs in users' text stay text
    }
)


def new_plot(
    xlabel: str, ylabel: str, size: tuple[float, float] = (6.4, 3.6)
) -> tuple[Figure, Axes]:
    """An empty plot with titled axes. `size` is in inches."""
    figure = Figure(figsize=size, layout="constrained")
    return figure, figure.add_subplot(xlabel=xlabel, ylabel=ylabel)


def inline_svg(figure: Figure, description: str) -> Markup:
    """The figure as an element of a page, with `description` as its caption and its name."""
    buffer = StringIO()
    figure.savefig(
        buffer, format="svg", metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
    )
    svg = buffer.getvalue()
    element = Markup(
        '<figure><div role="img" aria-label="{0}">{1}</div><figcaption>{0}</figcaption></figure>'
    )
    return element.format(description, Markup(svg[svg.index("<svg") :]))


def save_figure(figure: Figure, path: Path) -> None:
    """Writes a figure in the format that the file's name says."""
    suffix = path.suffix.lower()
    if suffix not in _MARKED_PROPERTIES:
        names = ", ".join(_MARKED_PROPERTIES)
        raise InputError(f"{path}: a plot's name must end in one of {names}")
    check_replaceable(path, is_own_plot)
    with writing(path) as file:
        marked = {_MARKED_PROPERTIES[suffix]: MARK}
        figure.savefig(file, format=suffix[1:], dpi=150, metadata=marked)
