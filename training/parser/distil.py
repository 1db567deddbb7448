"""Train the student on the teacher's labels."""

import random
from pathlib import Path

import torch

from training.parser import examples as data
from training.parser.examples import Batch, Example
from training.parser.fitting import Plan, fit
from training.parser.student import Student
from training.parser.teach import EXPERT_SHARE, SILVER_SHARE, Corpora, label, train_teacher

EPOCHS, RATE, POSITIONS = 11, 3.5e-4, 900
WIDE_EPOCHS = 1
"""The student is thinned after these, once its units have settled into their new work."""
SILVER_PART = 0.45
"""The share of the silver sentences in each epoch."""
RECTIFYING = 0.6
"""Over how much of the first epoch GELU gives way to ReLU."""


def taught_examples(corpora: Corpora, folder: Path) -> tuple[list[Example], list[Example]]:
    """The experts' sentences and the silver ones, as the teacher labels them."""
    path = folder / "taught.pt"
    if not path.exists():
        teacher = train_teacher(corpora, folder / "teacher.pt")
        expert = [
            e
            for some in (corpora.syntax, corpora.mentions)
            for e in label(teacher, some, EXPERT_SHARE)
        ]
        silver = label(teacher, corpora.silver, SILVER_SHARE)
        torch.save([[vars(example) for example in some] for some in (expert, silver)], path)
    expert, silver = torch.load(path, weights_only=True)
    return [Example(**fields) for fields in expert], [Example(**fields) for fields in silver]


def sample(examples: list[Example], count: int) -> list[Batch]:
    rng = random.Random(0)
    return list(map(data.pad, data.group(rng.sample(examples, count), 400, rng)))


def distil(corpora: Corpora, folder: Path, epochs: int = EPOCHS) -> tuple[Student, list[Batch]]:
    """The trained student, and a sample of what it reads."""
    expert, silver = taught_examples(corpora, folder)
    student = Student(corpora.labels)

    def lessons(epoch: int, rng: random.Random) -> list[list[Example]]:
        return [expert + rng.sample(silver, round(SILVER_PART * len(silver)))]

    def rectify(progress: float) -> None:
        for layer in student.layers:
            layer.rectified = min(progress * EPOCHS / RECTIFYING, 1.0)

    plan = Plan(EPOCHS, RATE, POSITIONS, lessons, corpora.development(), rectify)
    batches = sample(expert + silver, 800)
    fit(student, plan, folder / "wide.pt", range(WIDE_EPOCHS))
    student.thin(batches)
    fit(student, plan, folder / "student.pt", range(WIDE_EPOCHS, epochs))
    return student, batches
