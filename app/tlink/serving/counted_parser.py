"""The parser of a server or worker."""

from collections.abc import Sequence
from copy import copy

from prometheus_client import Counter, Gauge

from tlink.document import Document
from tlink.parser.loading import load_parser
from tlink.protocols.corrections import Corrections, Lesson
from tlink.protocols.parser import DocumentParser
from tlink.runtime.settings import Settings

WORDS = Counter("tlink_words_parsed", "Words and punctuation marks parsed.")
DOCUMENTS = Counter("tlink_documents_parsed", "Documents parsed.")
MODEL = Gauge(
    "tlink_parser_info", "The parser in use.", ["model", "engine"], multiprocess_mode="max"
)


class CountedParser:
    """The parser that the settings describe, with metrics of its work."""

    def __init__(self, settings: Settings) -> None:
        self._parser: DocumentParser = load_parser(settings.engine, settings.tagger)
        self.model = self._parser.model
        MODEL.labels(self.model, settings.engine).set(1)

    def adapted(self, corrections: Corrections, *, chances: bool = False) -> "CountedParser":
        counted = copy(self)
        counted._parser = self._parser.adapted(corrections, chances=chances)
        return counted

    def learn(self, documents: Sequence[Document], part: str) -> Lesson:
        return self._parser.learn(documents, part)

    def parse(
        self, documents: Sequence[Document], *, all_trees: bool = True, vectors: bool = False
    ) -> list[Document]:
        parsed = self._parser.parse(documents, all_trees=all_trees, vectors=vectors)
        DOCUMENTS.inc(len(parsed))
        WORDS.inc(sum(len(s.words) for document in parsed for s in document.sentences))
        return parsed
