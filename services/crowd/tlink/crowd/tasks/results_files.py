"""Matches the rows of a platform's results file to a task's items."""

from collections import Counter
from dataclasses import dataclass, field
from typing import BinaryIO

from tlink.crowd.exports import open_export
from tlink.crowd.exports.answers import in_code_points, parse_span, split_answer
from tlink.crowd.exports.platforms import LABEL_STUDIO, MECHANICAL_TURK
from tlink.crowd.judgments import JudgmentNotes
from tlink.crowd.tasks.answers import MAX_REASON_CHARACTERS, checked_answer, highlighted
from tlink.crowd.tasks.facts import Fact, Judged, Rejected
from tlink.crowd.tasks.platforms import platform_key
from tlink.crowd.tasks.state import TaskState
from tlink.formats.dates import moment
from tlink.protocols.items import Answer, Item, ItemSpan, Kind
from tlink.protocols.scores import Reading, Source
from tlink.protocols.tasks import Design
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_RESULTS_ROWS = 500_000


@dataclass(frozen=True, slots=True)
class ResultRow:
    """One worker's answer in a results file."""

    ticked: tuple[str, ...]
    missed: tuple[str, ...]
    reason: str
    submitted: str
    approved: bool


@dataclass
class ResultsFile:
    """A file's latest row for each item key and worker. `skipped` counts the rest, by reason."""

    name: str
    rows: dict[tuple[str, str], ResultRow]
    left_out: Counter[str]
    rejected: set[tuple[str, str]] = field(default_factory=set)
    skipped: Counter[str] = field(default_factory=Counter)

    def new_facts(self, state: TaskState) -> list[Fact]:
        """The judgments that the task lacks, as far as its quota goes, and the rejections."""
        sent = {
            platform_key(state, entry.item, sending): (entry, sending)
            for entry in state.entries.values()
            for sending in entry.possible_sendings
        }
        if self.rows and sent.keys().isdisjoint(key for key, _ in self.rows):
            raise InputError(f"{self.name}: none of its items belongs to this task")
        self.skipped = self.left_out.copy()
        facts: list[Fact] = []
        awaited = {entry: entry.awaited for entry in state.entries.values()}
        for key, worker in sorted(self.rejected - self.rows.keys()):
            entry, sending = sent.get(key, (None, 0))
            if entry and state.judgment(entry, worker, sending):
                facts.append(Rejected(worker, entry.item.id, sending))
        unasked = -len(facts)
        for (key, worker), row in self.rows.items():
            entry, sending = sent.get(key, (None, 0))
            if entry is None:
                self.skipped["not an item of this task"] += 1
            elif not (answer := _answer(state.design, entry.item, row)):
                self.skipped["invalid answer"] += 1
            elif known := state.judgment(entry, worker, sending):
                same = known.answer == answer
                self.skipped["already imported" if same else "changed since its import"] += 1
            elif (entry.item.id, worker, sending) in state.rejected and not row.approved:
                self.skipped["rejected in a later file"] += 1
            elif awaited[entry] < 1 and not state.affords(unasked + 1):
                self.skipped["over the budget"] += 1
            else:
                unasked += awaited[entry] < 1
                awaited[entry] -= 1
                facts.append(Judged(worker, entry.item.id, answer, row.reason, sending))
        return facts


def read_results(file: BinaryIO, name: str) -> ResultsFile:
    """Reads a platform's results file."""
    export = open_export(Source(name, file), Reading(unit="item", answer="answer"))
    missed, reason = export.find("missed"), export.find("reason")
    status = export.find("AssignmentStatus")
    known = (LABEL_STUDIO, "label-studio"), (MECHANICAL_TURK, "mturk")
    prefix = next((short for platform, short in known if platform is export.platform), "file")
    results = ResultsFile(name, {}, Counter())
    for number, (judgment, cells) in enumerate(export.rows(JudgmentNotes())):
        checkpoint()
        if number >= MAX_RESULTS_ROWS:
            raise LimitError(f"{name}: import up to {MAX_RESULTS_ROWS:,} judgments at a time")
        row = ResultRow(
            judgment.labels,
            ()
            if missed is None or cells[missed] in export.platform.blanks
            else split_answer(cells[missed], export.platform.separator),
            "" if reason is None else " ".join(split_answer(cells[reason]))[:MAX_REASON_CHARACTERS],
            judgment.submitted,
            approved=status is not None and cells[status].strip().lower() == "approved",
        )
        place = judgment.unit, f"{prefix}:{judgment.worker[:80]}"
        if judgment.left_out == "rejected":
            results.rejected.add(place)
        if judgment.left_out or not (row.ticked or row.missed):
            results.left_out[judgment.left_out or "empty"] += 1
            continue
        if rival := results.rows.get(place):
            results.left_out["duplicate"] += 1
            row = max(row, rival, key=lambda each: (moment(each.submitted) or 0, each.ticked))
        results.rows[place] = row
    return results


def _answer(design: Design, item: Item, row: ResultRow) -> Answer:
    """Empty if the row's answer does not fit. Label Studio gives whole spans; a form, words."""
    try:
        if design.kind is Kind.DATES:  # a typed date comes as `missed`
            return checked_answer(design, item, row.missed or row.ticked)
        given = filter(None, map(parse_span, row.missed))
        spans = [in_code_points(span, item.text) if span.text else span for span in given]
        labels = [ItemSpan(span.start, span.end).label for span in spans if span]
        labels += [] if spans else highlighted(design.kind, item.text, row.missed)
        return checked_answer(design, item, [*row.ticked, *labels]) if all(spans) else ()
    except InputError:
        return ()
