"""`tlink evaluate`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.models import exclude_option, model_option, review_labels_option, training_options
from tlink.cli.options import engine_option, format_option, server_option, tagger_option
from tlink.cli.output import note, show
from tlink.cli.paths import OutputFile
from tlink.cli.terminal import Terminal


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True)
@model_option
@click.option(
    "--against",
    metavar="DIR",
    help="Compare with this model, or `bundled`. With --folds, a preset will do too.",
)
@click.option(
    "--report",
    type=OutputFile(".html", ".htm"),
    metavar="FILE.html",
    help="Write the scores, and the errors with their trees.",
)
@click.option(
    "--own-values", is_flag=True, help="Classify with tlink's time values, not the corpus's."
)
@click.option("--same-sentence", is_flag=True, help="Leave out the links that span sentences.")
@review_labels_option
@exclude_option
@click.option(
    "--folds",
    type=click.IntRange(2, 20),
    help="Cross-validate by document, training as the next four options say.",
)
@training_options
@engine_option
@tagger_option
@server_option
@format_option()
def command(
    corpora: tuple[str, ...], report: Path | None, output_format: str, **options: Any
) -> None:
    """Score a model against a corpus's answers, or a review's.

    Relations are scored given the corpus's own events and times. Events, times, dates and the whole
    job are scored from the raw text.
    """
    show(api.evaluate(corpora, report=report, reporter=Terminal(), **options), output_format)
    if report:
        note(f"Wrote {report}")
