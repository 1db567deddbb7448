"""What each platform calls its columns."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tlink.formats.tables.header import name_key
from tlink.formats.tables.table import InputTable
from tlink.runtime.errors import InputError

Names = tuple[str, ...]

# A spreadsheet saves a flag in its own language.
TRUE = ("true", "1", "1.0", "yes", "t", "y", "wahr", "vrai", "verdadero", "verdadeiro", "vero")
FALSE = ("false", "0", "0.0", "no", "f", "n", "falsch", "faux", "falso")
_REASONS = ("rejected", "skipped", "tainted")


@dataclass(frozen=True)
class ExportLayout:
    """The columns of one platform's exports.

    A table is this platform's if it has all of `marks`.

    `left_out` maps a column to the values that exclude a row, and those to the reason.
    `left_out_if_filled` maps a column in which any value does so to the reason.
    `separator` is a pattern for what stands between several labels in one cell.
    """

    marks: Names
    unit: Names
    worker: Names
    input_prefix: str = ""
    answer_prefix: str = ""
    gold: str = ""
    separator: str = ""
    blanks: Names = ()
    started: Names = ()
    submitted: Names = ()
    reward: Names = ()
    left_out: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    left_out_if_filled: Mapping[str, str] = field(default_factory=dict)


FIGURE_EIGHT = ExportLayout(
    marks=("_unit_id", "_worker_id"),
    unit=("_unit_id",),
    worker=("_worker_id",),
    gold="{}_gold",
    separator=r"[\r\n]+",
    started=("_started_at",),
    submitted=("_created_at",),
    left_out={"_tainted": dict.fromkeys(TRUE, "tainted"), "_golden": dict.fromkeys(TRUE, "gold")},
)
MECHANICAL_TURK = ExportLayout(
    marks=("HITId", "WorkerId"),
    unit=("HITId",),
    worker=("WorkerId",),
    input_prefix="Input.",
    answer_prefix="Answer.",
    separator=r"\|",
    blanks=("{}",),
    started=("AcceptTime",),
    submitted=("SubmitTime",),
    reward=("Reward",),
    left_out={"AssignmentStatus": {"rejected": "rejected"}},
    left_out_if_filled={"Reject": "rejected"},
)
TOLOKA = ExportLayout(
    marks=("ASSIGNMENT:worker_id",),
    unit=("ASSIGNMENT:task_id",),
    worker=("ASSIGNMENT:worker_id",),
    input_prefix="INPUT:",
    answer_prefix="OUTPUT:",
    gold="GOLDEN:{}",
    separator=r"(?<!\\),(?! )",
    blanks=("null", "undefined"),
    started=("ASSIGNMENT:started",),
    submitted=("ASSIGNMENT:submitted", "ASSIGNMENT:started"),
    left_out={
        "ASSIGNMENT:status": {
            "rejected": "rejected",
            **dict.fromkeys(("active", "expired", "skipped"), "skipped"),
        }
    },
    left_out_if_filled={"HINT:text": "training", "GOLDEN:{}": "gold"},
)
LABEL_STUDIO = ExportLayout(
    marks=("id", "annotator", "annotation_id"),
    unit=("id",),
    worker=("annotator",),
    input_prefix="data.",
    submitted=("updated_at", "created_at"),
    left_out={
        "was_cancelled": dict.fromkeys(TRUE, "skipped"),
        "ground_truth": dict.fromkeys(TRUE, "reference"),
    },
)
PLAIN = ExportLayout(
    marks=(),
    unit=("unit", "unit_id", "item", "item_id", "task", "task_id", "orig_id"),
    worker=(
        *("worker", "worker_id", "annotator", "annotator_id", "rater", "rater_id", "coder"),
        *("judge", "labeler", "labeller", "performer", "user", "user_id", "!amt_worker_ids"),
    ),
    left_out={
        **{flag: dict.fromkeys(TRUE, flag) for flag in _REASONS},
        "status": {reason: reason for reason in _REASONS},
    },
)
PLATFORMS = (FIGURE_EIGHT, MECHANICAL_TURK, TOLOKA, LABEL_STUDIO, PLAIN)

ANSWER_NAMES = ("answer", "answers", "label", "labels", "response", "judgment", "choice")
ROLES = ("unit", "worker", "answer")
INPUT_NAMES = {
    "text": ("sentence", "text"),
    "document": ("doc_id", "document", "document_id"),
    "sentence": ("sentence_id",),
    **{name: (name,) for name in ("date", "event", "time")},
    **{name: (name,) for name in ("event_start", "event_end", "time_start", "time_end")},
}
"""The inputs that are kept of a unit. The rest of an export can hold personal details."""

HEADER_NAMES = {
    *ANSWER_NAMES,
    *(name for each in PLATFORMS for name in (*each.unit, *each.worker, *each.submitted)),
}


def layout_of(table: InputTable) -> ExportLayout:
    """The layout whose marks are among the table's columns."""
    names = set(map(name_key, table.header))
    if "_trustedjudgments" in names and "_workerid" not in names:
        raise InputError(f"{table.name}: an aggregated report has no workers; use the full report")
    return next(each for each in PLATFORMS if names.issuperset(map(name_key, each.marks)))
