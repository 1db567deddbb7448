"""The client of `CrowdService`'s scoring."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice

from tlink.client.connection import Connection
from tlink.protocols.score_messages import from_message, message_fields
from tlink.protocols.scores import Cost, CrowdInput, Prices, Sampling, Scores, Sweep, TeamCurve
from tlink.v1 import scores_pb2 as pb
from tlink.v1.crowd_pb2_grpc import CrowdServiceStub

_CHUNK_BYTES = 1 << 20
_CHUNK_JUDGMENTS = 2000


class ScoreClient:
    """A `CrowdScorer` on a server."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(CrowdServiceStub)

    def score(self, work: CrowdInput) -> Scores:
        requests = (pb.ScoreJudgmentsRequest(work=part) for part in _parts(work))
        pages = self._stub.ScoreJudgments(requests)
        scores, *rest = (from_message(Scores, page.scores) for page in pages)
        workers = [worker for page in rest for worker in page.workers]
        return replace(scores, workers=workers, units=[u for page in rest for u in page.units])

    def sweep(self, work: CrowdInput, *, write_ins: bool = False) -> Sweep:
        requests = (pb.SweepThresholdsRequest(work=p, write_ins=write_ins) for p in _parts(work))
        return from_message(Sweep, self._stub.SweepThresholds(requests))

    def team_curve(
        self, work: CrowdInput, sampling: Sampling, *, write_ins: bool = False
    ) -> TeamCurve:
        requests = (
            pb.CompareTeamSizesRequest(
                work=part, write_ins=write_ins, sampling=message_fields(sampling)
            )
            for part in _parts(work)
        )
        return from_message(TeamCurve, self._stub.CompareTeamSizes(requests))

    def cost(self, work: CrowdInput, prices: Prices) -> Cost:
        settings = message_fields(prices)
        requests = (pb.EstimateCostRequest(work=part, prices=settings) for part in _parts(work))
        return from_message(Cost, self._stub.EstimateCost(requests))


def _parts(work: CrowdInput) -> Iterator[pb.CrowdWork]:
    yield pb.CrowdWork(reading=message_fields(work.reading), options=message_fields(work.options))
    for role in ("exports", "gold", "experts"):
        for source in getattr(work, role):
            part = pb.CrowdWork()
            getattr(part, role).add(name=os.fsencode(source.name).decode(errors="replace"))
            yield part
            for content in iter(partial(source.file.read, _CHUNK_BYTES), b""):
                part = pb.CrowdWork()
                getattr(part, role).add(content=content)
                yield part
    messages = (
        pb.CrowdJudgment(
            unit=j.unit, worker=j.worker, labels=j.labels, submitted=j.submitted, gold=j.gold
        )
        for j in work.judgments
        if not j.left_out
    )
    while judgments := list(islice(messages, _CHUNK_JUDGMENTS)):
        yield pb.CrowdWork(judgments=judgments)
