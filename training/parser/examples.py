"""Sentences from the treebanks and the TimeML corpora, as arrays in batches."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from tlink.document import Sentence
from tlink.document.spans import by_sentence, words_of
from tlink.formats.conllu import read_conllu
from tlink.formats.timeml import read_timeml
from tlink.parser.bundled.features import START, WIDTH, WordFeatures
from tlink.parser.sentences import split_sentences
from training.corpora import DATA

IGNORE = -100
EVENT_LABELS = [
    *("O", "I", "OCCURRENCE", "REPORTING", "STATE"),
    *("I_ACTION", "I_STATE", "ASPECTUAL", "PERCEPTION"),
]


@dataclass
class Example:
    """A sentence's words, and a target for each word under each head that it teaches."""

    words: list[str]
    targets: dict[str, list[int]]


@dataclass
class Batch:
    """Padded examples. `ids` and `present` start with the root's position, and targets do not."""

    ids: torch.Tensor
    present: torch.Tensor
    targets: dict[str, torch.Tensor]


def treebank(split: str, names: Sequence[str] = ("ud-ewt", "ud-gum")) -> list[Sentence]:
    return [
        sentence
        for name in names
        for document in read_conllu((DATA / name / f"{split}.conllu").read_text("utf-8"), name)
        for sentence in document.sentences
    ]


def joint_tags(sentence: Sentence) -> list[str]:
    return [f"{upos} {xpos}" for upos, xpos in zip(sentence.upos, sentence.xpos, strict=True)]


def syntax_examples(
    sentences: Iterable[Sentence], tags: list[str], deprels: list[str]
) -> list[Example]:
    tag_ids = {tag: index for index, tag in enumerate(tags)}
    deprel_ids = {deprel: index for index, deprel in enumerate(deprels)}
    return [
        Example(
            sentence.words,
            {
                "tags": [tag_ids.get(tag, IGNORE) for tag in joint_tags(sentence)],
                "heads": [head + 1 for head in sentence.heads],
                "deprels": [deprel_ids.get(deprel, IGNORE) for deprel in sentence.deprels],
            },
        )
        for sentence in sentences
    ]


def mention_examples(paths: Iterable[Path]) -> Iterator[Example]:
    """Events as their class and then "I"; times as 1 (begins) and then 2 (inside)."""
    for document in map(read_timeml, paths):
        sentences = split_sentences(document)
        events = by_sentence(sentences, document.events)
        times = by_sentence(sentences, document.times)
        for index, sentence in enumerate(sentences):
            targets = {head: [0] * len(sentence.words) for head in ("events", "times")}
            for event in events.get(index, []):
                first = EVENT_LABELS.index(event.kind or "OCCURRENCE")
                _mark(targets["events"], words_of(sentence, event), first, 1)
            for time in times.get(index, []):
                _mark(targets["times"], words_of(sentence, time), 1, 2)
            yield Example(sentence.words, targets)


def _mark(labels: list[int], words: range, first: int, inside: int) -> None:
    labels[words.start : words.stop] = [first] + [inside] * (len(words) - 1)


def roughen(example: Example, rng: random.Random) -> Example:
    """Sometimes the sentence as people type it in a hurry: lower case, with no full stop."""
    if rng.random() > 0.06:
        return example
    length = len(example.words)
    leaf = length not in example.targets.get("heads", [])
    if length > 1 and example.words[-1] == "." and leaf and rng.random() < 0.6:
        length -= 1
    return Example(
        [word.lower() for word in example.words[:length]],
        {head: targets[:length] for head, targets in example.targets.items()},
    )


def group(examples: Iterable[Example], positions: int, rng: random.Random) -> list[list[Example]]:
    """Groups of similar length that fill about `positions` places when padded."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.words) + 2 * rng.random()):
        if (len(groups[-1]) + 1) * (len(example.words) + 1) > positions:
            groups.append([])
        groups[-1].append(example)
    return [members for members in groups if members]


def pad(examples: list[Example], features: WordFeatures) -> Batch:
    longest = max(len(example.words) for example in examples)
    gaps = [longest - len(example.words) for example in examples]
    padded = list(zip(examples, gaps, strict=True))
    ids = torch.tensor(
        [[START, *map(features.ids, e.words), *[(0,) * WIDTH] * gap] for e, gap in padded]
    )
    targets = {
        head: torch.tensor([e.targets[head] + [IGNORE] * gap for e, gap in padded])
        for head in examples[0].targets
    }
    return Batch(ids, ids[..., 0] != 0, targets)
