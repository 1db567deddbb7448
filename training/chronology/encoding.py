"""Parses the labelled documents, and keeps what the frozen encoder made of each word."""

import datetime
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import torch

from tlink.classifier.classifier import Classifier
from tlink.document import Document
from tlink.document.vectors import STORY
from tlink.parser.bundled.encoder import Encoder
from tlink.parser.bundled.network import Array
from tlink.parser.parser import Parser
from training.chronology.labels import Label, Labelled, documents_of

UNDATED_NEWS = 0.3


@dataclass
class Encoded:
    """A classified document with its labels. `inputs` are those of `Words`, for all its rows."""

    name: str
    document: Document
    labels: list[Label]
    inputs: dict[str, torch.Tensor]


class Recorder:
    """Stands in the parser for the network that is to be trained, and keeps what it is given."""

    def __init__(self) -> None:
        self._batches: list[dict[str, Array]] = []

    def __call__(self, inputs: dict[str, Array]) -> list[Array]:
        before, rows = sum(len(batch["tags"]) for batch in self._batches), len(inputs["tags"])
        self._batches.append(
            inputs | {name: inputs[name] + before for name in ("parents", "roots")}
        )
        return [np.zeros((rows, STORY), np.int8), np.zeros(rows, np.float32)]

    def take(self) -> dict[str, torch.Tensor]:
        batches, self._batches = self._batches, []
        joined = {
            name: torch.from_numpy(np.concatenate([batch[name] for batch in batches]))
            for name in batches[0]
        }
        return joined | {"lower": joined["lower"].half()}


def encode(all_labelled: list[Labelled]) -> Iterator[Encoded]:
    recorder = Recorder()
    parser = Parser(encoder=Encoder(narrate=recorder))
    classifier = Classifier.load(None, parser)
    for labelled in all_labelled:
        for document, labels in documents_of(labelled):
            for version in _versions(document, labelled) if document.text.strip() else ():
                (classified,) = classifier.classify(parser.parse([version], vectors=True))
                yield Encoded(labelled.name, classified, labels, recorder.take())


def _versions(document: Document, labelled: Labelled) -> Iterator[Document]:
    """Some news comes again without its date, to teach that "Monday" is then of no known year."""
    yield replace(document, date=document.date or _made_up_date(labelled))
    if labelled.genre == "news" and random.Random(labelled.name).random() < UNDATED_NEWS:
        dateline, _, body = document.text.partition("\n")
        yield replace(document, text=f"{' ' * len(dateline)}\n{body}", date=None)


def _made_up_date(labelled: Labelled) -> datetime.date | None:
    """A later day of publication for half of the undated reports, since users' reports have one."""
    rng = random.Random(labelled.name)
    if labelled.genre not in ("clinical", "incident") or rng.random() < 0.5:
        return None
    periods = [label.period for label in labelled.labels]
    days = [p.first // 86_400 for p in periods if not p.is_relative and p.first > 0]
    last = max(days, default=datetime.date(rng.randrange(2008, 2024), 1, 1).toordinal())
    delay = rng.randrange(100, 900) if labelled.genre == "clinical" else rng.randrange(2, 40)
    return datetime.date.fromordinal(last + delay)
