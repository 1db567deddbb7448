"""What the commands that train, score and explain models have in common."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tlink.cli.options import stacked
from tlink.cli.output import warn
from tlink.protocols.classifier import BUNDLED, PRESETS, TREE_KERNELS, TrainingOptions

if TYPE_CHECKING:
    from tlink.batching.parsing import Progress
    from tlink.classifier.model import Model
    from tlink.client.classifier import ClassifierClient
    from tlink.formats.corpus import Corpus
    from tlink.protocols.classifier import DocumentClassifier
    from tlink.protocols.parser import DocumentParser

model_option = click.option(
    "--model",
    metavar="DIR",
    help="A trained model's folder or, with --server, its name.  [default: bundled, or active]",
)

exclude_option = click.option(
    "--exclude",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Leave out the documents that this file names, one a line.",
)

_training_options = stacked(
    click.option(
        "--preset",
        type=click.Choice(PRESETS, case_sensitive=False),
        default="default",
        show_default=True,
        help="`paper` is Ng & Kan's two trees and nothing else.",
    ),
    click.option(
        "--base",
        metavar="MODEL",
        help="Add the labels to this model's examples: `bundled`, or a trained model.",
    ),
    click.option(
        "--tree-kernel",
        type=click.Choice(TREE_KERNELS, case_sensitive=False),
        help="The paper preset's kernel (else pt), or one to add to the default preset.",
    ),
    click.option("--cost", type=float, help="The SVM's C.  [default: the preset's]"),
)


def training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options that say how to train, passed together as `options`."""

    @wraps(command)
    def with_options(*arguments: Any, **given: Any) -> None:
        chosen = [given.pop(name) for name in ("preset", "base", "tree_kernel", "cost")]
        command(*arguments, options=TrainingOptions(*chosen), **given)

    return _training_options(with_options)


def read_labelled(paths: Sequence[str], exclude: Path | None) -> "Corpus":
    from tlink.formats.corpus import read_corpus, read_exclusions

    corpus = read_corpus(paths, read_exclusions(exclude) if exclude else ())
    if exclude and not corpus.skipped["excluded documents"]:
        warn(f"{exclude} names none of these documents")
    return corpus


def classifier_client(server: str) -> "ClassifierClient":
    """A client that lasts as long as the command."""
    from tlink.client.classifier import ClassifierClient
    from tlink.client.connection import Connection

    return ClassifierClient(click.get_current_context().with_resource(Connection(server)))


def open_classifier(
    model: str | None, parser: "DocumentParser", server: str | None
) -> "DocumentClassifier":
    if server:
        return classifier_client(server).classifier(model)
    from tlink.classifier.classifier import Classifier

    return Classifier.load(model, parser)


def open_model(model: str, server: str | None = None) -> "Model":
    from tlink.classifier.model import Model

    if server and model != BUNDLED:
        return Model.from_export(classifier_client(server).export(model), model)
    return Model.load(model)


@contextmanager
def stages() -> Iterator["Progress"]:
    """Shows the stage of long work, and how far it is, on a terminal."""
    from tqdm import tqdm

    shape, hidden = "{desc} {percentage:3.0f}%|{bar}| {elapsed}", not sys.stderr.isatty()
    with tqdm(total=1, delay=1, leave=False, miniters=0, bar_format=shape, disable=hidden) as bar:

        def show(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(fraction - bar.n)

        yield show
