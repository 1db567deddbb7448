"""The client of `ParserService`."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace

from tlink.batching.batches import batches
from tlink.client.connection import Connection
from tlink.client.documents import stream_documents
from tlink.document import Document, Failure
from tlink.document.codec import decode, encode
from tlink.document.failures import raising_failures
from tlink.document.proto import from_proto, to_proto
from tlink.protocols.corrections import Corrections, Lesson
from tlink.v1 import parser_pb2 as pb
from tlink.v1.parser_pb2_grpc import ParserServiceStub


class ParserClient:
    """A `DocumentParser` on a server."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(ParserServiceStub)
        self._corrections, self._chances = Corrections(), False

    def adapted(self, corrections: Corrections, *, chances: bool = False) -> "ParserClient":
        client = copy(self)
        client._corrections, client._chances = replace(corrections, dates=b""), chances
        return client

    def learn(self, documents: Sequence[Document], part: str) -> Lesson:
        requests = (
            pb.LearnRequest(part=part, documents=map(to_proto, batch))
            for batch in batches(documents)
        )
        return decode(self._stub.Learn(requests), Lesson)

    @property
    def model(self) -> str:
        return self._stub.GetParser(pb.GetParserRequest()).model

    def parse(
        self, documents: Sequence[Document], *, all_trees: bool = True, vectors: bool = False
    ) -> list[Document]:
        if len(documents) == 1:  # a plain call is quicker than a stream
            request = pb.ParseRequest(options=self._options(all_trees, vectors))
            to_proto(documents[0], request.document)
            return [from_proto(self._stub.Parse(request).document, trusted=True)]
        return list(
            raising_failures(self.parse_all(documents, all_trees=all_trees, vectors=vectors))
        )

    def parse_all(
        self,
        documents: Iterable[Document | Failure],
        *,
        all_trees: bool = True,
        vectors: bool = False,
    ) -> Iterator[Document | Failure]:
        """Streams any number of documents, in order. A bad one fails alone."""
        options = self._options(all_trees, vectors)
        return stream_documents(
            self._stub.ParseStream,
            lambda batch: pb.ParseStreamRequest(documents=batch, options=options),
            documents,
        )

    def _options(self, all_trees: bool, vectors: bool) -> pb.ParseOptions:
        return pb.ParseOptions(
            only_needed_trees=not all_trees,
            vectors=vectors,
            corrections=encode(self._corrections, pb.Corrections),
            chances=self._chances,
        )
