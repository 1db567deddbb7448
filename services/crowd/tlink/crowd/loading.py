"""Reads everything that a request brings: exports, judgments and answer keys."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from tlink.crowd.exports import open_export
from tlink.crowd.exports.answers import NONE, SEPARATORS, QuotedSpan, split_answer
from tlink.crowd.exports.platforms import ANSWER_NAMES, FALSE, PLAIN, TRUE
from tlink.crowd.judgments import Collector, JudgmentNotes, Judgments
from tlink.crowd.spellings import read_id
from tlink.crowd.votes import Flags, Floats, Votes
from tlink.formats.tables.cells import read_score, whole_number
from tlink.formats.tables.table import InputTable, read_table
from tlink.protocols.scores import CrowdInput, Judgment, Reading, Source
from tlink.runtime.errors import InputError
from tlink.runtime.stopping import checkpoint

_LABEL_NAMES = ("gold", "truth", *ANSWER_NAMES)
_SPAN_NAMES = (
    ("doc_id", "document"),
    ("sentence_id",),
    ("token", "lowercase_token", "text"),
    ("start_offset", "start"),
    ("end_offset", "end"),
)
_SEPARATOR = re.compile(f"[{SEPARATORS}]")
_ROUNDED_ID = re.compile(r"\d[.,]\d+E\+\d\d")
_KEY_NAMES = {*PLAIN.unit, *_LABEL_NAMES, *(name for names in _SPAN_NAMES for name in names)}


def judgments_by_source(
    work: CrowdInput, notes: JudgmentNotes, *, answers: bool = True
) -> Iterator[tuple[Iterable[Judgment], str, bool]]:
    """Each source's judgments, its name, and whether its rows are labels of one judgment."""
    for source in work.exports:
        export = open_export(source, work.reading)
        judgments = export.judgments(notes) if answers else export.work(notes)
        yield judgments, source.name, export.label_rows
    yield work.judgments, "judgments", False


def load_judgments(work: CrowdInput) -> Judgments:
    """Reads the request's judgments, with the gold and the experts' answers."""
    labels = list(work.reading.labels)
    if labels and work.reading.empty_as_none and NONE not in map(str.casefold, labels):
        labels.append(NONE)
    collector = Collector(labels)
    for rows, name, label_rows in judgments_by_source(work, collector.notes):
        collector.add(rows, name, label_rows=label_rows)
    judgments = collector.finish()
    notes = judgments.notes
    if not judgments.votes.units:
        names = ", ".join(source.name for source in work.exports) or "the request"
        counts = ", ".join(f"{count:,} {reason}" for reason, count in notes.skipped.items())
        raise InputError(f"{names}: no judgment to score" + f" (left out: {counts})" * bool(counts))
    notes.warnings += _likely_misreadings(judgments.votes)
    for sources, key in ((work.gold, notes.gold), (work.experts, notes.experts)):
        for source in sources:
            _read_key(source, work.reading, judgments, key)
    return judgments


def _likely_misreadings(votes: Votes) -> Iterator[str]:
    known = set(votes.labels)
    for label in () if votes.closed else filter(_SEPARATOR.search, votes.labels):
        if not known.isdisjoint(map(str.strip, _SEPARATOR.split(label))):
            yield f"{label[:40]!r} counts as one label; if it is several, give `separator`"
            break
    if rounded := next(filter(_ROUNDED_ID.fullmatch, votes.units + votes.workers), None):
        yield f"a spreadsheet has rounded ids such as {rounded}, so different ones may count as one"
    for role, ids in (("workers", votes.workers), ("units", votes.units)):
        spellings: dict[str, str] = {}
        for name in ids:
            if (other := spellings.setdefault(name.casefold(), name)) != name:
                pair = f"{other[:40]!r} and {name[:40]!r}"
                yield f"the ids {pair} differ only in case, and count as two {role}"
                break


def _read_key(
    source: Source, reading: Reading, judgments: Judgments, key: dict[str, set[str]]
) -> None:
    """Adds a table's right answers to `key`. It lists units and labels, or sentences and spans."""
    table = read_table(source.file, source.name, _KEY_NAMES)
    if all(table.find(*names) is not None for names in _SPAN_NAMES):
        rows = _span_rows(table, judgments.notes)
    else:
        rows = _label_rows(table, reading, judgments.notes)
    units, found = {*judgments.votes.units, *(unit for unit, _ in judgments.notes.tests)}, False
    for unit, labels in rows:
        if unit in units:
            key.setdefault(unit, set()).update(labels)
            found = True
    if not found:
        raise InputError(f"{source.name}: none of its rows is about a unit of the judgments")


def _label_rows(
    table: InputTable, reading: Reading, notes: JudgmentNotes
) -> Iterator[tuple[str, list[str]]]:
    """An `expert` column of ones and zeros makes the table a list of candidates as well."""
    unit_column = table.column(*PLAIN.unit, *filter(None, [reading.unit]), "_unit_id", "id")
    label_column = table.column(*_LABEL_NAMES, *filter(None, [reading.answer]), "expert")
    flag = table.find("expert")
    for _, cells in table.rows:
        unit, labels = read_id(cells[unit_column]), split_answer(cells[label_column])
        if flag is not None and flag != label_column:
            notes.candidates.setdefault(unit, set()).update(labels)
            yield unit, list(labels) if cells[flag].strip().lower() in TRUE else []
        elif labels:
            yield unit, list(labels)


def _span_rows(table: InputTable, notes: JudgmentNotes) -> Iterator[tuple[str, list[str]]]:
    """The experts have read every sentence: one that they do not list has no span."""
    columns = [table.column(*names) for names in _SPAN_NAMES]
    spans = defaultdict(list)
    for number, cells in table.rows:
        document, sentence, text, first, last = (cells[column].strip() for column in columns)
        start, end = whole_number(first), whole_number(last)
        if start is None or end is None:
            raise InputError(f"{table.name}, row {number}: {first!r} to {last!r} are not offsets")
        spans[_place(document, sentence)].append(QuotedSpan(text, start, end).label)
    places = {
        unit: _place(inputs["document"], inputs["sentence"])
        for unit, inputs in notes.inputs.items()
        if "document" in inputs and "sentence" in inputs
    }
    if not places:
        raise InputError(f"{table.name}: to match spans, the judgments need doc_id and sentence_id")
    if not spans.keys().isdisjoint(places.values()):
        yield from ((unit, spans.get(place, [])) for unit, place in places.items())


def _place(document: str, sentence: str) -> tuple[str, int | str]:
    number = whole_number(sentence)
    return document.strip().casefold(), sentence.strip() if number is None else number


def read_scored(work: CrowdInput) -> tuple[Floats, Flags]:
    """Reads tables that have a scored label in each row: the scores, and the experts' verdicts."""
    names = work.reading.score_column, work.reading.expert_column
    if not all(names):
        raise InputError("`score_column` needs `expert_column`, of ones and zeros")
    scores, expert = [], []
    for source in work.exports:
        table = read_table(source.file, source.name, names)
        score_column, expert_column = map(table.column, names)
        for number, cells in table.rows:
            checkpoint()
            scores.append(read_score(cells[score_column], f"{table.name}, row {number}"))
            if (verdict := cells[expert_column].strip().lower()) not in TRUE + FALSE:
                raise InputError(f"{table.name}, row {number}: {verdict[:40]!r} is not 1 or 0")
            expert.append(verdict in TRUE)
    return np.array(scores), np.array(expert, bool)
