"""The client of the crowd service's audit and repair."""

from collections.abc import Iterator, Mapping, Sequence

from tlink.client.connection import Connection
from tlink.document import Document
from tlink.document.proto import to_proto
from tlink.protocols.audit import Audit, CorpusSummary, Finding, NamedCorpus, Repaired
from tlink.protocols.items import Item, Kind
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.verdicts import Verdict
from tlink.runtime.parts import batched
from tlink.v1 import audit_pb2 as pb
from tlink.v1.crowd_pb2_grpc import CrowdServiceStub


class AuditClient:
    """A `CorpusAuditor` on a server."""

    def __init__(self, connection: Connection) -> None:
        self._stub = connection.stub(CrowdServiceStub)

    def audit(self, corpora: Sequence[NamedCorpus]) -> Audit:
        def requests() -> Iterator[pb.AuditRequest]:
            for corpus in corpora:
                yield pb.AuditRequest(corpus=corpus.name, test=corpus.test)
                for document in corpus.documents:
                    yield pb.AuditRequest(corpus=corpus.name, documents=[to_proto(document)])
                for page in batched(corpus.problems):
                    yield to_message(pb.AuditRequest, corpus=corpus.name, problems=page)

        audit = Audit([], [])
        for page in self._stub.Audit(requests()):
            audit.summaries.extend(from_message(CorpusSummary, each) for each in page.summaries)
            audit.findings.extend(from_message(Finding, each) for each in page.findings)
        return audit

    def candidates(
        self, documents: Sequence[Document], kind: Kind, systems: Sequence[Document] = ()
    ) -> list[Item]:
        def requests() -> Iterator[pb.ListCandidatesRequest]:
            yield to_message(pb.ListCandidatesRequest, {"kind": kind})
            yield from (pb.ListCandidatesRequest(documents=[to_proto(d)]) for d in documents)
            yield from (pb.ListCandidatesRequest(systems=[to_proto(d)]) for d in systems)

        answers = self._stub.ListCandidates(requests())
        return [from_message(Item, item) for page in answers for item in page.items]

    def repair(
        self,
        documents: Sequence[Document],
        verdicts: Sequence[Verdict],
        threshold: float,
        sources: Mapping[str, bytes],
    ) -> list[Repaired]:
        def requests() -> Iterator[pb.RepairRequest]:
            yield pb.RepairRequest(threshold=threshold)
            for document in documents:
                source = {document.id: sources[document.id]} if document.id in sources else {}
                yield pb.RepairRequest(documents=[to_proto(document)], sources=source)
            yield from (
                pb.RepairRequest(verdicts=map(_verdict, page)) for page in batched(verdicts)
            )

        return [from_message(Repaired, answer) for answer in self._stub.Repair(requests())]


def _verdict(verdict: Verdict) -> pb.Verdict:
    scores = {span.label: score for span, score in verdict.scores.items()}
    fields = {"document": verdict.document, "kind": verdict.kind, "sentence": verdict.sentence}
    return to_message(pb.Verdict, fields | {"scores": scores})
