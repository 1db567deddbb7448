"""The client of `ChronologyService`."""

from collections.abc import Iterable, Iterator

from tlink.batching.batches import batches
from tlink.client.connection import Connection
from tlink.client.documents import message_or_failure
from tlink.document import Document, Failure
from tlink.document.codec import decode, encode
from tlink.protocols.chronology import Chronology, Entry, TimelineOptions
from tlink.v1 import chronology_pb2 as pb
from tlink.v1 import document_pb2
from tlink.v1.chronology_pb2_grpc import ChronologyServiceStub


class ChronologyClient:
    """Builds timelines on a server."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(ChronologyServiceStub)

    def build_timeline(
        self,
        documents: Iterable[Document],
        options: TimelineOptions | None = None,
        model: str | None = None,
    ) -> Chronology:
        """The timeline of documents, annotated or not. Bad ones are listed in its `failures`."""
        chronology = Chronology()

        def sendable(document: Document) -> document_pb2.Document:
            message = message_or_failure(document)
            if isinstance(message, Failure):
                chronology.failures.append(message)
                return document_pb2.Document()  # keeps its place, by which mentions count
            return message

        def requests() -> Iterator[pb.BuildTimelineRequest]:
            given = encode(options or TimelineOptions(), pb.TimelineOptions)
            yield pb.BuildTimelineRequest(options=given, model=model or "")
            for batch in batches(documents):
                yield pb.BuildTimelineRequest(documents=list(map(sendable, batch)))

        for page in self._stub.BuildTimeline(requests()):
            chronology.entries += (decode(entry, Entry) for entry in page.entries)
            chronology.failures += (decode(failure, Failure) for failure in page.failures)
            chronology.untimed_events += page.untimed_events
            chronology.unselected += page.unselected
            chronology.rejected += page.rejected
            chronology.warnings += page.warnings
        return chronology
