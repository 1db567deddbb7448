"""Train the teacher on the corpora, and have it label every sentence for the student."""

import random
from functools import cached_property
from pathlib import Path

import torch

from tlink.formats.corpora.timeml import read_timeml
from training.corpora import DATA, expert_timeml, is_development
from training.parser import examples as data
from training.parser.examples import Example
from training.parser.fitting import Plan, fit, predict
from training.parser.teacher import Teacher

EPOCHS, RATE, POSITIONS = 3, 1.2e-4, 700
RELATION_REPEATS = 3
"""The few relation labels come in the last epoch, this many times."""
EXPERT_SHARE, SILVER_SHARE = 0.6, 0.3
"""How much a corpus's own label counts against the teacher's."""


class Corpora:
    """The training and development examples, read when first used."""

    def __init__(self) -> None:
        self.sentences = data.treebank("train")
        self.labels = data.Labels.of(self.sentences)

    @cached_property
    def syntax(self) -> list[Example]:
        return list(data.syntax_examples(self.sentences, self.labels))

    @cached_property
    def mentions(self) -> list[Example]:
        """Without pairs: no sentence that the classifier is scored on teaches relations here."""
        examples = data.mention_examples(map(read_timeml, expert_timeml(development=False)))
        return [Example(example.words, example.targets) for example in examples]

    @cached_property
    def silver(self) -> list[Example]:
        paths = sorted((DATA / "tempeval3" / "silver").glob("*.tml"))
        return list(data.mention_examples(map(read_timeml, paths)))

    def relations(self, *, development: bool) -> list[Example]:
        from training.labels.load import model_labelled

        documents = (d for d in model_labelled() if is_development(d.id) == development)
        return list(data.relation_examples(documents))

    def development(self) -> list[list[Example]]:
        return [
            list(data.syntax_examples(data.treebank("dev", ["ud-ewt"]), self.labels)),
            list(data.mention_examples(map(read_timeml, expert_timeml(development=True)))),
            self.relations(development=True),
        ]


def train_teacher(corpora: Corpora, checkpoint: Path) -> Teacher:
    def lessons(epoch: int, rng: random.Random) -> list[list[Example]]:
        repeats = RELATION_REPEATS if epoch == EPOCHS - 1 else 0
        relations = [corpora.relations(development=False)] * repeats if repeats else []
        return [corpora.syntax, corpora.mentions, *relations]

    teacher = Teacher(corpora.labels)
    fit(teacher, Plan(EPOCHS, RATE, POSITIONS, lessons, corpora.development()), checkpoint)
    return teacher


@torch.no_grad()
def label(teacher: Teacher, examples: list[Example], share: float) -> list[Example]:
    """The examples with a target under every head. Their own targets count for `share`."""
    taught = []
    for members in data.group(examples, 1500, random.Random(0)):
        batch = data.pad(members)
        scores = predict(teacher.eval(), batch)
        relations = (
            scores.pop("relations").softmax(-1).half().split([len(e.pairs) for e in members])
        )
        beliefs = {name: logits.softmax(-1) for name, logits in scores.items()}
        for name, own in batch.targets.items():
            beliefs[name] = torch.lerp(beliefs[name], own, share)
        for row, example in enumerate(members):
            length = len(example.words)
            targets = {name: rows[row, :length] for name, rows in beliefs.items()}
            targets["heads"] = targets["heads"][:, : length + 1]
            targets = {name: rows.half() for name, rows in targets.items()}
            targets |= {"relations": relations[row]} if example.pairs else {}
            taught.append(Example(example.words, targets, example.pairs))
    return taught
