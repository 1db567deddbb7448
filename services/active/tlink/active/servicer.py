"""`ActiveService` over gRPC."""

from dataclasses import asdict

import grpc
import orjson

from tlink.active.campaigns.service import Campaigns
from tlink.active.campaigns.servicer import CampaignRpcs
from tlink.active.selection import Pick
from tlink.active.tasks import KIND
from tlink.document.proto import read_or_fail
from tlink.jobs.documents import document_item
from tlink.jobs.proto import job_to_proto
from tlink.jobs.queue import Jobs
from tlink.runtime.errors import InputError
from tlink.v1 import active_pb2 as pb
from tlink.v1 import document_pb2
from tlink.v1.active_pb2_grpc import ActiveServiceServicer

_STRATEGIES = {
    pb.SELECTION_STRATEGY_UNSPECIFIED: "default",
    pb.SELECTION_STRATEGY_NO_LEVEL_0: "no-level-0",
    pb.SELECTION_STRATEGY_UNCERTAINTY: "uncertainty",
    pb.SELECTION_STRATEGY_RANDOM: "random",
}


class ActiveServicer(CampaignRpcs, ActiveServiceServicer):
    """Starts selection jobs, gives their results, and serves campaigns."""

    def __init__(self, jobs: Jobs, campaigns: Campaigns) -> None:
        self._jobs, self.campaigns = jobs, campaigns

    def StartSelection(
        self, request: pb.StartSelectionRequest, context: grpc.ServicerContext
    ) -> pb.StartSelectionResponse:
        if request.strategy not in _STRATEGIES:
            raise InputError(f"there is no strategy number {request.strategy}")
        if not request.documents:
            raise InputError("the pool has no documents")
        optional = {"price": request.price, "judgments": request.judgments, "model": request.model}
        optional["kind"] = request.kind
        arguments = {
            "budget": request.budget,
            "strategy": _STRATEGIES[request.strategy],
            "seed": request.seed,
            "exclude": list(request.exclude_keys),
            **{name: value for name, value in optional.items() if value},
        }
        items = (document_item(read_or_fail(message)) for message in request.documents)
        job = self._jobs.submit(KIND, arguments, items, request.request_key)
        return pb.StartSelectionResponse(job=job_to_proto(job))

    def GetSelection(
        self, request: pb.GetSelectionRequest, context: grpc.ServicerContext
    ) -> pb.GetSelectionResponse:
        job = self._jobs.get(request.job_id)
        if job.kind != KIND:
            raise InputError(f"job {job.id} is of kind {job.kind}, and not a selection")
        page = self._jobs.store.page(job.id, request.page_token)
        return pb.GetSelectionResponse(
            items=[_to_proto(Pick.from_json(orjson.loads(result))) for result in page.results],
            next_page_token=page.next_token,
            cost=job.summary["cost"],
            saved=job.summary["saved"],
            pool=pb.PoolCounts(**job.summary["pool"]),
            failures=[document_pb2.Failure(id=f.id, reason=f.reason) for f in page.failures],
        )


def _to_proto(pick: Pick) -> pb.SelectedPair:
    question = pick.question
    return pb.SelectedPair(
        document=question.document,
        event=document_pb2.Event(**asdict(question.event)),
        time=document_pb2.Time(**asdict(question.time)),
        level=question.level,
        score=pick.score,
        reason=pick.reason,
        key=question.key,
        sentence=question.sentence,
        sentence_start=question.offset,
    )
