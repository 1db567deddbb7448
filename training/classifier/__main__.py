"""Rebuilds the bundled relation model: `python -m training.classifier`."""

import argparse
import time
from pathlib import Path

from tlink.classifier.model import BUNDLED_FOLDER, Model
from tlink.classifier.training import fit_model
from tlink.formats.corpora.merge import fingerprint
from tlink.parser.parser import Parser
from tlink.protocols.classifier import BUNDLED, TrainingOptions
from training.classifier.data import bundled_examples, graph_examples


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--out", type=Path, default=BUNDLED_FOLDER)
    options.add_argument(
        "--graph", action="store_true", help="refit only the date links and event links"
    )
    given, parser, started = options.parse_args(), Parser(), time.monotonic()
    examples = graph_examples(parser)
    if not given.graph:
        examples += [example for own in bundled_examples(parser).values() for example in own]
    model = fit_model(
        # The corpora may not be passed on, so the model keeps no sentence and no sources.
        [example._replace(sentence="") for example in examples],
        TrainingOptions(),
        name=BUNDLED,
        parser=parser.model,
        sentences=[fingerprint(example.sentence) for example in examples],
    )
    if given.graph:
        model = _with_parts_of(Model.load(), model)
    model.save(given.out)
    print(f"{model.info.id}: {model.info.parts}, in {time.monotonic() - started:.0f} s")


def _with_parts_of(old: Model, new: Model) -> Model:
    documents = old.info.documents + new.info.documents
    sentences = old.info.sentences + new.info.sentences
    parts = old.parts | new.parts
    return Model.build(BUNDLED, new.options, new.info.parser, parts, documents, sentences, None)


if __name__ == "__main__":
    main()
