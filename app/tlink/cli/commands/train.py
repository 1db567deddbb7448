"""`tlink train`."""

import re
import time
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from tlink.cli.models import (
    classifier_client,
    exclude_option,
    open_model,
    read_labelled,
    stages,
    training_options,
)
from tlink.cli.options import engine_option, format_option, server_option
from tlink.cli.output import print_json, printable, warn
from tlink.protocols.classifier import ModelInfo, TrainingOptions

if TYPE_CHECKING:
    from tlink.document import Document

_FEW_EXAMPLES = 1000


@click.command()
@click.argument("corpora", metavar="CORPUS...", nargs=-1)
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="Save the model here.")
@click.option("--name", help="The model's name.  [default: that of DIR]")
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
    name: str | None,
    options: TrainingOptions,
    exclude: Path | None,
    cache: str | None,
    engine: str | None,
    server: str | None,
    output_format: str,
) -> None:
    """Train a relation model on labelled pairs.

    With a few hundred labels, add `--base bundled` so that they improve the bundled model and do
    not replace it. With --server, training is a job there, and the model is stored by its name.
    """
    from tlink.api.services import refuse_parser_options
    from tlink.classifier.files import check_destination
    from tlink.classifier.model import check_new_name

    if not (corpora or options.base):
        raise click.UsageError("Name a CORPUS to learn from.")
    if not (out or (server and name)):
        raise click.UsageError("Give --out DIR or, with --server, --name NAME.")
    if out:
        check_destination(out)
    name = name or _name_for(out or Path())
    check_new_name(name)
    started, corpus = time.monotonic(), read_labelled(corpora, exclude)
    if server:
        refuse_parser_options(engine, None)
        info, skipped = _train_there(corpus.documents, options, name, out, server)
    else:
        info, skipped = _train_here(corpus.documents, options, name, out, engine, cache)
    corpus.skipped.update(skipped)
    if corpus.skipped:
        warn(corpus.summary())
    if info.examples < _FEW_EXAMPLES and options == TrainingOptions():
        warn("with so few examples, `--base bundled` is likely to give a better model")
    seconds = round(time.monotonic() - started, 3)
    if output_format == "json":
        facts = {"model": info.id, "labels": info.labels, "skipped": dict(corpus.skipped)}
        print_json({"examples": info.examples, "seconds": seconds, **facts})
        return
    labels = ", ".join(f"{count:,} {label}" for label, count in info.labels.items())
    click.echo(f"Trained {info.id} in {seconds:.1f} s on {info.examples:,} examples: {labels}.")
    if server:
        click.echo(f"Put it into service with: tlink models activate {info.name}")
    if out:
        click.echo(f"Saved in {printable(str(out))}; use it with --model.")


def _name_for(folder: Path) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "-", folder.resolve().name).strip("._-")[:100] or "model"


def _is_bare_refit() -> bool:
    """With no labels and no settings given, a model is to be made again as it was."""
    source = click.get_current_context().get_parameter_source
    settings = ("corpora", "preset", "tree_kernel", "cost")
    return ParameterSource.COMMANDLINE not in map(source, settings)


def _train_here(
    documents: list["Document"],
    options: TrainingOptions,
    name: str,
    out: Path | None,
    engine: str | None,
    cache_url: str | None,
) -> tuple[ModelInfo, Counter[str]]:
    from tlink.api import open_parser
    from tlink.classifier.training import train

    cache = None
    if cache_url:
        from tlink.runtime.settings import load_settings
        from tlink.runtime.stores import open_cache

        cache = open_cache(str(load_settings(cache_url=cache_url).cache_url))
    base = open_model(options.base) if options.base else None
    if base and _is_bare_refit():
        options = base.options
    with stages() as progress:
        trained = train(
            documents,
            open_parser(engine),
            options,
            name=name,
            base=base,
            cache=cache,
            progress=progress,
        )
    if out:
        trained.model.save(out)
    return trained.model.info, trained.skipped


def _train_there(
    documents: list["Document"], options: TrainingOptions, name: str, out: Path | None, server: str
) -> tuple[ModelInfo, Counter[str]]:
    from tlink.cli.waiting import follow, job_client

    client = classifier_client(server)
    job = client.start_training(name, documents, options)
    click.echo(f"Training as job {job.id}.", err=True)
    summary = follow(job_client(server), job.id).summary
    if out:
        open_model(summary["model"], server).save(out)
    return client.describe(summary["model"]), Counter(summary["skipped"])
