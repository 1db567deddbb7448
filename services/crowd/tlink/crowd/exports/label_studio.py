"""Label Studio's JSON export, a list of tasks, as a table with a row for each annotation."""

from typing import Any

import orjson

from tlink.crowd.exports.answers import labels_in
from tlink.crowd.exports.platforms import PLAIN
from tlink.formats.tables.cells import json_cell
from tlink.formats.tables.header import name_key
from tlink.formats.tables.table import InputTable
from tlink.runtime.errors import InputError

_COPIED = ("was_cancelled", "ground_truth", "updated_at", "created_at")
OWN_COLUMNS = ("id", "annotator", "annotation_id", "lead_time", "agreement", *_COPIED)
_WORKER_KEYS = frozenset(map(name_key, PLAIN.worker))


def is_task_list(table: InputTable) -> bool:
    """Tasks may come without their `data`. A table of judgments has a column of workers."""
    names = set(table.header)
    has_annotations = not names.isdisjoint(("annotations", "completions"))
    return has_annotations and ("data" in names or _WORKER_KEYS.isdisjoint(map(name_key, names)))


def annotation_table(tasks: InputTable) -> tuple[InputTable, list[str]]:
    """The table, and its questions. A task that nobody annotated gives one empty answer."""
    records: list[tuple[int, dict[str, Any]]] = []
    questions: dict[str, None] = {}
    for number, task in tasks.records():
        try:
            data = orjson.loads(task.get("data") or "{}")
            inputs = {f"data.{key}": value for key, value in data.items()}
            annotations = orjson.loads(task.get("annotations") or task.get("completions") or "[]")
            for annotation in annotations or [{}]:
                answers = _answers(annotation)
                questions |= dict.fromkeys(answers)
                own = {name: annotation.get(name) for name in _COPIED}
                own["id"] = task.get("id") or f"{tasks.name}#{number}"
                own["annotator"] = _worker(annotation.get("completed_by"))
                records.append((number, inputs | answers | own | {"annotation_id": None}))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError(
                f"{tasks.name}, task {number}: not a Label Studio task, with `data` and a list of"
                " `annotations` that each have a `result`"
            ) from error
    header = list(dict.fromkeys(name for _, record in records for name in record))
    rows = ((n, [json_cell(record.get(name)) for name in header]) for n, record in records)
    return InputTable(tasks.name, header, rows), list(questions)


def _worker(completed_by: object) -> object:
    if isinstance(completed_by, dict):
        return completed_by.get("id", completed_by.get("email"))
    return completed_by


def _answers(annotation: dict[str, Any]) -> dict[str, list[str]]:
    answers: dict[str, list[str]] = {}
    for result in annotation.get("result") or ():
        if "from_name" in result:  # arrows between spans answer no question
            answers.setdefault(str(result["from_name"]), []).extend(labels_in(result["value"]))
    return answers
