"""Text for the benchmarks of the services."""

from itertools import cycle, islice

from tlink.document import Document
from tlink.formats.corpora.timeml import read_timeml
from tlink.parser.sentences import split_sentences
from training.corpora import DATA


def articles(count: int) -> list[Document]:
    """TempEval-3's silver news as raw text, over again if `count` is more than there is."""
    paths = sorted((DATA / "tempeval3" / "silver").glob("*.tml"))[:count]
    if not paths:
        raise SystemExit(f"there is no silver news in {DATA}: set TLINK_CORPORA")
    texts = list(map(read_timeml, paths))
    return [Document(str(n), d.text, d.date) for n, d in enumerate(islice(cycle(texts), count))]


def sentences(documents: list[Document]) -> list[Document]:
    """Each sentence as a document of its own."""
    return [
        Document(f"{document.id}.{number}", document.text[s.start : s.end], document.date)
        for document in documents
        for number, s in enumerate(split_sentences(document))
    ]


def count_words(documents: list[Document]) -> int:
    return sum(len(s.words) for document in documents for s in split_sentences(document))
