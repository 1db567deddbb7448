"""Sentences from the treebanks and the labelled texts, with their targets, in batches."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import torch
from torch.nn import functional

from tlink.document import Document, Relation, Sentence
from tlink.document.model import Basis, Status
from tlink.document.spans import by_sentence, words_of
from tlink.formats.corpora.conllu import read_conllu
from tlink.parser.blocks import with_blocks
from tlink.parser.sentences import split_sentences
from training.chronology.labels import Label
from training.corpora import DATA

STORY_SIZES = {"happening": 2, "status": len(Status), "key": 2, "basis": len(Basis)}
"""Whether a word names something that a chronology would list, and if so what is said of it."""
DATE = -1
"""In a pair, the root's position stands for the document's date."""


@dataclass
class Labels:
    tags: list[str]
    deprels: list[str]
    events = "O I OCCURRENCE REPORTING STATE I_ACTION I_STATE ASPECTUAL PERCEPTION".split()
    relations = (Relation.BEFORE, Relation.OVERLAP, Relation.AFTER, Relation.NOT_RELATED)

    @classmethod
    def of(cls, sentences: list[Sentence]) -> "Labels":
        counts = Counter(tag for sentence in sentences for tag in _joint_tags(sentence))
        deprels = {deprel for sentence in sentences for deprel in sentence.deprels}
        return cls(sorted(tag for tag, count in counts.items() if count >= 5), sorted(deprels))

    @property
    def sizes(self) -> dict[str, int]:
        """How many labels each of the parser's heads for words chooses from."""
        return {"events": len(self.events), "times": 3, "tags": len(self.tags)}


@dataclass
class Example:
    """A sentence, with a row of probabilities for each word under each head that it teaches.

    "relations" has a row for each of `pairs`: the first word of an event, and that of a time or
    another event, or `DATE`.
    """

    words: list[str]
    targets: dict[str, torch.Tensor]
    pairs: list[tuple[int, int]] = field(default_factory=list)


@dataclass
class Batch:
    """Padded examples. `present` starts with the root's position, and targets do not."""

    words: list[list[str]]
    present: torch.Tensor
    targets: dict[str, torch.Tensor]
    pairs: torch.Tensor


def treebank(split: str, names: Sequence[str] = ("ud-ewt", "ud-gum")) -> list[Sentence]:
    return [
        sentence
        for name in names
        for document in read_conllu((DATA / name / f"{split}.conllu").read_text("utf-8"), name)
        for sentence in document.sentences
    ]


def _joint_tags(sentence: Sentence) -> list[str]:
    return [f"{upos} {xpos}" for upos, xpos in zip(sentence.upos, sentence.xpos, strict=True)]


def _certain(choices: list[int], size: int) -> torch.Tensor:
    """One-hot rows. A choice of -1 gives a row of zeros, which teaches nothing."""
    return functional.one_hot(torch.tensor(choices, dtype=torch.long) + 1, size + 1)[:, 1:].half()


def syntax_examples(sentences: Iterable[Sentence], labels: Labels) -> Iterator[Example]:
    tags, deprels = ({name: n for n, name in enumerate(x)} for x in (labels.tags, labels.deprels))
    for sentence in sentences:
        targets = {
            "tags": _certain([tags.get(tag, -1) for tag in _joint_tags(sentence)], len(tags)),
            "heads": _certain([head + 1 for head in sentence.heads], len(sentence.words) + 1),
            "deprels": _certain([deprels.get(name, -1) for name in sentence.deprels], len(deprels)),
        }
        yield Example(sentence.words, targets)


def mention_examples(documents: Iterable[Document], *, links: bool = False) -> Iterator[Example]:
    """Events as their class and then "I"; times as 1 (begins) and then 2 (inside).

    With `links`, the examples teach the documents' relations too.
    """
    for document in documents:
        sentences = split_sentences(document)
        events, times = (by_sentence(sentences, x) for x in (document.events, document.times))
        relations = {(link.event, link.time): link.relation.coarse for link in document.links}
        for index, sentence in enumerate(sentences):
            event_row, time_row = [0] * len(sentence.words), [0] * len(sentence.words)
            for event in events.get(index, []):
                kind = Labels.events.index(event.kind or "STATE")
                _mark(event_row, words_of(sentence, event), kind, 1)
            for time in times.get(index, []):
                _mark(time_row, words_of(sentence, time), 1, 2)
            targets = {
                "events": _certain(event_row, len(Labels.events)),
                "times": _certain(time_row, 3),
            }
            pairs = {
                (words_of(sentence, event).start, words_of(sentence, time).start): relation
                for event in events.get(index, [])
                for time in times.get(index, [])
                if links and (relation := relations.get((event.id, time.id)))
            }
            if pairs:
                targets["relations"] = _certain(list(map(_relation_number, pairs.values())), 4)
            yield Example(sentence.words, targets, list(pairs))


