"""`tlink crowd`: which labels to trust, which workers to drop, which units are ambiguous."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.options import format_option, server_option, stacked
from tlink.cli.output import note, show, warn
from tlink.cli.paths import OutputFile
from tlink.cli.terminal import Terminal
from tlink.protocols.scores import (
    METHODS,
    Options,
    Prices,
    Sampling,
)
from tlink.reports.crowd_tables import LISTED

_INPUT = click.Path(exists=True, allow_dash=True, path_type=Path)
_SHARE = click.FloatRange(0, 1)
_COUNT = click.IntRange(1, 10_000)


def _setting(flag: str, kind: Any, defaults: type, help_text: str) -> Callable[[Any], Any]:
    default = getattr(defaults, flag.removeprefix("--").replace("-", "_"))
    return click.option(flag, type=kind, default=default, show_default=True, help=help_text)


def _column(flag: str, help_text: str) -> Callable[[Any], Any]:
    return click.option(flag, default="", metavar="COL", help=help_text)


_reading_options = stacked(
    _column("--unit", "The unit's column, or several: doc,sentence."),
    _column("--worker", "The worker's column."),
    _column("--answer", "The answer's column."),
)
_scoring_options = stacked(
    click.argument("files", nargs=-1, required=True, type=_INPUT),
    _reading_options,
    click.option("--labels", default="", metavar="A,B", help="All the labels: a closed task."),
    click.option("--separator", default="", help="What stands between labels in one cell."),
    click.option("--empty-as-none", is_flag=True, help='Count an empty answer as "none".'),
    click.option("--keep-rejected", is_flag=True, help="Score rejected and tainted work too."),
    _setting("--method", click.Choice(METHODS, case_sensitive=False), Options, "How to aggregate."),
    _setting("--min-judgments", _COUNT, Options, "A unit with fewer gets no label."),
    _setting("--max-rounds", _COUNT, Options, "Stop here, converged or not."),
    click.option("--tolerance", type=_SHARE, default=0, help="Stop once no score moves this much."),
    click.option("--gold", multiple=True, type=_INPUT, help="Units and labels to screen by."),
    _column("--gold-column", "Right answers to screen by."),
    _setting("--min-gold-accuracy", _SHARE, Options, "Discard the work of those below it."),
    _setting("--min-gold-answers", _COUNT, Options, "Screen nobody on fewer questions."),
)
_expert_options = stacked(
    click.option("--experts", multiple=True, type=_INPUT, help="The experts' labels or spans."),
    _column("--expert-column", "The experts' answers, if they are in the export."),
    click.option(
        "--candidates",
        "candidates_column",
        default="",
        metavar="COL",
        help='Count only the labels that this column offered, and "none".',
    ),
    click.option("--write-ins", is_flag=True, help="With --candidates, count added labels too."),
)
_common_options = stacked(format_option(), server_option)
_plot_option = click.option(
    "--plot", type=OutputFile(".png", ".svg", ".pdf"), help="Draw it, as .png, .svg or .pdf."
)
_price_options = stacked(
    click.option("--price", type=click.FloatRange(0, 1e9), help="The pay for a page."),
    _setting("--per-page", _COUNT, Prices, "Judgments on a page."),
    _setting("--fee", _SHARE, Prices, "The platform's fee, as a share of the pay."),
)


@click.group()
def command() -> None:
    """Score a crowd's judgments, and compare them with experts'.

    FILES are exports from Figure Eight (Appen), Mechanical Turk, Toloka or Label Studio, or
    tables of unit, worker and answer (CSV, TSV, xlsx, JSON Lines).
    """


@command.command()
@_scoring_options
@click.option("--report", type=OutputFile(".html", ".htm"), help="Write an HTML report.")
@click.option(
    "--out", type=OutputFile(".csv", ".tsv", ".xlsx"), help="Write the labels, as .csv or .xlsx."
)
@click.option(
    "--corpus",
    type=OutputFile(".jsonl", ".ndjson", ".json"),
    help="Write relations for `tlink train`, as .jsonl.",
)
@click.option("--threshold", type=_SHARE, help="Write only labels that score this much.")
@_common_options
def score(
    files: tuple[Path, ...],
    report: Path | None,
    out: Path | None,
    corpus: Path | None,
    threshold: float | None,
    output_format: str,
    **options: Any,
) -> None:
    """Score workers, units and labels."""
    if threshold is not None and not (out or corpus):
        warn("--threshold is used only by --out and --corpus")
    terminal = Terminal()
    scores = api.score_crowd(*files, reporter=terminal, **options)
    for path in filter(None, (corpus, out, report)):
        scores.save(path, threshold, terminal)
    advice = ["", "For the rest, use --out labels.csv, --report report.html or --format json."]
    is_cut_short = max(len(scores.units), len(scores.workers)) > LISTED
    show(scores, output_format, *(advice if is_cut_short else ()))
    for path in filter(None, (out, report)):
        note(f"Wrote {path}")


@command.command()
@_scoring_options
@_expert_options
@_column("--score-column", "FILES have a row a label, already scored in this column.")
@_plot_option
@_common_options
def sweep(files: tuple[Path, ...], plot: Path | None, output_format: str, **options: Any) -> None:
    """Precision, recall and F1 against experts, at every threshold."""
    _show(api.sweep_thresholds(*files, reporter=Terminal(), **options), plot, output_format)


@command.command()
@_scoring_options
@_expert_options
@click.option("--threshold", type=_SHARE, help="Accept labels here.  [default: the best]")
@_setting("--runs", _COUNT, Sampling, "Random crowds of each size.")
@_setting("--min-workers", _COUNT, Sampling, "The smallest crowd.")
@_setting("--margin", _SHARE, Sampling, "A gain in F1 not worth more workers.")
@_setting("--seed", click.IntRange(0, 2**32), Sampling, "The same seed gives the same crowds.")
@_plot_option
@_common_options
def workers(files: tuple[Path, ...], plot: Path | None, output_format: str, **options: Any) -> None:
    """F1 against experts by the number of workers, and where more stop paying."""
    _show(api.compare_crowd_sizes(*files, reporter=Terminal(), **options), plot, output_format)


@command.command()
@click.argument("files", nargs=-1, type=_INPUT)
@_reading_options
@_price_options
@click.option("--units", type=click.IntRange(1, 10**9), help="The units of a planned job.")
@click.option("--workers", type=_COUNT, help="Its judgments a unit.")
@_plot_option
@_common_options
def cost(files: tuple[Path, ...], plot: Path | None, output_format: str, **options: Any) -> None:
    """The cost of the job in FILES, or of a planned one."""
    _show(api.crowd_cost(*files, reporter=Terminal(), **options), plot, output_format)


def _show(
    result: "api.CrowdSweep | api.CrowdSizes | api.CrowdCost", plot: Path | None, output_format: str
) -> None:
    if plot:
        result.save(plot)
    show(result, output_format)
