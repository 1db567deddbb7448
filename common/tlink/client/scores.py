"""The client of `CrowdService`'s scoring."""

import os
from collections.abc import Iterator
from functools import partial

from tlink.client.connection import Connection
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.scores import Cost, CrowdInput, Prices, Sampling, Scores, Sweep, TeamCurve
from tlink.runtime.parts import PART_BYTES, batched
from tlink.v1 import scores_pb2 as pb
from tlink.v1.crowd_pb2_grpc import CrowdServiceStub

_PAGE_JUDGMENTS = 2000


class ScoreClient:
    """A `CrowdScorer` on a server."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(CrowdServiceStub)

    def score(self, work: CrowdInput) -> Scores:
        requests = (pb.ScoreJudgmentsRequest(work=part) for part in _parts(work))
        whole = pb.ScoreJudgmentsResponse()
        for answer in self._stub.ScoreJudgments(requests):
            whole.MergeFrom(answer)
        return from_message(Scores, whole.scores)

    def sweep(self, work: CrowdInput, *, write_ins: bool = False) -> Sweep:
        requests = (pb.SweepThresholdsRequest(work=p, write_ins=write_ins) for p in _parts(work))
        return from_message(Sweep, self._stub.SweepThresholds(requests))

    def team_curve(
        self, work: CrowdInput, sampling: Sampling, *, write_ins: bool = False
    ) -> TeamCurve:
        settings = to_message(pb.TeamSampling, sampling)
        requests = (
            pb.CompareTeamSizesRequest(work=part, write_ins=write_ins, sampling=settings)
            for part in _parts(work)
        )
        return from_message(TeamCurve, self._stub.CompareTeamSizes(requests))

    def cost(self, work: CrowdInput, prices: Prices) -> Cost:
        settings = to_message(pb.CrowdPrices, prices)
        requests = (pb.EstimateCostRequest(work=part, prices=settings) for part in _parts(work))
        return from_message(Cost, self._stub.EstimateCost(requests))


def _parts(work: CrowdInput) -> Iterator[pb.CrowdWork]:
    yield to_message(pb.CrowdWork, reading=work.reading, options=work.options)
    for role in ("exports", "gold", "experts"):
        for source in getattr(work, role):
            name = os.fsencode(source.name).decode(errors="replace")
            yield to_message(pb.CrowdWork, {role: [{"name": name}]})
            for content in iter(partial(source.file.read, PART_BYTES), b""):
                yield to_message(pb.CrowdWork, {role: [{"content": content}]})
    for page in batched(work.judgments, _PAGE_JUDGMENTS):
        yield pb.CrowdWork(judgments=[to_message(pb.CrowdJudgment, each) for each in page])
