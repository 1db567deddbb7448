"""One export: its platform, its columns, and its rows as judgments."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from tlink.crowd.exports import label_studio, mechanical_turk
from tlink.crowd.exports.platforms import HEADER_NAMES, PLAIN, ROLES, TOLOKA, layout_of
from tlink.crowd.exports.questions import (
    by_elimination,
    named_questions,
    only_question,
    plain_column,
    question_name,
)
from tlink.crowd.exports.rows import Columns, RowReader
from tlink.crowd.judgments import JudgmentNotes
from tlink.formats.tables.date_cells import month_first
from tlink.formats.tables.table import SAMPLE_ROWS, InputTable, read_table
from tlink.protocols.scores import Judgment, Reading, Source
from tlink.runtime.errors import InputError


def open_export(source: Source, reading: Reading) -> "Export":
    """Opens a platform's file, and finds its columns."""
    named = filter(None, (reading.unit, reading.worker, reading.answer))
    return Export(read_table(source.file, source.name, HEADER_NAMES.union(named), ROLES), reading)


class Export:
    """A table of judgments, which can be read once."""

    def __init__(self, table: InputTable, reading: Reading) -> None:
        self._questions: list[str] | None = None
        if label_studio.is_task_list(table):
            table, self._questions = label_studio.annotation_table(table)
        self._table = table = mechanical_turk.with_form_fields(table, reading.answer)
        self.platform = layout_of(table)
        self._reading = reading = by_elimination(table, reading) if self.label_rows else reading
        self._head = list(islice(table.rows, SAMPLE_ROWS))
        optional = reading.gold_column, reading.expert_column, reading.candidates_column
        self._columns = Columns(
            self._unit_columns(),
            self._role(reading.worker, self.platform.worker, "worker"),
            *(self._column(name) if name else None for name in optional),
        )

    @property
    def label_rows(self) -> bool:
        """Whether a worker's rows on one unit are one judgment, rather than rivals."""
        return self.platform is PLAIN

    def find(self, name: str) -> int | None:
        """A column, with or without the platform's prefix for inputs or answers."""
        prefixes = "", self.platform.input_prefix, self.platform.answer_prefix
        return self._table.find(*(prefix + name for prefix in prefixes))

    def judgments(self, notes: JudgmentNotes, answer: str = "") -> Iterator[Judgment]:
        return (judgment for judgment, _ in self.rows(notes, answer))

    def work(self, notes: JudgmentNotes) -> Iterator[Judgment]:
        """Who judged what and when, even where it is not clear which column is the answer."""
        try:
            answer = self._answer_name()
        except InputError:
            answer = self._table.header[self._columns.worker]
        return self.judgments(notes, answer)

    def rows(self, notes: JudgmentNotes, answer: str = "") -> Iterator[tuple[Judgment, list[str]]]:
        """Every judgment, even those to leave out, with its row. `notes` gets the units' inputs."""
        table = self._table
        if not self._head:
            raise InputError(f"{table.name}: there are no rows under the header")
        if table.header_assumed:
            notes.warnings.append(f"{table.name}: no header, so read as unit, worker and answer")
        readers = [
            RowReader(table, self.platform, self._reading, self._columns, question, notes)
            for question in named_questions(table, self.platform, answer or self._answer_name())
        ]
        times = {table.find(*names) for names in (self.platform.started, self.platform.submitted)}
        rows = month_first(chain(self._head, table.rows), [at for at in times if at is not None])
        for number, cells in rows:
            for reader in readers:
                yield reader.read(number, cells), cells
        faults = sum((reader.span_faults for reader in readers), Counter[str]())
        notes.warnings += [f"{table.name}: {what}: {count:,}" for what, count in faults.items()]

    def _column(self, name: str) -> int:
        column = self.find(name)
        return self._table.column(name) if column is None else column

    def _role(self, chosen: str, usual: tuple[str, ...], option: str) -> int:
        return self._column(chosen) if chosen else plain_column(self._table, usual, option)

    def _unit_columns(self) -> list[int]:
        chosen, table = self._reading.unit, self._table
        if "," in chosen and self.find(chosen) is None:
            return [self._column(name) for name in chosen.split(",")]
        if not chosen and self.platform is TOLOKA and table.find(*TOLOKA.unit) is None:
            inputs = sorted(name for name in table.header if name.upper().startswith("INPUT:"))
            return [table.column(name) for name in inputs or TOLOKA.unit]
        return [self._role(chosen, self.platform.unit, "unit")]

    def _answer_name(self) -> str:
        if self._reading.answer:
            return self._reading.answer
        if self._questions == []:
            raise InputError(f"{self._table.name}: no task has an annotation with an answer")
        if self._questions:
            return only_question(self._table, self._questions)
        return question_name(self._table, self.platform, self._head, self._columns.unit)
