"""`tlink simulate`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tlink.active.strategies import STRATEGIES
from tlink.cli.models import stages
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import print_json, print_table, warn
from tlink.protocols.classifier import PRESETS

if TYPE_CHECKING:
    from tlink.active.simulation import Simulation


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@click.option("--test", metavar="CORPUS", help="Score on this, rather than by cross-validation.")
@click.option(
    "--folds",
    type=click.IntRange(2),
    default=5,
    show_default=True,
    help="Folds by document, without --test.",
)
@click.option(
    "--seeds", type=click.IntRange(1), default=5, show_default=True, help="Runs to average."
)
@click.option(
    "--strategy",
    "strategies",
    type=click.Choice(list(STRATEGIES), case_sensitive=False),
    multiple=True,
    default=list(STRATEGIES),
    help="Repeatable.  [default: all]",
)
@click.option(
    "--preset",
    type=click.Choice(PRESETS, case_sensitive=False),
    default="default",
    show_default=True,
    help="The classifier to train.",
)
@click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Draw the curves in a .png, .svg or .pdf file.",
)
@engine_option
@server_option
@format_option()
def command(
    corpora: tuple[str, ...],
    test: str | None,
    folds: int,
    seeds: int,
    strategies: tuple[str, ...],
    preset: str,
    plot: Path | None,
    engine: str | None,
    server: str | None,
    output_format: str,
) -> None:
    """Draw each strategy's learning curve, to see the saving before paying.

    Hides a corpus's labels, and buys them back in rounds from a random 5%. With --server, the
    server parses and the fitting is done here.
    """
    from tlink.api import open_parser
    from tlink.api.simulation import simulate_corpus
    from tlink.formats.corpus import read_corpus

    pool = read_corpus(corpora)
    held_out = read_corpus([test]) if test else None
    with stages() as progress:
        simulation = simulate_corpus(
            pool.documents,
            open_parser(engine, server),
            test=held_out.documents if held_out else None,
            folds=folds,
            seeds=seeds,
            strategies=list(dict.fromkeys(strategies)),
            preset=preset,
            notes=pool,
            progress=progress,
        )
    if held_out:
        pool.skipped.update(held_out.skipped)
    if pool.skipped:
        warn(pool.summary())
    if output_format == "json":
        print_json(simulation)
    else:
        _print(simulation)
    if plot:
        from tlink.reports.curves import save_curves

        save_curves(simulation, plot)


def _print(simulation: "Simulation") -> None:
    full, paper = simulation.full, simulation.no_level_0
    cells = [
        {
            point.labels: f"{point.accuracy:.3f} ±{point.high - point.accuracy:.3f}"
            for point in curve
        }
        for curve in simulation.curves.values()
    ]
    click.echo(
        f"Coarse accuracy on {simulation.tested:,} pairs, "
        f"with the 95% interval over {simulation.seeds} seeds:\n"
    )
    print_table(
        ["Labels", "Share", *simulation.curves],
        [
            [labels, f"{labels / full.labels:.0%}".rjust(5), *(row.get(labels) for row in cells)]
            for labels in sorted(set().union(*cells))
        ],
    )
    click.echo(f"\nAll {full.labels:,} labels give {full.accuracy:.3f}.")
    click.echo(f"The {paper.labels:,} above Level 0 alone give {paper.accuracy:.3f}.")
    click.echo("Share of the labels that comes within one point of them all:")
    for name, share in simulation.needed.items():
        click.echo(f"  {name}: {'not reached' if share is None else format(share, '.0%')}")
