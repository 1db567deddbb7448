"""Has a crowd correct and complete a corpus's events or times."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from tlink.api.corpora import load_mentions, read_verdicts, warn_skipped
from tlink.api.inputs import FilePath, Inputs, flattened, paths_of
from tlink.api.reporting import Reporter
from tlink.api.results import Result
from tlink.api.services import Services, TaggerSource, connect
from tlink.formats.tables.items import read_items, write_items
from tlink.formats.tables.writing import write_table
from tlink.protocols.audit import CHANGES_FILE, DEFAULT_THRESHOLD, ITEMS_FILE, Change, Repaired
from tlink.protocols.items import Item, Kind
from tlink.protocols.tasks import Design, ItemResult, Platform
from tlink.protocols.verdicts import origin_of, verdicts_of_results
from tlink.reports.layout import Part, Table
from tlink.runtime.destinations import check_empty
from tlink.runtime.errors import InputError, OptionError
from tlink.runtime.files import write_file, write_files


@dataclass(frozen=True, repr=False)
class Candidates(Result):
    """The sentences to put to a crowd, the most doubtful first, and the `files` written."""

    items: list[Item]
    files: list[Path]

    def record(self) -> dict[str, Any]:
        spans = sum(len(item.candidates) for item in self.items)
        files = list(map(str, self.files))
        return {"sentences": len(self.items), "candidates": spans, "files": files}

    def parts(self) -> Iterator[Part]:
        yield Table(["Id", "Sentence"], [(item.id, item.marked) for item in self.items])


@dataclass(frozen=True, repr=False)
class RepairedCorpus(Result):
    """Each document as TimeML with its changes, and the number of `sentences` that were judged."""

    documents: list[Repaired]
    sentences: int

    @property
    def changes(self) -> list[dict[str, Any]]:
        """Every change, with the id of its document."""
        return [{"document": d.document, **asdict(c)} for d in self.documents for c in d.changes]

    def save(self, folder: FilePath) -> None:
        """Writes a file for each document, and one of the changes, into a new or empty folder."""
        check_empty(out := Path(folder))
        out.mkdir(parents=True, exist_ok=True)
        uses: Counter[str] = Counter()
        for each in self.documents:
            stem = re.sub(r"[^\w.-]+", "_", each.document).lstrip(".-")[-60:] or "document"
            uses[stem.lower()] += 1
            name = stem if uses[stem.lower()] == 1 else f"{stem}~{uses[stem.lower()]}"
            write_file(out / f"{name}.tml", each.timeml.encode())
        header = ["document", *(field.name for field in fields(Change))]
        write_table(out / CHANGES_FILE, header, [list(each.values()) for each in self.changes])

    def record(self) -> dict[str, Any]:
        documents = len(self.documents)
        return {"documents": documents, "sentences": self.sentences, "changes": self.changes}

    def parts(self) -> Iterator[Part]:
        yield f"Documents: {len(self.documents):,}. Judged sentences: {self.sentences:,}."
        counts = Counter((change["kind"], change["action"]) for change in self.changes)
        if counts:
            yield Table(["Kind", "Change", "Count"], [(*k, n) for k, n in sorted(counts.items())])
        else:
            yield "Nothing changed: the crowd agrees with the corpus."


def repair_candidates(
    *corpora: Inputs,
    out: FilePath | None = None,
    task: str = "events",
    systems: Inputs = (),
    limit: int | None = None,
    platform: str | None = None,
    judgments: int = 15,
    engine: str | None = None,
    tagger: "TaggerSource | None" = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> Candidates:
    """Each sentence's candidates: the experts', other `systems`', and those that may be missing.

    `out` is a new or empty folder for the items and, with a `platform`, for its files.
    """
    reporter = reporter or Reporter()
    if out:
        check_empty(Path(out))
    elif platform:
        raise OptionError("a platform's files need a folder: give `out`")
    documents = load_mentions(corpora, None, reporter).documents
    others = [
        d for each in flattened(systems) for d in load_mentions(each, None, reporter).documents
    ]
    with Services(server, engine, tagger) as services, reporter.stages() as progress:
        items = services.auditor(progress).candidates(documents, Kind(task), others)[:limit]
    if not items:
        raise InputError(f"no sentence of the corpus has candidate {task}")
    if not out:
        return Candidates(items, [])
    files = {ITEMS_FILE: write_items(items)}
    if platform:
        from tlink.crowd.tasks.offline import export_items

        files |= export_items(items, Design(Kind(task), judgments=judgments), Platform(platform))
    write_files({Path(out, name): content for name, content in files.items()})
    return Candidates(items, [Path(out, name) for name in files])


def repair(
    *corpora: Inputs,
    out: FilePath | None = None,
    campaigns: str | Sequence[str] = (),
    items: FilePath | None = None,
    results: FilePath | Iterable[FilePath] = (),
    scores: FilePath | Iterable[FilePath] = (),
    task: str = "events",
    threshold: float = DEFAULT_THRESHOLD,
    engine: str | None = None,
    server: str | None = None,
    reporter: Reporter | None = None,
) -> RepairedCorpus:
    """The corpus with the mentions that the crowd scored at least `threshold`, saved in `out`.

    The answers are those of `campaigns`; or a platform's `results` for the `items` that were sent
    to it; or tables of `scores` for the `task`.
    """
    reporter, returned, scored = reporter or Reporter(), paths_of(results), paths_of(scores)
    if bool(items) != bool(returned) or not (campaigns or returned or scored):
        raise OptionError("give a campaign, `scores`, or both `items` and `results`")
    if out:
        check_empty(Path(out))
    corpus = load_mentions(corpora, None, reporter)
    names = [campaigns] if isinstance(campaigns, str) else campaigns
    answered = [result for name in names for result in _campaign_results(name, server)]
    answered += _platform_results(Path(items), returned, reporter) if items else []
    verdicts, skipped = verdicts_of_results(answered, corpus.documents)
    warn_skipped(skipped, reporter)
    verdicts += read_verdicts(scored, Kind(task), corpus.documents, reporter)
    sources = {name: path.read_bytes() for name, path in corpus.files.items()}
    with Services(server, engine) as services, reporter.stages() as progress:
        documents = services.auditor(progress).repair(
            corpus.documents, verdicts, threshold, sources
        )
    repaired = RepairedCorpus(documents, len(verdicts))
    if out:
        repaired.save(out)
    return repaired


def _campaign_results(name: str, server: str | None) -> list[ItemResult]:
    from tlink.client.tasks import TaskClient

    with connect(server) as connection:
        return list(TaskClient(connection).results(name))


def _platform_results(items: Path, results: list[Path], reporter: Reporter) -> list[ItemResult]:
    from tlink.crowd.tasks.offline import score_results

    sent = read_items(items.read_bytes(), str(items))
    files = ((str(path), path.read_bytes()) for path in results)
    scored, report = score_results(sent, Design(origin_of(sent[0].id)[0]), files)
    warn_skipped({f"judgments {reason}": n for reason, n in report.skipped.items()}, reporter)
    return scored
