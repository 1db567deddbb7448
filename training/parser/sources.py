"""What the parser learns from. Each source's terms allow commercial use: see the model card."""

from collections.abc import Iterable
from functools import cached_property

from tlink.formats.corpora.timeml import read_timeml
from tlink.formats.corpus import read_corpus
from training.chronology.labels import GENRES, documents_of, read_labels
from training.corpora import DATA, development_timeml, is_development
from training.labels.graph import graph_labelled
from training.labels.open_text import TUNING_ROUND, open_labelled
from training.labels.texts import Text, open_texts
from training.parser import examples as data
from training.parser.examples import Example

LONGEST = 80
"""Longer sentences of the open texts are mostly tables and logs, and are left out."""


class Corpora:
    """The training and development examples, read when first used."""

    def __init__(self) -> None:
        self.sentences = data.treebank("train")
        self.labels = data.Labels.of(self.sentences)

    @cached_property
    def syntax(self) -> list[Example]:
        return list(data.syntax_examples(self.sentences, self.labels))

    @cached_property
    def tempeval2(self) -> list[Example]:
        """Events and times only: the classifier is scored on these documents' links."""
        documents = read_corpus([DATA / "tempeval2" / "train"]).documents
        return list(data.mention_examples(d for d in documents if not is_development(d.id)))

    def open_mentions(self) -> list[Example]:
        """The model-labelled events and times of every round."""
        documents = (d for d in open_labelled() if not is_development(d.id))
        return list(map(_under_own_head, data.mention_examples(documents)))

    def open_relations(self, *, development: bool = False) -> list[Example]:
        """The model-labelled events, times and relations of the tuning round."""
        documents = open_labelled([TUNING_ROUND])
        chosen = (d for d in documents if is_development(d.id) == development)
        return list(map(_under_own_head, data.mention_examples(chosen, links=True)))

    @cached_property
    def stories(self) -> list[Example]:
        """The sentences of the model-labelled chronologies."""
        return [
            example
            for genre in GENRES
            for labelled in read_labels(genre)
            if not is_development(labelled.name)
            for document, labels in documents_of(labelled)
            for example in data.story_examples(document, labels)
            if len(example.words) <= LONGEST
        ]

    def graph(self, *, development: bool = False) -> list[Example]:
        """The model-labelled date links, and event links within a sentence."""
        documents = (d for d in graph_labelled() if is_development(d.id) == development)
        return list(data.graph_examples(documents))

    def news(self) -> list[Example]:
        """Wikinews, without labels."""
        return _unlabelled(text for text in open_texts().values() if text.genre == "news")

    def other_texts(self) -> list[Example]:
        """The sentences of the other genres that no chronology covers."""
        covered = {tuple(example.words) for example in self.stories}
        examples = _unlabelled(text for text in open_texts().values() if text.genre != "news")
        return [example for example in examples if tuple(example.words) not in covered]

    def development(self) -> list[list[Example]]:
        """Only scored on. TimeBank and AQUAINT are for research, and teach nothing."""
        return [
            list(data.syntax_examples(data.treebank("dev", ["ud-ewt"]), self.labels)),
            list(data.mention_examples(map(read_timeml, development_timeml()))),
            [
                Example(e.words, {"relations": e.targets["relations"]}, e.pairs)
                for e in self.open_relations(development=True)
                if e.pairs
            ],
        ]


def _under_own_head(example: Example) -> Example:
    """The model marks more states and nouns than TimeML's experts do, so the two are kept apart."""
    example.targets["open_events"] = example.targets.pop("events")
    return example


def _unlabelled(texts: Iterable[Text]) -> list[Example]:
    examples = (example for text in texts for example in data.unlabelled_examples(text.readable))
    return [example for example in examples if len(example.words) <= LONGEST]
