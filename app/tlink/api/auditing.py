"""Checks how consistently and completely a corpus marks its events and times."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tlink.api.corpora import load_mentions
from tlink.api.inputs import FilePath, Inputs, flattened
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.api.services import Services, TaggerSource
from tlink.document import Document
from tlink.protocols.audit import Audit, NamedCorpus
from tlink.reports.audit_tables import audit_parts
from tlink.reports.layout import Part
from tlink.runtime.errors import OptionError


@dataclass(frozen=True, slots=True, repr=False)
class Audited(Result, Audit):
    """The summaries and findings, and the number of things that the readers `skipped`."""

    skipped: dict[str, int]

    def save(self, report: FilePath) -> None:
        """Writes a page with the tables, the plots and the findings in context."""
        from tlink.reports.audit import write_audit_report

        write_audit_report(Path(report), self)

    def record(self) -> dict[str, Any]:
        return self.as_record() | {"skipped": self.skipped}

    def parts(self, top: int = 3) -> Iterator[Part]:
        """The tables, and the first `top` findings of each kind."""
        return audit_parts(self, top)


def audit(
    *corpora: Inputs,
    test: Inputs = (),
    engine: str | None = None,
    tagger: "TaggerSource | None" = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> Audited:
    """Audits each corpus alone, and all together. A `test` set is also checked against the others.

    Each path is a corpus, and the documents that are in memory are one.
    """
    reporter, named, skipped = reporter or Reporter(), [], Counter[str]()
    for name, members, is_test in _corpora(list(flattened(corpora)), list(flattened(test))):
        corpus = load_mentions(members, None, reporter)
        named.append(NamedCorpus(name, corpus.documents, corpus.problems, is_test))
        skipped += corpus.skipped
    if not named:
        raise OptionError("there is no corpus to audit")
    with Services(server, engine, tagger) as services, reporter.stages() as progress:
        found = services.auditor(progress).audit(named)
    return Audited(found.summaries, found.findings, dict(skipped))


def _corpora(
    corpora: list[str | Document], tests: list[str | Document]
) -> Iterator[tuple[str, Inputs, bool]]:
    """Each corpus's name, its paths or documents, and whether it is a test set."""
    yield from _named(
        *([Path(p) for p in given if isinstance(p, str)] for given in (corpora, tests))
    )
    for name, given in (("documents", corpora), ("test documents", tests)):
        if documents := [each for each in given if isinstance(each, Document)]:
            yield name, documents, given is tests


def _named(corpora: list[Path], tests: list[Path]) -> Iterator[tuple[str, list[Path], bool]]:
    """Each path is a corpus, but the XML files of one folder, as from `*.tml`, are one."""
    groups = defaultdict(list)
    for test, paths in ((False, corpora), (True, tests)):
        for path in paths:
            is_xml = path.suffix.lower() in (".tml", ".xml")
            groups[path.absolute().parent if is_xml else path, is_xml, test].append(path)
    places = [(each[0] if len(each) == 1 else key[0]).resolve() for key, each in groups.items()]
    namesakes, uses = Counter(place.name for place in places), Counter[str]()
    for place, ((_, _, test), members) in zip(places, groups.items(), strict=True):
        name = place.name if namesakes[place.name] == 1 else f"{place.parent.name}/{place.name}"
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})", members, test
