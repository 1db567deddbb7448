"""The results of scoring a crowd, and the files that they can be saved as."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tlink.api.inputs import FilePath
from tlink.api.reporting import Reporter
from tlink.api.results import Result, fields_of
from tlink.document import Document
from tlink.formats.outputs import check_replaceable
from tlink.formats.own_files import is_own_json_lines
from tlink.protocols.scores import Cost, Scores, Sweep, TeamCurve
from tlink.reports import crowd_tables
from tlink.reports.layout import Part
from tlink.runtime.destinations import check_not_read
from tlink.runtime.errors import OptionError
from tlink.runtime.files import writing


@dataclass(frozen=True, repr=False)
class CrowdScores(Result, Scores):
    """The scores of workers, units and labels. `exports` and `keys` name the files read."""

    exports: list[str]
    keys: list[str]

    def to_documents(
        self, threshold: float = 0, reporter: Reporter | None = None
    ) -> list[Document]:
        """The relations that score at least `threshold`, as a corpus for `train`."""
        from tlink.crowd.labels import relation_corpus

        documents, skipped = relation_corpus(self, threshold)
        for reason, count in skipped.items():
            (reporter or Reporter()).warn(f"units left out of the corpus: {count:,} {reason}")
        return documents

    def save(
        self, path: FilePath, threshold: float | None = None, reporter: Reporter | None = None
    ) -> None:
        """Writes a report (.html), the labels (.csv, .tsv, .xlsx) or a corpus (.jsonl)."""
        check_not_read(path := Path(path), self.exports + self.keys)
        suffix = path.suffix.lower()
        if suffix in (".html", ".htm"):
            from tlink.reports.crowd import write_crowd_report

            write_crowd_report(path, self, [Path(name).name for name in self.exports])
        elif suffix in (".csv", ".tsv", ".xlsx"):
            from tlink.crowd.labels import LABEL_HEADER, label_rows
            from tlink.formats.tables.replacing import replace_table

            replace_table(path, LABEL_HEADER, label_rows(self, threshold))
        elif suffix in (".jsonl", ".ndjson", ".json"):
            self._save_corpus(path, threshold or 0, reporter or Reporter())
        else:
            raise OptionError(f"{path}: the name must end in .html, .csv, .tsv, .xlsx or .jsonl")

    def record(self) -> dict[str, Any]:
        return fields_of(self, Scores)

    def parts(self) -> Iterator[Part]:
        return crowd_tables.score_parts(self)

    def _save_corpus(self, path: Path, threshold: float, reporter: Reporter) -> None:
        from tlink.formats.jsonl import write_jsonl

        check_replaceable(path, is_own_json_lines)
        documents = self.to_documents(threshold, reporter)
        with writing(path) as file:
            write_jsonl(documents, file)
        links = sum(len(document.links) for document in documents)
        reporter.note(f"Relations written to {path}: {links:,}")


class _Plotted(Result):
    def save(self: Any, plot: FilePath) -> None:
        """Draws it in a .png, .svg or .pdf file."""
        from tlink.reports.crowd import analysis_figure
        from tlink.reports.figures import save_figure

        save_figure(analysis_figure(self), Path(plot))


@dataclass(frozen=True, repr=False)
class CrowdSweep(_Plotted, Sweep):
    """Precision, recall and F1 against experts, at every threshold."""

    def parts(self) -> Iterator[Part]:
        return crowd_tables.sweep_parts(self)


@dataclass(frozen=True, repr=False)
class CrowdSizes(_Plotted, TeamCurve):
    """F1 against experts, by the number of workers."""

    def parts(self) -> Iterator[Part]:
        return crowd_tables.team_parts(self)


@dataclass(frozen=True, repr=False)
class CrowdCost(_Plotted, Cost):
    """What a job cost, or would cost."""

    def parts(self) -> Iterator[Part]:
        return crowd_tables.cost_lines(self)
