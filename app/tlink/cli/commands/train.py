"""`tlink train`."""

from pathlib import Path
from typing import Any

import click

from tlink import api
from tlink.cli.models import exclude_option, review_labels_option, training_options
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import show
from tlink.cli.terminal import Terminal
from tlink.protocols.corrections import PARTS


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Save the model here.")
@click.option("--replace", is_flag=True, help="Replace the model that DIR holds.")
@click.option("--name", help="The model's name.  [default: that of DIR]")
@review_labels_option
@click.option(
    "--part",
    "parts",
    type=click.Choice(PARTS, case_sensitive=False),
    multiple=True,
    help="Learn only this. Repeatable.  [default: all that there are labels for]",
)
@click.option(
    "--time-words",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Your own time words, a line each: HD {n} = hospital day {n}",
)
@training_options
@exclude_option
@click.option(
    "--cache",
    metavar="URL",
    envvar="TLINK_CACHE_URL",
    help="A Redis to keep the Gram matrix in, for the next run.  [env: TLINK_CACHE_URL]",
)
@engine_option
@server_option
@format_option()
def command(
    corpora: tuple[str, ...],
    out: Path | None,
    server: str | None,
    output_format: str,
    **options: Any,
) -> None:
    """Train a model on your labels: events, times, links, or a review's corrections.

    With a few hundred links, add `--base bundled` so that they improve the bundled model and do
    not replace it. With --server, training is a job there, and the model is stored by its name.
    """
    if (corpora or options["base"] or options["time_words"]) and not (
        out or (server and options["name"])
    ):
        raise click.UsageError("Give --out DIR or, with --server, --name NAME.")
    trained = api.train(corpora, out=out, server=server, reporter=Terminal(), **options)
    advice = (
        [f"Put it into service with: tlink models activate {trained.info.name}"] if server else []
    )
    if out:
        advice.append(f"Saved in {out}; use it with --model.")
    show(trained, output_format, *advice)
