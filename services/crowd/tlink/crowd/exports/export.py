"""One export: its rows as judgments."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import chain, islice

from tlink.crowd.exports import label_studio
from tlink.crowd.exports.answers import NONE, has_astral, in_code_points, parse_span, split_answer
from tlink.crowd.exports.platforms import (
    HEADER_NAMES,
    INPUT_NAMES,
    LABEL_STUDIO,
    PLAIN,
    TOLOKA,
    TRUE,
    platform_of,
)
from tlink.crowd.exports.questions import (
    Question,
    named_questions,
    only_question,
    plain_column,
    question_name,
)
from tlink.crowd.judgments import Notes
from tlink.formats.table import Table, name_key, read_table, unguarded
from tlink.protocols.scores import Judgment, Reading, Source
from tlink.runtime.errors import InputError

_HEAD_ROWS = 2000
_CANDIDATE_SEPARATOR = r"###|[\r\n]+"


def open_export(source: Source, reading: Reading) -> "Export":
    named = filter(None, (reading.unit, reading.worker, reading.answer))
    return Export(read_table(source.file, source.name, HEADER_NAMES.union(named)), reading)


class Export:
    """A table of judgments, which can be read once."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self._questions: list[str] | None = None
        if label_studio.is_task_list(table):
            table, self._questions = label_studio.annotation_table(table)
        self._head = list(islice(table.rows, _HEAD_ROWS))
        self._warnings: list[str] = []
        if self._lacks_header(table, reading):
            self._head.insert(0, (1, table.header))
            table = replace(table, header=["unit", "worker", "answer"])
            self._warnings.append(f"{table.name}: no header, so read as unit, worker and answer")
        self.table, self.reading, self.platform = table, reading, platform_of(table)
        self._unit = self._unit_columns()
        self._worker = self._role(reading.worker, self.platform.worker, "--worker")
        self._spans: Counter[str] = Counter()
        separator = re.escape(reading.separator) or self.platform.separator
        blanks = self.platform.blanks
        self._split = lru_cache(4096)(lambda c: () if c in blanks else split_answer(c, separator))
        self._empty = (NONE,) if reading.empty_as_none else ()

    @property
    def label_rows(self) -> bool:
        """Whether a worker's rows on one unit are one judgment, rather than rivals."""
        return self.platform is PLAIN

    def find(self, name: str) -> int | None:
        """A column, with or without the platform's prefix for inputs or answers."""
        prefixes = "", self.platform.input_prefix, self.platform.answer_prefix
        return self.table.find(*(prefix + name for prefix in prefixes))

    def judgments(self, notes: Notes, answer: str = "") -> Iterator[Judgment]:
        return (judgment for judgment, _ in self.rows(notes, answer))

    def work(self, notes: Notes) -> Iterator[Judgment]:
        """Who judged what and when, even where it is not clear which column is the answer."""
        try:
            answer = self._answer_name()
        except InputError:
            answer = self.table.header[self._worker]
        return self.judgments(notes, answer)

    def rows(self, notes: Notes, answer: str = "") -> Iterator[tuple[Judgment, list[str]]]:
        """Every judgment, even those to leave out, with its row. `notes` gets the units' inputs."""
        if not self._head:
            raise InputError(f"{self.table.name}: there are no rows under the header")
        questions = named_questions(self.table, self.platform, answer or self._answer_name())
        readers = [self._reader(question, notes) for question in questions]
        for number, cells in chain(self._head, self.table.rows):
            for read in readers:
                yield read(number, cells), cells
        notes.warnings += self._warnings
        notes.warnings += [f"{self.table.name}: {n:,} {what}" for what, n in self._spans.items()]

    def _lacks_header(self, table: Table, reading: Reading) -> bool:
        """A first row whose unit or worker comes up again below it is a judgment."""
        if len(table.header) != 3 or reading.unit or reading.worker:
            return False
        known = set(map(name_key, HEADER_NAMES)).intersection(map(name_key, table.header))
        return not known and any(
            cells[0] == table.header[0] or cells[1] == table.header[1] for _, cells in self._head
        )

    def _column(self, name: str) -> int:
        column = self.find(name)
        return self.table.column(name) if column is None else column

    def _role(self, chosen: str, usual: tuple[str, ...], option: str) -> int:
        return self._column(chosen) if chosen else plain_column(self.table, usual, option)

    def _unit_columns(self) -> list[int]:
        chosen, table = self.reading.unit, self.table
        if "," in chosen and self.find(chosen) is None:
            return [self._column(name) for name in chosen.split(",")]
        if not chosen and self.platform is TOLOKA and table.find(*TOLOKA.unit) is None:
            inputs = sorted(name for name in table.header if name.upper().startswith("INPUT:"))
            return [table.column(name) for name in inputs or TOLOKA.unit]
        return [self._role(chosen, self.platform.unit, "--unit")]

    def _answer_name(self) -> str:
        if self.reading.answer:
            return self.reading.answer
        if self._questions == []:
            raise InputError(f"{self.table.name}: no task has an annotation with an answer")
        if self._questions:
            return only_question(self.table, self._questions)
        return question_name(self.table, self.platform, self._head, self._unit)

    def _reader(self, question: Question, notes: Notes) -> Callable[[int, list[str]], Judgment]:
        """Looks the columns up once, and gives the function that reads a row."""
        table, platform, split = self.table, self.platform, self._split
        submitted, started, reward = (
            table.find(*names) for names in (platform.submitted, platform.started, platform.reward)
        )
        gold_column = table.find(platform.gold.format(question.name)) if platform.gold else None
        why_left_out = self._exclusions(gold_column)
        chosen_gold = self._column(self.reading.gold_column) if self.reading.gold_column else None
        meet_unit = self._unit_reader(question, notes)
        worker_column, unit_column, *more_units = self._worker, *self._unit
        suffix = f"#{question.item}" if question.item else ""
        texts: dict[str, str] = {}  # by unit: its text, if spans are to be checked against it

        def read(number: int, cells: list[str]) -> Judgment:
            unit, worker = unguarded(cells[unit_column].strip()), cells[worker_column].strip()
            if more_units:
                unit = " | ".join(cells[column].strip() for column in self._unit)
            if question.boxes:
                labels = tuple(name for name, c in question.boxes if cells[c].lower() in TRUE)
            else:
                labels = split(cells[question.column])
            left_out = why_left_out(cells)
            if not (unit and worker):
                left_out = left_out or ("incomplete" if labels else "empty")
            unit += suffix
            if (text := texts.get(unit)) is None:
                text = texts[unit] = meet_unit(unit, cells)
            if text:
                labels = self._fitted(labels, text)
            gold = labels if left_out == "reference" else ()
            key = gold_column if left_out == "gold" and chosen_gold is None else chosen_gold
            if key is not None:
                gold = self._fitted(split(cells[key]), text)
            return Judgment(
                unit,
                unguarded(worker),
                labels or self._empty,
                number,
                "" if submitted is None else cells[submitted],
                left_out,
                gold,
                "" if started is None else cells[started],
                "" if reward is None else cells[reward],
            )

        return read

    def _exclusions(self, gold: int | None) -> Callable[[list[str]], str]:
        kept = ("rejected", "tainted") if self.reading.keep_rejected else ()
        flags = [
            (column, {value: why for value, why in reasons.items() if why not in kept})
            for name, reasons in self.platform.left_out.items()
            if (column := self.table.find(name)) is not None
        ]
        # Toloka marks its control and training tasks only by filling these columns.
        marks = [(self.table.find("HINT:text"), "training"), (gold, "gold")]
        filled = [(c, why) for c, why in marks if c is not None and self.platform is TOLOKA]

        def why_left_out(cells: list[str]) -> str:
            for column, reasons in flags:
                if reason := reasons.get(cells[column].strip().lower()):
                    return reason
            for column, reason in filled:
                if self._split(cells[column]):
                    return reason
            return ""

        return why_left_out

    def _unit_reader(self, question: Question, notes: Notes) -> Callable[[str, list[str]], str]:
        """The function that notes what a unit's first row says of it."""
        inputs = {}
        for key, names in INPUT_NAMES.items():
            full = (self.platform.input_prefix + name + question.item for name in names)
            present = [name for name in (*full, *names) if len(self.table.matches(name)) == 1]
            if present and (column := self.table.column(*present)) != question.column:
                inputs[key] = column
        lists = [
            (self._column(name), store, separator)
            for name, store, separator in (
                (self.reading.candidates_column, notes.candidates, _CANDIDATE_SEPARATOR),
                (self.reading.expert_column, notes.experts, self.platform.separator),
            )
            if name
        ]

        def meet_unit(unit: str, cells: list[str]) -> str:
            shown = {
                key: unguarded(cells[column]) for key, column in inputs.items() if cells[column]
            }
            if shown:
                notes.inputs[unit] = shown
            text = shown.get("text", "")
            text = text if self.platform is LABEL_STUDIO or has_astral(text) else ""
            for column, store, separator in lists:
                if labels := split_answer(cells[column], separator):
                    store[unit] = set(self._fitted(labels, text))
            return text

        return meet_unit

    def _fitted(self, labels: tuple[str, ...], text: str) -> tuple[str, ...]:
        """Corrects spans whose offsets count UTF-16 units, and counts those that miss the text."""
        result = []
        for label in labels:
            span = parse_span(label) if text else None
            fitted = span and in_code_points(span, text)
            if fitted != span:
                found = "counted UTF-16 units, and were corrected" if fitted else "miss the text"
                self._spans[f"spans' offsets {found}"] += 1
            result.append(fitted.label if fitted else label)
        return tuple(result)
