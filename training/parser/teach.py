"""Train the teacher on the corpora, and have it label every sentence for the student."""

import random
from functools import partial
from itertools import pairwise, product
from pathlib import Path

import torch

from training.parser import examples as data
from training.parser.examples import DATE, STORY_SIZES, Example
from training.parser.fitting import Plan, fit
from training.parser.sources import Corpora
from training.parser.teacher import Teacher

EPOCHS, RATE, POSITIONS = 3, 1.2e-4, 700
LOSS_WEIGHTS = {
    "heads": 1.0,
    "deprels": 1.0,
    "tags": 0.6,
    "events": 0.8,
    "times": 1.5,
    "relations": 0.5,
    "open_events": 0.6,
    "happening": 0.5,
    "status": 0.15,
    "key": 0.1,
    "basis": 0.1,
}
OWN_SHARE = 0.6
"""How much a corpus's own label counts against the teacher's."""
STORY_SHARE = 0.3
"""The same for the chronologies. The dating network learns from those labels next, and would trust
the student too much if it had them by heart."""
OPEN_SHARE = 0.2
"""How much events as the model labels them count against events as experts do."""
MOST_PAIRS = 24
"""Of one sentence, so that a list of dates does not outweigh the prose in its batch."""


def teacher_lessons(corpora: Corpora, epoch: int) -> list[list[Example]]:
    """Each epoch reads other stories. The few labels of relations come most at the end."""
    lessons = [corpora.syntax, corpora.tempeval2, corpora.stories[epoch::8]]
    if epoch == 0:
        return [*lessons, corpora.open_mentions()]
    return lessons + [corpora.open_relations(), corpora.graph()] * epoch


def train_teacher(corpora: Corpora, checkpoint: Path) -> Teacher:
    teacher = Teacher(corpora.labels)
    lessons = partial(teacher_lessons, corpora)
    plan = Plan(EPOCHS, RATE, POSITIONS, LOSS_WEIGHTS, lessons, corpora.development())
    fit(teacher, plan, checkpoint)
    return teacher


@torch.no_grad()
@torch.autocast("cpu", torch.bfloat16)
def label(teacher: Teacher, examples: list[Example]) -> list[Example]:
    """The examples with a target under every head, and pairs of the events and times found."""
    taught = []
    for members in data.group(examples, 1500, random.Random(0)):
        batch = data.pad(members)
        hidden = teacher.eval().encode(batch)
        scores = teacher.heads(hidden, batch, 0.0)
        del scores["relations"]
        beliefs = {name: logits.softmax(-1) for name, logits in scores.items()}
        for name, own in batch.targets.items():  # a row of zeros has no label to mix in
            share = STORY_SHARE if name in STORY_SIZES else OWN_SHARE
            beliefs[name] = torch.lerp(beliefs[name], own, share * own.sum(-1, keepdim=True))
        beliefs["events"] = torch.lerp(beliefs["events"], beliefs.pop("open_events"), OPEN_SHARE)
        for name in ("status", "key", "basis"):  # these are said only of a happening
            beliefs[name] = beliefs[name] * beliefs["happening"][..., 1:]
        beliefs = {name: rows.half() for name, rows in beliefs.items()}
        for row, example in enumerate(members):
            length = len(example.words)
            targets = {name: rows[row, :length] for name, rows in beliefs.items()}
            targets["heads"] = targets["heads"][:, : length + 1]
            if pairs := _pairs(targets["events"], targets["times"]):
                places = torch.tensor([(row, *pair) for pair in pairs])
                targets["relations"] = teacher.heads.relate(hidden, places).softmax(-1).half()
            taught.append(Example(example.words, targets, pairs))
    return taught


def _pairs(events: torch.Tensor, times: torch.Tensor) -> list[tuple[int, int]]:
    """Each likely event with the nearest times, with the next event and with the date."""
    event_words = (events[:, 2:].sum(-1) > 0.4).nonzero().flatten().tolist()
    time_words = (times[:, 1] > 0.5).nonzero().flatten().tolist()
    pairs = sorted(product(event_words, time_words), key=lambda pair: abs(pair[0] - pair[1]))
    return [*pairs[:MOST_PAIRS], *pairwise(event_words), *product(event_words, [DATE])]
