"""The labels that the bundled model learns from, and how much each source counts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from tlink.classifier.evaluation.runs import without_values
from tlink.document import Document
from tlink.formats.corpus import read_corpus
from tlink.formats.dense import read_dense
from tlink.formats.merge import merge_documents
from training.corpora import DATA, tempeval2_test_names
from training.labels.load import model_labelled


def corpus(folder: str) -> list[Document]:
    return read_corpus([DATA / folder]).documents


def dense() -> list[Document]:
    texts = sorted((DATA / "tempeval3" / "timebank").glob("*.tml"))
    return read_dense(DATA / "timebank-dense" / "TimebankDense.T3.txt", texts)


# Of two sources that label one pair, the earlier counts.
SOURCES: dict[str, Callable[[], list[Document]]] = {
    "TempEval-2": lambda: corpus("tempeval2/train"),
    "TempEval-2007": lambda: corpus("tempeval1/train"),
    "TimeBank-Dense": dense,
    "TimeBank": lambda: corpus("tempeval3/timebank"),
    "AQUAINT": lambda: corpus("tempeval3/aquaint"),
    "model-labelled": model_labelled,
}
WEIGHTS = dict.fromkeys(SOURCES, 1.0)


def source(name: str) -> list[Document]:
    """Without TempEval-2's test documents, and with its time values left to the parser."""
    return for_training(SOURCES[name]())


def for_training(documents: Iterable[Document]) -> list[Document]:
    test = tempeval2_test_names()
    return [without_values(document) for document in documents if document.id not in test]


def training_documents(weights: Mapping[str, float] = WEIGHTS) -> list[Document]:
    return merge_documents(
        [_weighted(document, weight) for document in source(name)]
        for name, weight in weights.items()
    )


def _weighted(document: Document, weight: float) -> Document:
    return replace(document, links=[replace(link, weight=weight) for link in document.links])
