"""Labels whose terms allow research alone. They are scored on and compared with, never bundled."""

from tlink.classifier.evaluation.runs import without_values
from tlink.document import Document
from tlink.formats.corpora.dense import read_dense
from tlink.formats.corpora.merge import merge_documents
from training.classifier.data import corpus
from training.corpora import DATA, tempeval2_test_names


def research_corpus(*folders: str) -> list[Document]:
    """Without TempEval-2's test documents, which also sit inside other corpora."""
    return _untested([document for folder in folders for document in corpus(folder)])


def timebank_and_aquaint() -> list[Document]:
    return research_corpus("tempeval3/timebank", "tempeval3/aquaint")


def every_expert_label() -> list[Document]:
    """Of TempEval-2 and the four research corpora. Of two that label a pair, the earlier counts."""
    texts = sorted((DATA / "tempeval3" / "timebank").glob("*.tml"))
    dense = read_dense(DATA / "timebank-dense" / "TimebankDense.T3.txt", texts)
    return merge_documents(
        [
            corpus("tempeval2/train"),
            research_corpus("tempeval1/train"),
            _untested(list(map(without_values, dense))),
            timebank_and_aquaint(),
        ]
    )


def _untested(documents: list[Document]) -> list[Document]:
    test = tempeval2_test_names()
    return [document for document in documents if document.id not in test]
