"""`JobService`: jobs over gRPC."""

import json
import time
from collections.abc import Iterator
from itertools import chain, count

import grpc
import msgspec

from tlink.jobs.model import Json
from tlink.jobs.proto import job_to_proto
from tlink.jobs.queue import Jobs
from tlink.runtime.errors import InputError
from tlink.runtime.load import waiting
from tlink.runtime.stopping import checkpoint
from tlink.v1 import document_pb2
from tlink.v1 import jobs_pb2 as pb
from tlink.v1.jobs_pb2_grpc import JobServiceServicer

_POLL_SECONDS = 0.002, 0.25  # a small job is soon over, so a watch looks often at first


class JobServicer(JobServiceServicer):
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs

    def SubmitJob(
        self, request_iterator: Iterator[pb.SubmitJobRequest], context: grpc.ServicerContext
    ) -> pb.SubmitJobResponse:
        first = next(request_iterator, pb.SubmitJobRequest())
        texts = (
            text for request in chain([first], request_iterator) for text in request.items_json
        )
        job = self._jobs.submit(
            first.kind,
            _load(first.arguments_json or "{}"),
            map(_load, texts, count(1)),
            first.request_key,
        )
        return pb.SubmitJobResponse(job=job_to_proto(job))

    def GetJob(self, request: pb.GetJobRequest, context: grpc.ServicerContext) -> pb.GetJobResponse:
        return pb.GetJobResponse(job=job_to_proto(self._jobs.get(request.id)))

    def ListJobs(
        self, request: pb.ListJobsRequest, context: grpc.ServicerContext
    ) -> pb.ListJobsResponse:
        if request.page_size < 0:
            raise InputError("page_size cannot be negative")
        size = min(request.page_size or 100, 1_000)
        jobs, token = self._jobs.store.newest(size, request.page_token)
        return pb.ListJobsResponse(jobs=map(job_to_proto, jobs), next_page_token=token)

    def WatchJob(
        self, request: pb.WatchJobRequest, context: grpc.ServicerContext
    ) -> Iterator[pb.WatchJobResponse]:
        last, (pause, longest) = None, _POLL_SECONDS
        with waiting.get()():
            while True:
                if (job := self._jobs.get(request.id)) != last:
                    yield pb.WatchJobResponse(job=job_to_proto(last := job))
                if job.has_ended:
                    return
                time.sleep(pause)
                pause = min(1.05 * pause, longest)
                checkpoint()

    def CancelJob(
        self, request: pb.CancelJobRequest, context: grpc.ServicerContext
    ) -> pb.CancelJobResponse:
        return pb.CancelJobResponse(job=job_to_proto(self._jobs.cancel(request.id)))

    def ListJobResults(
        self, request: pb.ListJobResultsRequest, context: grpc.ServicerContext
    ) -> pb.ListJobResultsResponse:
        page = self._jobs.store.page(
            request.id, request.page_token, failures_only=request.failures_only
        )
        return pb.ListJobResultsResponse(
            results_json=[result.decode() for result in page.results],
            failures=[document_pb2.Failure(id=f.id, reason=f.reason) for f in page.failures],
            next_page_token=page.next_token,
        )

    def DeleteJob(
        self, request: pb.DeleteJobRequest, context: grpc.ServicerContext
    ) -> pb.DeleteJobResponse:
        self._jobs.delete(request.id, results_only=request.results_only)
        return pb.DeleteJobResponse()


def _load(text: str, item: int | None = None) -> Json:
    try:
        return msgspec.json.decode(text)
    except (ValueError, RecursionError, msgspec.DecodeError):
        name = f"item {item}" if item else "arguments_json"
    try:
        # This is slower, but reads half a surrogate pair, so that only its own document fails.
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not JSON: {error}") from None
