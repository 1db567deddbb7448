"""The in-process `CorpusAuditor`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain

from tlink.batching.parsing import Progress, no_progress
from tlink.crowd.audit import consistency
from tlink.crowd.audit.candidates import candidate_items
from tlink.crowd.audit.completeness import Census
from tlink.crowd.audit.marked import mark_up
from tlink.crowd.audit.omissions import omission_findings
from tlink.crowd.audit.repair import repair_documents
from tlink.crowd.audit.sharing import shared_documents
from tlink.document import Document
from tlink.protocols.audit import FINDING_KINDS, Audit, NamedCorpus, Repaired
from tlink.protocols.corrections import Corrections
from tlink.protocols.items import MAX_ITEM_CHARACTERS, Item, Kind
from tlink.protocols.parser import DocumentParser
from tlink.protocols.verdicts import Verdict
from tlink.runtime.errors import InputError


class Auditor:
    """Audits a corpus, lists its candidates for a crowd, and repairs it."""

    def __init__(self, parser: DocumentParser, progress: Progress = no_progress) -> None:
        self._parser, self._progress = parser, progress

    def audit(self, corpora: Sequence[NamedCorpus]) -> Audit:
        if not any(d.events or d.times for corpus in corpora for d in corpus.documents):
            raise InputError("the corpus marks no events or times, so there is nothing to audit")
        for corpus in corpora:
            _check_ids(corpus.documents)
            if odd := {problem.kind for problem in corpus.problems} - FINDING_KINDS.keys():
                raise InputError(f"{min(odd)[:40]!r} is not a kind of problem")
        marked = {
            c.name: mark_up(c.name, c.documents, self._parser, self._progress) for c in corpora
        }
        sentences = list(chain.from_iterable(marked.values()))
        census = Census(sentences)
        summaries = [census.summary(name, members) for name, members in _groups(corpora)]
        findings = chain(
            shared_documents(sentences, {c.name for c in corpora if c.test}) if corpora[1:] else (),
            *(consistency.reading_faults(c.problems, marked[c.name]) for c in corpora),
            *map(consistency.invalid_values, marked.values()),
            consistency.type_conflicts(sentences),
            chain.from_iterable(map(consistency.guideline_faults, sentences)),
            omission_findings(sentences),
            census.findings(),
        )
        order = list(FINDING_KINDS)
        return Audit(summaries, sorted(findings, key=lambda finding: order.index(finding.kind)))

    def candidates(
        self, documents: Sequence[Document], kind: Kind, systems: Sequence[Document] = ()
    ) -> list[Item]:
        if not kind.is_ticked:
            raise InputError("candidates are events or times")
        _check_ids(documents)
        parser = self._parser.adapted(Corrections(), chances=True)
        return candidate_items(mark_up("", documents, parser, self._progress), kind, systems)

    def repair(
        self,
        documents: Sequence[Document],
        verdicts: Sequence[Verdict],
        threshold: float,
        sources: Mapping[str, bytes],
    ) -> list[Repaired]:
        if not 0 < threshold <= 1:
            raise InputError("the threshold must be above 0 and at most 1")
        _check_ids(documents)
        lengths = {document.id: len(document.text) for document in documents}
        judged = defaultdict(list)
        for verdict in verdicts:
            _check_verdict(verdict, lengths.get(verdict.document, 0))
            judged[verdict.document].append(verdict)
        if not any(verdict.scores for verdict in verdicts):
            raise InputError("the crowd has judged no sentence of this corpus, or no span in one")
        return repair_documents(documents, judged, threshold, sources, self._parser, self._progress)


def _check_ids(documents: Sequence[Document]) -> None:
    for identifier, uses in Counter(document.id for document in documents).most_common(1):
        if uses > 1:
            raise InputError(f"{uses} documents have the id {identifier!r}")


def _check_verdict(verdict: Verdict, length: int) -> None:
    place = f"the scores for document {verdict.document!r}"
    if not verdict.kind.is_ticked:
        raise InputError(f"{place} must be of events or of times")
    for span, score in verdict.scores.items():
        if not 0 <= span.start < span.end <= min(length, span.start + MAX_ITEM_CHARACTERS):
            raise InputError(f"{place}: {span.label} is not a span of its text")
        if not 0 <= score <= 1:
            raise InputError(f"{place}: the score of {span.label} is not from 0 to 1")


def _groups(corpora: Sequence[NamedCorpus]) -> list[tuple[str, Sequence[NamedCorpus]]]:
    """Each corpus; the training and the test corpora, where they are several; and all."""
    groups: list[tuple[str, Sequence[NamedCorpus]]] = [(c.name, [c]) for c in corpora]
    for name, test in (("training", False), ("test", True)):
        if 1 < len(members := [c for c in corpora if c.test == test]) < len(corpora):
            groups.append((name, members))
    return [*groups, ("all", corpora)] if len(corpora) > 1 else groups
