"""The labels that the bundled model learns from, and how much each source counts.

The terms of them all allow commercial use.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from zlib import crc32

from tlink.classifier.evaluation.runs import without_values
from tlink.classifier.examples import Example
from tlink.classifier.gathering import gather
from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.formats.corpus import read_corpus
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.parser import DocumentParser
from training.corpora import DATA, is_development
from training.labels.graph import graph_labelled
from training.labels.open_text import LATER_ROUND, TUNING_ROUND, open_labelled

Weights = Mapping[str, float]
"""How much a label counts, by the name of its source."""

WEIGHTS: Mapping[LinkKind, Weights] = {
    LinkKind.TIME: {"TempEval-2": 1, "unseen": 0.5, "seen": 0.1},
    LinkKind.DATE: {"TempEval-2": 1, "unseen": 0.5, "seen": 0.25},
    LinkKind.EVENT: {"TempEval-2": 1, "unseen": 1, "seen": 0.5},
}
"""The parser's encoder was tuned on the seen model labels, so their vectors tell more than a new
pair's. The unseen count less where that lets TempEval-2's conventions prevail in news."""
_UNDATED_SHARE = 0.2


def corpus(folder: str) -> list[Document]:
    """With its time values left to the parser."""
    return list(map(without_values, read_corpus([DATA / folder]).documents))


def undated(documents: Iterable[Document]) -> list[Document]:
    """Without their dates, and with their event-time links alone."""
    return [replace(each, date=None, date_links=[], event_links=[]) for each in documents]


def with_undated_copies(documents: list[Document]) -> list[Document]:
    """A share of them is there a second time, so that the model learns to do without a date."""
    dated = (document for document in documents if document.date)
    return documents + undated(d for d in dated if crc32(d.id.encode()) < _UNDATED_SHARE * 2**32)


def open_sources() -> dict[str, list[Document]]:
    """The labelled documents, by the names in `WEIGHTS`."""
    tuning, later = (
        open_labelled([each]) + graph_labelled([each]) for each in (TUNING_ROUND, LATER_ROUND)
    )
    return {
        "TempEval-2": corpus("tempeval2/train"),
        "unseen": later + [document for document in tuning if is_development(document.id)],
        "seen": [document for document in tuning if not is_development(document.id)],
    }


def examples_by_source(
    sources: Mapping[str, list[Document]], parser: DocumentParser, options: TrainingOptions
) -> dict[str, list[Example]]:
    """Each source's labelled pairs, of every kind."""
    return {name: gather(documents, parser, options).own for name, documents in sources.items()}


def weighted(
    sources: Mapping[str, list[Example]], kind: LinkKind, weights: Weights
) -> list[Example]:
    """What is learnt of one kind from the sources that have a weight. The labels are coarse."""
    return [
        example._replace(relation=example.relation.coarse, weight=weight)
        for name, weight in weights.items()
        for example in sources[name]
        if example.kind is kind
    ]


def bundled_examples(parser: DocumentParser) -> list[Example]:
    """All that the bundled model learns from."""
    documents = {name: with_undated_copies(own) for name, own in open_sources().items()}
    sources = examples_by_source(documents, parser, TrainingOptions())
    return [each for kind, weights in WEIGHTS.items() for each in weighted(sources, kind, weights)]
