"""`tlink tagger`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.options import engine_option, format_option
from tlink.cli.output import note, show
from tlink.cli.paths import EXISTING, FILE, FOLDER, OutputFile, corpus_argument
from tlink.cli.terminal import Terminal


@click.group()
def command() -> None:
    """Train a CRF that finds events and times as your corpus marks them."""


@command.command()
@corpus_argument
@click.option(
    "--out",
    metavar="DIR",
    required=True,
    type=FOLDER,
    help="The folder to save it in.",
)
@click.option("--exclude", type=FILE, help="A file of names of documents to leave out.")
@format_option()
@engine_option
def train(paths: tuple[Path, ...], out: Path, output_format: str, **options: Any) -> None:
    """Train a tagger, to use with `--tagger DIR`.

    \b
    tlink tagger train timebank/ aquaint/ --out news-tagger
    """
    tagger = api.train_tagger(paths, out=out, reporter=Terminal(), **options)
    show(tagger, output_format, f"Saved in {out}; use it with --tagger.")


@command.command()
@corpus_argument
@click.option(
    "--test",
    metavar="CORPUS",
    required=True,
    multiple=True,
    type=EXISTING,
    help="To score on.",
)
@click.option(
    "--scores",
    required=True,
    multiple=True,
    type=FILE,
    help="The crowd's scores of both corpora's events, as `tlink repair apply` takes them.",
)
@click.option(
    "--threshold",
    "thresholds",
    multiple=True,
    type=click.FloatRange(0, 1, min_open=True),
    help="A threshold to try. May be repeated.  [default: 0.05, 0.10 ... 1]",
)
@click.option(
    "--report",
    metavar="FILE.html",
    type=OutputFile(".html", ".htm"),
    help="Write a page with the plots and the table.",
)
@format_option()
@engine_option
def experiments(
    paths: tuple[Path, ...], report: Path | None, output_format: str, **options: Any
) -> None:
    """Train on the experts' events or the crowd's, and test on either.

    \b
    tlink tagger experiments timebank/ aquaint/ --test platinum/ --scores M1.csv.zip
    """
    results = api.tagger_experiments(paths, reporter=Terminal(), **options)
    show(results, output_format)
    if report:
        results.save(report)
        note(f"Wrote {report}")
