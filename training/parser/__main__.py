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
from training.torch_settings import set_up_torch

options = argparse.ArgumentParser(prog="python -m training.parser", description=__doc__)
options.add_argument("--work", type=Path, default=Path("build/parser"))
options.add_argument("--out", type=Path, default=MODEL_FOLDER)
options.add_argument("--threads", type=int, default=torch.get_num_threads())
arguments = options.parse_args()

set_up_torch(arguments.threads)
arguments.work.mkdir(parents=True, exist_ok=True)
corpora = Corpora()
export(*distil(corpora, arguments.work), corpora, arguments.out)
