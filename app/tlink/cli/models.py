"""The options of the commands that train, score and explain models."""

from pathlib import Path

import click

from tlink.cli.options import stacked
from tlink.document.links import LinkKind
from tlink.protocols.classifier import PRESETS, TREE_KERNELS

model_option = click.option(
    "--model",
    metavar="DIR",
    help="A trained model's folder or, with --server, its name.  [default: bundled, or active]",
)

kind_option = click.option(
    "--kind",
    type=click.Choice([kind.value for kind in LinkKind], case_sensitive=False),
    default=LinkKind.TIME.value,
    show_default=True,
    help="Pair each event with the times in its sentence, the document's date, or other events.",
)

exclude_option = click.option(
    "--exclude",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Leave out the documents that this file names, one a line.",
)

review_labels_option = click.option(
    "--review",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Take the labels from this review file. CORPUS is then the documents that were reviewed.",
)

training_options = stacked(
    click.option(
        "--preset",
        type=click.Choice(PRESETS, case_sensitive=False),
        help="`paper` is Ng & Kan's two trees and nothing else.  [default: default]",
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
