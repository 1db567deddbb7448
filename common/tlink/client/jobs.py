"""The client of `JobService`."""

import time
from collections.abc import Iterable, Iterator, Mapping

import orjson

from tlink.client.connection import Connection
from tlink.document import Failure
from tlink.jobs.chunks import dump, dump_item
from tlink.jobs.model import Job, Json, Page
from tlink.jobs.proto import job_from_proto
from tlink.runtime.errors import UnavailableError
from tlink.runtime.parts import batched_by_size
from tlink.runtime.stopping import StoppedError, checkpoint
from tlink.v1 import jobs_pb2 as pb
from tlink.v1.jobs_pb2_grpc import JobServiceStub

_REQUEST_BYTES = 2**19
_OUTAGE_SECONDS = 60


class JobClient:
    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(JobServiceStub)

    def submit(
        self,
        kind: str,
        arguments: Mapping[str, Json],
        items: Iterable[Json] = (),
        request_key: str = "",
    ) -> Job:
        """Streams the items. If reading them raises, no job is made."""

        def requests() -> Iterator[pb.SubmitJobRequest]:
            given = dump(dict(arguments)).decode()
            yield pb.SubmitJobRequest(kind=kind, arguments_json=given, request_key=request_key)
            for chunk in batched_by_size(map(dump_item, items), len, _REQUEST_BYTES):
                yield pb.SubmitJobRequest(items_json=map(bytes.decode, chunk))

        return job_from_proto(self._stub.SubmitJob(requests()).job)

    def get(self, job_id: str) -> Job:
        return job_from_proto(self._stub.GetJob(pb.GetJobRequest(id=job_id)).job)

    def list(self) -> Iterator[Job]:
        """Newest first."""
        request = pb.ListJobsRequest()
        while True:
            response = self._stub.ListJobs(request)
            yield from map(job_from_proto, response.jobs)
            if not response.next_page_token:
                return
            request.page_token = response.next_page_token

    def watch(self, job_id: str) -> Iterator[Job]:
        """The job now and at each change until it ends, riding out a restart of the server."""
        job = self.get(job_id)
        yield job
        give_up = time.monotonic() + _OUTAGE_SECONDS
        while not job.has_ended:
            was_answered = False
            try:
                for response in self._stub.WatchJob(pb.WatchJobRequest(id=job_id)):
                    was_answered = True
                    yield (job := job_from_proto(response.job))
            except (UnavailableError, StoppedError):  # a crowded server ends its oldest watch
                checkpoint()
                if was_answered:
                    give_up = time.monotonic() + _OUTAGE_SECONDS
                elif time.monotonic() > give_up:
                    raise
                time.sleep(0.5)

    def wait(self, job_id: str) -> Job:
        """The job once it has ended, in whatever state."""
        for job in self.watch(job_id):
            last = job
        return last

    def cancel(self, job_id: str) -> Job:
        return job_from_proto(self._stub.CancelJob(pb.CancelJobRequest(id=job_id)).job)

    def delete(self, job_id: str, *, results_only: bool = False) -> None:
        self._stub.DeleteJob(pb.DeleteJobRequest(id=job_id, results_only=results_only))

    def pages(self, job_id: str, *, failures_only: bool = False) -> Iterator[Page]:
        request = pb.ListJobResultsRequest(id=job_id, failures_only=failures_only)
        while True:
            response = self._stub.ListJobResults(request)
            yield Page(
                [result.encode() for result in response.results_json],
                [Failure(failure.id, failure.reason) for failure in response.failures],
                response.next_page_token,
            )
            if not response.next_page_token:
                return
            request.page_token = response.next_page_token

    def results(self, job_id: str) -> Iterator[Json]:
        for page in self.pages(job_id):
            yield from map(orjson.loads, page.results)

    def failures(self, job_id: str) -> Iterator[Failure]:
        for page in self.pages(job_id, failures_only=True):
            yield from page.failures
