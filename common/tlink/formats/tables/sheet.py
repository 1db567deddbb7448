"""Labelling sheets: a row for each pair, whose `label` a person fills in.

The last column holds the pair as JSON. Only it and the label are read back, so a spreadsheet may
sort the rows, or rewrite dates and numbers in the others.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import orjson

from tlink.document import Document, Relation
from tlink.formats.relations import typed_label
from tlink.formats.tables.table import open_table
from tlink.formats.tables.writing import write_table
from tlink.protocols.questions import Question, documents_of_answers
from tlink.runtime.errors import AlreadyExistsError, InputError, NotFoundError

SUFFIXES = (".csv", ".tsv", ".xlsx")
BAD = "BAD-SENTENCE"

# "event label time" reads as the relation does. The offsets are for platforms' own templates.
_HEADER = (
    *("date", "question", "event", "label", "time", "level", "key", "document", "sentence"),
    *("event_start", "event_end", "time_start", "time_end", "tlink_pair"),
)
_LABELS = {
    **{relation.value: relation.value for relation in Relation},
    **{label[0]: label for label in ("OVERLAP", "BEFORE", "AFTER", "VAGUE", "NOT-RELATED")},
    **dict.fromkeys((BAD, "BAD-PAIR", "BAD", "X"), BAD),
    "": "",
}


def check_new_sheet(path: Path) -> None:
    """Fails before the work rather than after it, and never lets labels be overwritten."""
    if path.suffix.lower() not in (".csv", ".xlsx"):
        raise InputError(f"{path}: a sheet's name must end in .csv or .xlsx")
    if path.exists():
        raise AlreadyExistsError(f"{path}: this file exists, and may hold labels; name a new one")
    if not path.parent.is_dir():
        raise NotFoundError(f"{path.parent}: there is no such folder")


def write_sheet(path: Path, questions: Iterable[Question]) -> None:
    """The pairs of a sentence stand together, so that it is read once."""
    ordered = sorted(questions, key=lambda q: (q.document, q.offset, q.time.start, q.event.start))
    write_table(path, _HEADER, map(_row, ordered))


def _row(question: Question) -> list[object]:
    event, time = question.event, question.time
    return [
        question.date.isoformat() if question.date else "",
        *(question.marked, event.text, "", time.text, question.level, question.key),
        *(question.document, question.sentence),
        *(place - question.offset for place in (event.start, event.end, time.start, time.end)),
        orjson.dumps(question.to_json()).decode(),
    ]


def read_pair_rows(path: Path) -> Iterator[tuple[int, Question, str]]:
    """Each row's number, pair and label. The label is a relation, BAD, or empty."""
    with open_table(path, _HEADER) as table:
        pair_column, label_column = table.column("tlink_pair"), table.column("label", "relation")
        for number, cells in table.rows:
            if not (cells[pair_column] + cells[label_column]).strip():
                continue  # the labeller's own notes or totals
            try:
                question = Question.from_json(orjson.loads(cells[pair_column]))
            except ValueError as error:
                raise InputError(
                    f"{path}, row {number}: the tlink_pair cell is not as tlink wrote it ({error})"
                ) from error
            label = typed_label(cells[label_column])
            if label not in _LABELS:
                raise InputError(
                    f"{path}, row {number}: {cells[label_column][:40]!r} is not a label; "
                    f"write one of {', '.join([*Relation, BAD])}"
                )
            yield number, question, _LABELS[label]


def read_sheet(path: Path, skipped: Counter[str] | None = None) -> list[Document]:
    """The labelled rows, as documents to train on. The other rows are counted in `skipped`."""
    skipped = Counter() if skipped is None else skipped
    answers: dict[tuple[str, str], tuple[int, Question, Relation]] = {}
    for number, question, label in read_pair_rows(path):
        if label in ("", BAD):
            skipped["rows marked as bad" if label else "rows without a label"] += 1
            continue
        answer = number, question, Relation(label)
        first, _, relation = answers.setdefault((question.document, question.key), answer)
        if relation != label:
            raise InputError(
                f"{path}, rows {first} and {number}: one pair is both {relation} and {label}; "
                "settle several judgments with `tlink crowd score`"
            )
        if first != number:
            skipped["repeated rows"] += 1
    if not answers:
        raise InputError(f"{path}: no row has a relation in its label column")
    return documents_of_answers(answer[1:] for answer in answers.values())
