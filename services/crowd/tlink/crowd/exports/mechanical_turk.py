"""Mechanical Turk's `Answer.taskAnswers`, in which a form saves all its fields as JSON."""

from contextlib import suppress
from itertools import chain, islice
from typing import Any

import orjson

from tlink.formats.tables.cells import json_cell
from tlink.formats.tables.table import SAMPLE_ROWS, InputTable


def with_form_fields(table: InputTable, wanted: str = "") -> InputTable:
    """The table with a column for each field, unless the form has one question, not `wanted`."""
    if (column := table.find("Answer.taskAnswers")) is None:
        return table
    head = list(islice(table.rows, SAMPLE_ROWS))
    seen = {name: value for _, cells in head for name, value in _fields(cells[column]).items()}
    is_single = len(seen) < 2 or all(isinstance(value, bool) for value in seen.values())
    if is_single and wanted not in seen:
        return InputTable(table.name, table.header, chain(head, table.rows))

    def widened(cells: list[str]) -> list[str]:
        fields = _fields(cells[column])
        return cells[: len(table.header)] + [json_cell(fields.get(name)) for name in seen]

    rows = ((number, widened(cells)) for number, cells in chain(head, table.rows))
    return InputTable(table.name, [*table.header, *(f"Answer.{name}" for name in seen)], rows)


def _fields(cell: str) -> dict[str, Any]:
    with suppress(orjson.JSONDecodeError):
        match orjson.loads(cell):
            case [dict() as fields]:
                return fields
    return {}
