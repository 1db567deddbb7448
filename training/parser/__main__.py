"""Rebuild the bundled parser: train a teacher, distil it into the student, and export that.

Checkpoints stay in the work folder, so a run that was stopped goes on where it was.
"""

import argparse
from pathlib import Path

import torch

from tlink.parser.bundled.encoder import MODEL_FOLDER
from training.parser.distil import distil
from training.parser.export import export
from training.parser.sources import Corpora

options = argparse.ArgumentParser(prog="python -m training.parser", description=__doc__)
options.add_argument("--work", type=Path, default=Path("build/parser"))
options.add_argument("--out", type=Path, default=MODEL_FOLDER)
options.add_argument("--threads", type=int, default=torch.get_num_threads())
arguments = options.parse_args()

torch.set_num_threads(arguments.threads)
torch.set_flush_denormal(True)
torch.manual_seed(0)
arguments.work.mkdir(parents=True, exist_ok=True)
corpora = Corpora()
export(*distil(corpora, arguments.work), corpora, arguments.out)
