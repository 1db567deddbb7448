"""The labels that the bundled model learns from, and how much each source counts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from zlib import crc32

from tlink.classifier.evaluation.runs import without_values
from tlink.classifier.examples import Example
from tlink.classifier.gathering import gather
from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.formats.corpora.dense import read_dense
from tlink.formats.corpora.merge import merge_documents
from tlink.formats.corpus import read_corpus
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.parser import DocumentParser
from training.corpora import DATA, is_development, tempeval2_test_names
from training.labels.graph import graph_labelled
from training.labels.load import model_labelled


def corpus(folder: str) -> list[Document]:
    return read_corpus([DATA / folder]).documents


def dense() -> list[Document]:
    texts = sorted((DATA / "tempeval3" / "timebank").glob("*.tml"))
    return read_dense(DATA / "timebank-dense" / "TimebankDense.T3.txt", texts)


# Of two corpora that label one pair, the earlier counts.
CORPORA: dict[str, Callable[[], list[Document]]] = {
    "TempEval-2": lambda: corpus("tempeval2/train"),
    "TempEval-2007": lambda: corpus("tempeval1/train"),
    "TimeBank-Dense": dense,
    "TimeBank": lambda: corpus("tempeval3/timebank"),
    "AQUAINT": lambda: corpus("tempeval3/aquaint"),
}
SEEN_WEIGHT = 0.1
"""For labels that the parser's encoder was tuned on, whose vectors tell more than a new pair's."""
UNDATED_SHARE = 0.2
MODEL_DATE_WEIGHT = 0.25


def source(name: str) -> list[Document]:
    """Without TempEval-2's test documents, and with its time values left to the parser."""
    test = tempeval2_test_names()
    return [without_values(document) for document in CORPORA[name]() if document.id not in test]


def of_times(documents: Iterable[Document]) -> list[Document]:
    """With their event-time links alone."""
    return [replace(document, date_links=[], event_links=[]) for document in documents]


def undated(documents: Iterable[Document]) -> list[Document]:
    return [replace(document, date=None) for document in documents]


def bundled_examples(
    parser: DocumentParser,
    options: TrainingOptions = TrainingOptions(),  # noqa: B008
    undated_share: float = UNDATED_SHARE,
) -> dict[str, list[Example]]:
    """The expert and the model-labelled examples, with coarse labels.

    A share of the documents is there a second time without its date.
    """

    def examples(documents: list[Document], weight: Callable[[str], float]) -> list[Example]:
        again = undated(d for d in documents if crc32(d.id.encode()) < undated_share * 2**32)
        return [
            example._replace(relation=example.relation.coarse, weight=weight(example.document))
            for example in gather(of_times(documents + again), parser, options).own
        ]

    return {
        "expert": examples(merge_documents(map(source, CORPORA)), lambda name: 1.0),
        "model": examples(
            model_labelled(), lambda name: 1.0 if is_development(name) else SEEN_WEIGHT
        ),
    }


def graph_examples(parser: DocumentParser) -> list[Example]:
    """The date links and event links, with coarse labels, all on terms that allow commercial use.

    Model-labelled date links count less, so that TempEval-2's conventions prevail in news.
    """

    def examples(documents: list[Document], weights: dict[LinkKind, float]) -> list[Example]:
        unlinked = [replace(document, links=[]) for document in documents]
        return [
            example._replace(relation=example.relation.coarse, weight=weights.get(example.kind, 1))
            for example in gather(unlinked, parser, TrainingOptions()).own
        ]

    expert = examples(source("TempEval-2"), {})
    return expert + examples(graph_labelled(), {LinkKind.DATE: MODEL_DATE_WEIGHT})
