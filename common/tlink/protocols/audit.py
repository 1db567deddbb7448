"""Auditing and repairing a corpus, in process or on a server."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from tlink.document import Document
from tlink.document.audit import Audit, NamedCorpus, Repaired
from tlink.document.tasks import Item, Kind
from tlink.document.verdicts import Verdict


class CorpusAuditor(Protocol):
    def audit(self, corpora: Sequence[NamedCorpus]) -> Audit:
        """How consistent and complete the corpora are, each alone and together."""

    def candidates(
        self, documents: Sequence[Document], kind: Kind, systems: Sequence[Document] = ()
    ) -> list[Item]:
        """An item for each sentence that has a candidate, the most doubtful sentences first.

        `systems` are other tools' annotations of the same texts.
        """

    def repair(
        self,
        documents: Sequence[Document],
        verdicts: Sequence[Verdict],
        threshold: float,
        sources: Mapping[str, bytes],
    ) -> list[Repaired]:
        """Each document as TimeML, with the mentions that scored at least `threshold`.

        `sources` are the documents' own TimeML files, by id, whose other content is then kept.
        """
