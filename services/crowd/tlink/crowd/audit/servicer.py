"""CrowdService's methods for auditing and repairing a corpus."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

import grpc

from tlink.document import Document
from tlink.document.proto import from_proto
from tlink.protocols.audit import DEFAULT_THRESHOLD, CorpusAuditor, NamedCorpus, Problem
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.mirror import from_message, to_message
from tlink.protocols.tasks import ItemResult
from tlink.protocols.verdicts import Verdict, verdicts_of_results
from tlink.runtime.errors import LimitError
from tlink.runtime.parts import batched, opening
from tlink.v1 import audit_pb2 as pb

Context = grpc.ServicerContext
Request = TypeVar("Request", pb.AuditRequest, pb.ListCandidatesRequest, pb.RepairRequest)

# A corpus is held in memory, parsed, at about 100 bytes a character.
MAX_CORPUS_CHARACTERS = 10_000_000
MAX_CALL_BYTES = 128 << 20
MAX_CORPORA = 100


class AuditRpcs:
    """The part of `CrowdServicer` that audits and repairs."""

    auditor: Callable[[], CorpusAuditor]
    """Called for each request, so that a server which audits nothing never loads a parser."""

    def Audit(self, requests: Iterator[pb.AuditRequest], _: Context) -> Iterator[pb.AuditResponse]:
        corpora: dict[str, NamedCorpus] = {}
        for request in _bounded(requests):
            name = request.corpus or "corpus"
            corpus = corpora.setdefault(name, NamedCorpus(name, [], test=request.test))
            corpus.documents.extend(map(from_proto, request.documents))
            corpus.problems.extend(from_message(list[Problem], request, "problems"))
            if len(corpora) > MAX_CORPORA:
                raise LimitError(f"a call audits at most {MAX_CORPORA} corpora")
        audit = self.auditor().audit(list(corpora.values()))
        for summary in audit.summaries:
            yield to_message(pb.AuditResponse, summaries=[summary])
        for page in batched(audit.findings):
            yield to_message(pb.AuditResponse, findings=page)

    def ListCandidates(
        self, requests: Iterator[pb.ListCandidatesRequest], _: Context
    ) -> Iterator[pb.ListCandidatesResponse]:
        first, requests = opening(_bounded(requests))
        kind = from_message(Kind, first, "kind")
        documents: list[Document] = []
        systems: list[Document] = []
        for request in requests:
            documents += map(from_proto, request.documents)
            systems += map(from_proto, request.systems)
        for page in batched(self.auditor().candidates(documents, kind, systems)):
            yield to_message(pb.ListCandidatesResponse, items=page)

    def Repair(
        self, requests: Iterator[pb.RepairRequest], _: Context
    ) -> Iterator[pb.RepairResponse]:
        first, requests = opening(_bounded(requests))
        threshold = first.threshold if first.HasField("threshold") else DEFAULT_THRESHOLD
        documents: list[Document] = []
        results: list[ItemResult] = []
        verdicts: list[Verdict] = []
        sources: dict[str, bytes] = {}
        for request in requests:
            documents += map(from_proto, request.documents)
            results += (from_message(ItemResult, result) for result in request.results)
            verdicts += map(_verdict, request.verdicts)
            sources.update(request.sources)
        verdicts += verdicts_of_results(results, documents)[0]
        for repaired in self.auditor().repair(documents, verdicts, threshold, sources):
            yield to_message(pb.RepairResponse, repaired)


def _verdict(message: pb.Verdict) -> Verdict:
    scores = {ItemSpan.from_label(label): score for label, score in message.scores.items()}
    sentence = ItemSpan(message.sentence.start, message.sentence.end)
    return Verdict(message.document, from_message(Kind, message, "kind"), sentence, scores)


def _bounded(requests: Iterable[Request]) -> Iterator[Request]:
    size = characters = 0
    for request in requests:
        size += request.ByteSize()
        characters += sum(len(document.text) for document in request.documents)
        if size > MAX_CALL_BYTES or characters > MAX_CORPUS_CHARACTERS:
            raise LimitError(
                f"a call takes at most {MAX_CORPUS_CHARACTERS:,} characters of text and "
                f"{MAX_CALL_BYTES >> 20} MiB: send part of the corpus, or work without a server"
            )
        yield request
