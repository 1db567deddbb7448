"""`ParserService`: the parser over gRPC."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import grpc

from tlink.batching.batcher import Batcher
from tlink.batching.batches import Batch
from tlink.document import Document, Failure
from tlink.document.codec import decode, encode
from tlink.document.pairs import pairs_of
from tlink.document.proto import from_proto, read_or_fail, result_to_proto, to_proto
from tlink.document.trees import path_tree, time_tree
from tlink.protocols.corrections import Corrections
from tlink.protocols.parser import DocumentParser
from tlink.runtime.parts import opening
from tlink.v1 import parser_pb2 as pb
from tlink.v1.parser_pb2_grpc import ParserServiceServicer


class _Options(NamedTuple):
    all_trees: bool
    vectors: bool
    corrections: Corrections
    chances: bool


class ParserServicer(ParserServiceServicer):
    """Parses documents in shared batches, and learns corrections."""

    def __init__(self, parser: DocumentParser) -> None:
        self._parser = parser
        self._batcher = Batcher(self._parse)

    def _parse(self, options: _Options, documents: list[Document]) -> list[Document]:
        parser = self._parser.adapted(options.corrections, chances=options.chances)
        return parser.parse(documents, all_trees=options.all_trees, vectors=options.vectors)

    def Parse(self, request: pb.ParseRequest, context: grpc.ServicerContext) -> pb.ParseResponse:
        document = self._batcher.run_one(_options(request.options), from_proto(request.document))
        response = pb.ParseResponse(pairs=_pairs(document) if request.options.pairs else ())
        to_proto(document, response.document)
        return response

    def ParseStream(
        self, request_iterator: Iterator[pb.ParseStreamRequest], context: grpc.ServicerContext
    ) -> Iterator[pb.ParseStreamResponse]:
        wants_pairs: deque[bool] = deque()

        def read(request: pb.ParseStreamRequest) -> tuple[_Options, Batch]:
            wants_pairs.append(request.options.pairs)
            return _options(request.options), list(map(read_or_fail, request.documents))

        for results in self._batcher.stream(map(read, request_iterator)):
            response = pb.ParseStreamResponse(results=map(result_to_proto, results))
            if wants_pairs.popleft():
                response.pairs.extend(pb.ParsedPairs(pairs=_pairs(result)) for result in results)
            yield response

    def Learn(
        self, request_iterator: Iterator[pb.LearnRequest], context: grpc.ServicerContext
    ) -> pb.LearnResponse:
        first, requests = opening(request_iterator)
        documents = [from_proto(each) for request in requests for each in request.documents]
        return encode(self._parser.learn(documents, first.part), pb.LearnResponse)

    def GetParser(
        self, request: pb.GetParserRequest, context: grpc.ServicerContext
    ) -> pb.GetParserResponse:
        return pb.GetParserResponse(model=self._parser.model)


def _options(options: pb.ParseOptions) -> _Options:
    corrections = decode(options.corrections, Corrections)
    return _Options(not options.only_needed_trees, options.vectors, corrections, options.chances)


def _pairs(result: Document | Failure) -> list[pb.ParsedPair]:
    return [
        pb.ParsedPair(
            event=pair.event.id,
            time=pair.time.id,
            level=pair.level,
            path_tree=str(path_tree(pair)),
            time_tree=str(time_tree(pair)),
        )
        for pair in (pairs_of(result) if isinstance(result, Document) else ())
    ]
