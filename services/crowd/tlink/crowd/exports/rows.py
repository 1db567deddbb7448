"""Reads one question's judgment from each row of an export."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import lru_cache

from tlink.crowd.exports.answers import (
    NONE,
    SEPARATORS,
    has_astral,
    in_code_points,
    parse_span,
    split_answer,
)
from tlink.crowd.exports.platforms import INPUT_NAMES, LABEL_STUDIO, TRUE, ExportLayout
from tlink.crowd.exports.questions import AnswerColumn
from tlink.crowd.judgments import JudgmentNotes
from tlink.crowd.spellings import read_id
from tlink.formats.tables.cells import unguarded
from tlink.formats.tables.table import InputTable
from tlink.protocols.scores import Judgment, Reading

_CANDIDATE_SEPARATOR = r"###|[\r\n]+"
_CACHED_ANSWERS = 4096


@dataclass(frozen=True)
class Columns:
    """The columns that the user may name. A unit's id may take several."""

    unit: list[int]
    worker: int
    gold: int | None
    experts: int | None
    candidates: int | None


class RowReader:
    """Looks the columns up once. `notes` gets what each unit's first row says of it."""

    def __init__(
        self,
        table: InputTable,
        platform: ExportLayout,
        reading: Reading,
        columns: Columns,
        question: AnswerColumn,
        notes: JudgmentNotes,
    ) -> None:
        self.span_faults: Counter[str] = Counter()
        self._platform, self._columns = platform, columns
        self._question, self._notes = question, notes
        self._empty = (NONE,) if reading.empty_as_none else ()
        separator = _separator(platform, reading)
        self._split = lru_cache(_CACHED_ANSWERS)(
            lambda cell: () if cell in platform.blanks else split_answer(cell, separator)
        )
        self._submitted = table.find(*platform.submitted)
        self._started, self._reward = table.find(*platform.started), table.find(*platform.reward)
        self._test_key = table.find(platform.gold.format(question.name)) if platform.gold else None
        self._inputs = _input_columns(table, platform, question)
        self._texts: dict[str, str] = {}  # by unit: its text, if spans are checked against it

        kept = ("rejected", "tainted") if reading.keep_rejected else ()
        self._flags = [
            (column, {value: why for value, why in reasons.items() if why not in kept})
            for name, reasons in platform.left_out.items()
            if (column := table.find(name)) is not None
        ]
        self._marks = [
            (column, why)
            for name, why in platform.left_out_if_filled.items()
            if (column := table.find(name.format(question.name))) is not None and why not in kept
        ]

    def read(self, number: int, cells: list[str]) -> Judgment:
        columns, question = self._columns, self._question
        if len(columns.unit) == 1:
            unit = read_id(cells[columns.unit[0]])
        else:
            unit = " | ".join(cells[column].strip() for column in columns.unit)
        worker = read_id(cells[columns.worker])
        if question.boxes:
            labels = tuple(name for name, at in question.boxes if cells[at].strip().lower() in TRUE)
        else:
            labels = self._split(cells[question.column])
        left_out = self._why_left_out(cells)
        if not (unit and worker):
            left_out = left_out or ("incomplete" if labels else "empty")
        if question.item:
            unit += f"#{question.item}"
        if (text := self._texts.get(unit)) is None:
            text = self._texts[unit] = self._note_unit(unit, cells)
        if text:
            labels = self._fitted(labels, text)

        gold = labels if left_out == "reference" else ()
        key = self._test_key if left_out == "gold" and columns.gold is None else columns.gold
        if key is not None:
            gold = self._fitted(self._split(cells[key]), text)
        submitted = "" if self._submitted is None else cells[self._submitted]
        started = "" if self._started is None else cells[self._started]
        reward = "" if self._reward is None else cells[self._reward]
        labels = labels or self._empty
        return Judgment(unit, worker, labels, number, submitted, left_out, gold, started, reward)

    def _why_left_out(self, cells: list[str]) -> str:
        for column, reasons in self._flags:
            if reason := reasons.get(cells[column].strip().lower()):
                return reason
        for column, reason in self._marks:
            if self._split(cells[column]):
                return reason
        return ""

    def _note_unit(self, unit: str, cells: list[str]) -> str:
        """Notes its inputs, candidates and experts' labels. Gives the text to check spans by."""
        shown = {key: unguarded(cells[at]) for key, at in self._inputs.items() if cells[at]}
        if shown:
            self._notes.inputs[unit] = shown
        # Under another name, the text matters only if it has a character that shifts offsets.
        shifting = (cell for cell in cells if has_astral(cell) and cell[0] not in "[{")
        text = shown.get("text") or next(shifting, "")
        text = text if self._platform is LABEL_STUDIO or has_astral(text) else ""
        for column, store, separator in (
            (self._columns.candidates, self._notes.candidates, _CANDIDATE_SEPARATOR),
            (self._columns.experts, self._notes.experts, self._platform.separator),
        ):
            if column is not None and (labels := split_answer(cells[column], separator)):
                store[unit] = set(self._fitted(labels, text))
        return text

    def _fitted(self, labels: tuple[str, ...], text: str) -> tuple[str, ...]:
        return tuple(self._fit(label, text) for label in labels) if text else labels

    def _fit(self, label: str, text: str) -> str:
        """Corrects a span whose offsets count UTF-16 units, and counts one that misses the text."""
        if (span := parse_span(label)) is None or not (span.text or has_astral(text)):
            return label
        if (fitted := in_code_points(span, text)) is None:
            self.span_faults["spans whose offsets miss the text"] += 1
        elif fitted != span:
            self.span_faults["spans whose offsets counted UTF-16 units, and were corrected"] += 1
        return (fitted or span).label


def _separator(platform: ExportLayout, reading: Reading) -> str:
    """A pattern. In a closed task, any usual separator will do that no label holds."""
    if reading.separator:
        return re.escape(reading.separator)
    labels = "".join(reading.labels)
    usual = [re.escape(each) for each in SEPARATORS if labels and each not in labels]
    return "|".join(filter(None, [platform.separator, *usual]))


def _input_columns(
    table: InputTable, platform: ExportLayout, question: AnswerColumn
) -> dict[str, int]:
    columns = {}
    for key, names in INPUT_NAMES.items():
        prefixed = (platform.input_prefix + name + question.item for name in names)
        present = [name for name in (*prefixed, *names) if len(table.matches(name)) == 1]
        if present and (column := table.column(*present)) != question.column:
            columns[key] = column
    return columns