def _mark(row: list[int], words: range, first: int, inside: int) -> None:
    row[words.start : words.stop] = [first] + [inside] * (len(words) - 1)


def graph_examples(documents: Iterable[Document]) -> Iterator[Example]:
    """How each event relates to the document's date, and to other events of its sentence."""
    for document in documents:
        sentences = split_sentences(document)
        links = [(link.event, "", link.relation) for link in document.date_links]
        links += [(link.source, link.target, link.relation) for link in document.event_links]
        for index, events in by_sentence(sentences, document.events).items():
            places = {event.id: words_of(sentences[index], event).start for event in events}
            places[""] = DATE
            pairs = {
                (places[source], places[target]): _relation_number(relation.coarse)
                for source, target, relation in links
                if source in places and target in places
            }
            if pairs:
                targets = {"relations": _certain(list(pairs.values()), 4)}
                yield Example(sentences[index].words, targets, list(pairs))


def _relation_number(relation: Relation) -> int:
    known = relation in Labels.relations
    return Labels.relations.index(relation if known else Relation.NOT_RELATED)


def story_examples(document: Document, labels: Iterable[Label]) -> Iterator[Example]:
    """Which words name something that a chronology lists, with its status, key flag and basis."""
    sentences = split_sentences(with_blocks(document))
    happenings = by_sentence(sentences, [label for label in labels if not label.is_message])
    for index, sentence in enumerate(sentences):
        rows = {name: [-1] * len(sentence.words) for name in STORY_SIZES}
        rows["happening"] = [0] * len(sentence.words)
        for label in happenings.get(index, []):
            for word in words_of(sentence, label):
                rows["happening"][word], rows["key"][word] = 1, int(label.is_key)
                rows["status"][word] = list(Status).index(label.status)
                rows["basis"][word] = list(Basis).index(label.basis)
        targets = {name: _certain(rows[name], size) for name, size in STORY_SIZES.items()}
        yield Example(sentence.words, targets)


def unlabelled_examples(text: str) -> Iterator[Example]:
    for sentence in split_sentences(with_blocks(Document("", text))):
        yield Example(sentence.words, {})


def roughen(example: Example, rng: random.Random) -> Example:
    """Sometimes the sentence as people type it in a hurry: lower case, with no full stop."""
    if rng.random() > 0.06:
        return example
    words = [word.lower() for word in example.words]
    if len(words) < 2 or words[-1] != "." or example.pairs or rng.random() < 0.4:
        return replace(example, words=words)
    targets = {name: rows[:-1] for name, rows in example.targets.items()}
    if "heads" in targets:
        targets["heads"] = targets["heads"][:, :-1]
    return Example(words[:-1], targets)


def group(examples: Iterable[Example], positions: int, rng: random.Random) -> list[list[Example]]:
    """Groups of similar length that fill about `positions` places when padded."""
    groups: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda e: len(e.words) + 1.5 * rng.random()):
        if (len(groups[-1]) + 1) * (len(example.words) + 1) > positions:
            groups.append([])
        groups[-1].append(example)
    return [members for members in groups if members]


def pad(examples: list[Example]) -> Batch:
    lengths = torch.tensor([len(example.words) for example in examples])
    longest, targets = int(lengths.max()), {}
    for name in examples[0].targets.keys() - {"relations"}:
        width = longest + 1 if name == "heads" else examples[0].targets[name].shape[1]
        targets[name] = torch.zeros(len(examples), longest, width)
        for row, example in zip(targets[name], examples, strict=True):
            rows = example.targets[name]
            row[: rows.shape[0], : rows.shape[1]] = rows
    if relations := [e.targets["relations"] for e in examples if "relations" in e.targets]:
        targets["relations"] = torch.cat(relations).float()
    pairs = [(row, *pair) for row, example in enumerate(examples) for pair in example.pairs]
    present = torch.arange(longest + 1)[None, :] <= lengths[:, None]
    words = [example.words for example in examples]
    return Batch(words, present, targets, torch.tensor(pairs, dtype=torch.long).reshape(-1, 3))
