"""Train the student on the teacher's labels, pruning it as it learns."""

import random
from itertools import pairwise
from pathlib import Path

import torch

from training.parser import examples as data
from training.parser.examples import Batch, Example
from training.parser.fitting import Plan, fit
from training.parser.pruning import prune
from training.parser.sources import Corpora
from training.parser.student import LOSS_WEIGHTS, Student
from training.parser.teach import label, train_teacher

EPOCHS, RATE, POSITIONS = 46, 4e-4, 900
CORE_PARTS, STORY_PARTS = 2, 7
"""An epoch reads half of the treebanks and news, and a seventh of the chronologies' genres."""
SIZES = {
    1: (68, 7200),
    2: (62, 5900),
    3: (57, 5000),
    4: (52, 4400),
    5: (48, 4000),
    6: (44, 3700),
    7: (41, 3450),
    13: (38, 3100),
    14: (35, 2800),
    15: (32, 2550),
    16: (29, 2350),
}
"""Of 72 attention heads and 9,216 feed-forward units, about how many stay after these epochs."""


def taught_examples(corpora: Corpora, folder: Path) -> tuple[list[Example], list[Example]]:
    """The teacher's labels: of the treebanks and the news, and of the chronologies' genres."""
    path = folder / "taught.pt"
    if not path.exists():
        teacher = train_teacher(corpora, folder / "teacher.pt")
        core = corpora.syntax, corpora.tempeval2, corpora.open_mentions(), corpora.news()
        parts = [
            [vars(example) for examples in part for example in label(teacher, examples)]
            for part in (core, (corpora.stories, corpora.other_texts()))
        ]
        torch.save(parts, path)
    core, stories = torch.load(path, weights_only=True)
    return [Example(**fields) for fields in core], [Example(**fields) for fields in stories]


def sample(examples: list[Example], count: int, seed: int) -> list[Batch]:
    rng = random.Random(seed)
    return list(map(data.pad, data.group(rng.sample(examples, count), 300, rng)))


def distil(corpora: Corpora, folder: Path) -> tuple[Student, list[Batch]]:
    """The trained student, and a sample of what it reads."""
    core, stories = taught_examples(corpora, folder)
    student = Student(corpora.labels)

    def lessons(epoch: int) -> list[list[Example]]:
        parts = (core, CORE_PARTS), (stories, STORY_PARTS)
        return [[example for some, step in parts for example in some[epoch % step :: step]]]

    def rectify(progress: float) -> None:
        """GELU gives way to ReLU over most of the first epoch."""
        for layer in student.layers:
            layer.rectified = min(progress * EPOCHS / 0.8, 1.0)

    plan = Plan(EPOCHS, RATE, POSITIONS, LOSS_WEIGHTS, lessons, corpora.development(), rectify)
    stages = [range(start, end) for start, end in pairwise([0, *SIZES, EPOCHS])]
    checkpoints = [folder / f"student-{number}.pt" for number in range(len(stages))]
    for number, epochs in enumerate(stages[:-1]):
        if not checkpoints[number + 1].exists():
            fit(student, plan, checkpoints[number], epochs)
            prune(student, sample(core + stories, 900, number), *SIZES[epochs.stop])
    fit(student, plan, checkpoints[-1], stages[-1])
    return student, sample(core + stories, 800, 0)
