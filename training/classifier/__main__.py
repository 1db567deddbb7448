"""Rebuilds the bundled relation model: `python -m training.classifier`."""

import argparse
import time
from pathlib import Path

from tlink.classifier.model import BUNDLED_FOLDER
from tlink.classifier.training import fit_model
from tlink.formats.corpora.merge import fingerprint
from tlink.parser.parser import Parser
from tlink.protocols.classifier import BUNDLED, TrainingOptions
from training.classifier.data import bundled_examples


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--out", type=Path, default=BUNDLED_FOLDER)
    given, parser, started = options.parse_args(), Parser(), time.monotonic()
    examples = bundled_examples(parser)
    model = fit_model(
        # The texts have owners of their own, so the model keeps no sentence and no sources.
        [example._replace(sentence="") for example in examples],
        TrainingOptions(),
        name=BUNDLED,
        parser=parser.model,
        sentences=[fingerprint(example.sentence) for example in examples],
    )
    model.save(given.out)
    print(f"{model.info.id}: {model.info.parts}, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
