"""`ChronologyService`: many documents to one timeline, over gRPC."""

from collections.abc import Callable, Iterator

import grpc

from tlink.batching.batcher import Batcher
from tlink.chronology.limits import build_within_limits
from tlink.chronology.metrics import count_timeline
from tlink.document import Document, Failure
from tlink.document.codec import decode, encode
from tlink.document.proto import read_or_fail
from tlink.pipeline import Pipeline
from tlink.protocols.chronology import TimelineOptions
from tlink.runtime.parts import PART_BYTES, batched, batched_by_size, opening
from tlink.v1 import chronology_pb2 as pb
from tlink.v1 import document_pb2
from tlink.v1.chronology_pb2_grpc import ChronologyServiceServicer


class ChronologyServicer(ChronologyServiceServicer):
    """`pipeline_for` gives the pipeline with the named classifier, or with the active one."""

    def __init__(self, pipeline_for: Callable[[str], Pipeline]) -> None:
        self._pipeline_for = pipeline_for
        self._batcher: Batcher[Pipeline] = Batcher(Pipeline.annotate_new)

    def BuildTimeline(
        self, request_iterator: Iterator[pb.BuildTimelineRequest], context: grpc.ServicerContext
    ) -> Iterator[pb.BuildTimelineResponse]:
        first, requests = opening(request_iterator)
        options, pipeline = decode(first.options, TimelineOptions), self._pipeline_for(first.model)
        failures: list[Failure] = []

        def documents() -> Iterator[Document]:
            batches = ((pipeline, list(map(read_or_fail, each.documents))) for each in requests)
            for results in self._batcher.stream(batches):
                for result in results:
                    if isinstance(result, Failure):
                        failures.append(result)
                    # An empty document keeps a failed one's place, by which mentions count.
                    yield result if isinstance(result, Document) else Document(result.id, "")

        entries, chronology = build_within_limits(documents(), options)
        count_timeline(entries)
        encoded = (encode(entry, pb.TimelineEntry) for entry in entries)
        for page in batched_by_size(encoded, pb.TimelineEntry.ByteSize, PART_BYTES):
            yield pb.BuildTimelineResponse(entries=page)
        for some in batched(failures):
            yield pb.BuildTimelineResponse(failures=[encode(f, document_pb2.Failure) for f in some])
        yield pb.BuildTimelineResponse(
            untimed_events=chronology.untimed_events,
            warnings=chronology.warnings,
            unselected=chronology.unselected,
            rejected=chronology.rejected,
        )
