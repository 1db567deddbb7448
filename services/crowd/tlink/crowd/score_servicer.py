"""The scoring methods of `CrowdService`."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import Any, BinaryIO, TypeVar, cast

import grpc
from google.protobuf.message import Message

from tlink.crowd.labels import relation_corpus
from tlink.crowd.metrics import MeasuredScorer
from tlink.document.proto import to_proto
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.scores import CrowdInput, Judgment, Options, Prices, Reading, Sampling, Source
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.parts import batched_by_size, opening
from tlink.v1 import scores_pb2 as pb

Item = TypeVar("Item", bound=Message)
Context = grpc.ServicerContext

MAX_UPLOAD_BYTES = 512 << 20
MAX_FILES = 500
_MEMORY_BYTES = 1 << 20
_PAGE_BYTES = 1 << 20


class ScoreRpcs:
    """The part of `CrowdServicer` that scores judgments."""

    _scorer = MeasuredScorer()

    def ScoreJudgments(
        self, requests: Iterator[pb.ScoreJudgmentsRequest], context: Context
    ) -> Iterator[pb.ScoreJudgmentsResponse]:
        with _received(requests) as (work, _):
            scores = self._scorer.score(work)
        yield to_message(pb.ScoreJudgmentsResponse, scores=replace(scores, workers=[], units=[]))
        for workers in _pages(to_message(pb.WorkerScore, each) for each in scores.workers):
            yield pb.ScoreJudgmentsResponse(scores=pb.CrowdScores(workers=workers))
        for units in _pages(to_message(pb.UnitScore, each) for each in scores.units):
            yield pb.ScoreJudgmentsResponse(scores=pb.CrowdScores(units=units))

    def SweepThresholds(
        self, requests: Iterator[pb.SweepThresholdsRequest], context: Context
    ) -> pb.SweepThresholdsResponse:
        with _received(requests) as (work, first):
            sweep = self._scorer.sweep(work, write_ins=first.write_ins)
        return to_message(pb.SweepThresholdsResponse, sweep)

    def CompareTeamSizes(
        self, requests: Iterator[pb.CompareTeamSizesRequest], context: Context
    ) -> pb.CompareTeamSizesResponse:
        with _received(requests) as (work, first):
            sampling = from_message(Sampling, first.sampling)
            curve = self._scorer.team_curve(work, sampling, write_ins=first.write_ins)
        return to_message(pb.CompareTeamSizesResponse, curve)

    def EstimateCost(
        self, requests: Iterator[pb.EstimateCostRequest], context: Context
    ) -> pb.EstimateCostResponse:
        with _received(requests) as (work, first):
            cost = self._scorer.cost(work, from_message(Prices, first.prices))
        return to_message(pb.EstimateCostResponse, cost)

    def ExportRelations(
        self, requests: Iterator[pb.ExportRelationsRequest], context: Context
    ) -> Iterator[pb.ExportRelationsResponse]:
        with _received(requests) as (work, first):
            documents, skipped = relation_corpus(self._scorer.score(work), first.threshold)
        for number, page in enumerate(_pages(map(to_proto, documents))):
            yield pb.ExportRelationsResponse(documents=page, skipped=None if number else skipped)


@contextmanager
def _received(requests: Iterator[Any]) -> Iterator[tuple[CrowdInput, Any]]:
    """The whole upload, with large files on disk, and the first request."""
    first, requests = opening(requests)
    files: dict[str, list[Source]] = {"exports": [], "gold": [], "experts": []}
    judgments, size = [], 0
    with ExitStack() as stack:
        for request in requests:
            if (size := size + request.ByteSize()) > MAX_UPLOAD_BYTES:
                raise LimitError(f"a call may send at most {MAX_UPLOAD_BYTES >> 20} MiB")
            judgments += [request.work.judgments] if request.work.judgments else []
            for role, sources in files.items():
                for chunk in getattr(request.work, role):
                    if chunk.name or not sources:
                        if sum(map(len, files.values())) == MAX_FILES:
                            raise LimitError(f"a call may send at most {MAX_FILES} files")
                        file = stack.enter_context(SpooledTemporaryFile(_MEMORY_BYTES))
                        sources.append(Source(chunk.name[:300] or role, cast(BinaryIO, file)))
                    sources[-1].file.write(chunk.content)
        for source in chain(*files.values()):
            source.file.seek(0)
        work = CrowdInput(
            judgments=_judgments(chain(*judgments)) if judgments else (),
            reading=from_message(Reading, first.work.reading),
            options=from_message(Options, first.work.options),
            **files,
        )
        yield work, first


def _judgments(messages: Iterable[pb.CrowdJudgment]) -> Iterator[Judgment]:
    for row, each in enumerate(messages, 1):
        if not ((each.unit and each.worker) or each.left_out):
            raise InputError(f"judgment {row} needs a unit and a worker")
        labels = tuple(filter(None, map(str.strip, each.labels)))
        yield Judgment(
            each.unit,
            each.worker,
            labels,
            each.row or row,
            each.submitted,
            each.left_out,
            tuple(each.gold),
            each.started,
            each.reward,
        )


def _pages(messages: Iterable[Item]) -> Iterator[list[Item]]:
    return batched_by_size(messages, lambda message: message.ByteSize(), _PAGE_BYTES)
