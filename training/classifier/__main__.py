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
    out, parser, started = options.parse_args().out, Parser(), time.monotonic()
    examples = [example for own in bundled_examples(parser).values() for example in own]
    model = fit_model(
        # The corpora may not be passed on, so the model keeps no sentence and no sources.
        [example._replace(sentence="") for example in examples],
        TrainingOptions(),
        name=BUNDLED,
        parser=parser.model,
        sentences=[fingerprint(example.sentence) for example in examples],
    )
    model.save(out)
    print(f"{model.info.id}: {model.info.labels}, in {time.monotonic() - started:.0f} s")


if __name__ == "__main__":
    main()
