"""Serves the parser."""

from collections.abc import Sequence

import grpc
from prometheus_client import Counter, Gauge

from tlink.client.parser import ParserClient
from tlink.document import Document
from tlink.parser.servicer import ParserServicer
from tlink.protocols.parser import DocumentParser
from tlink.serving.host import Host
from tlink.v1.parser_pb2_grpc import add_ParserServiceServicer_to_server

WORDS = Counter("tlink_words_parsed", "Words and punctuation marks parsed.")
DOCUMENTS = Counter("tlink_documents_parsed", "Documents parsed.")
MODEL = Gauge(
    "tlink_parser_info", "The parser in use.", ["model", "engine"], multiprocess_mode="max"
)


def register(server: grpc.Server, host: Host) -> None:
    add_ParserServiceServicer_to_server(ParserServicer(host.parser), server)


def open_parser(host: Host) -> DocumentParser:
    if connection := host.remote("parser"):
        return ParserClient(connection)
    from tlink import api

    parser = api.open_parser(host.settings.engine, tagger=host.settings.tagger)
    MODEL.labels(parser.model, host.settings.engine).set(1)
    return _Counted(parser)


class _Counted:
    def __init__(self, parser: DocumentParser) -> None:
        self._parser, self.model = parser, parser.model

    def parse(
        self, documents: Sequence[Document], *, all_trees: bool = True, vectors: bool = False
    ) -> list[Document]:
        parsed = self._parser.parse(documents, all_trees=all_trees, vectors=vectors)
        DOCUMENTS.inc(len(parsed))
        WORDS.inc(sum(len(s.words) for document in parsed for s in document.sentences))
        return parsed
