"""The timeline as a pandas DataFrame."""

from typing import TYPE_CHECKING, Any

import numpy as np

from tlink.runtime.errors import PreconditionError
from tlink.views.merged import Timeline
from tlink.views.sheet import COLUMNS, rows

if TYPE_CHECKING:
    import pandas

_DATES = ("start", "end", "document_date")
_NUMBERS = {
    "confidence": "float64",
    "page": "Int64",
    "copies": "int64",
    "day": "Int64",
    "importance": "float64",
}


def import_pandas() -> Any:
    """The module, or an error that says how to install it."""
    try:
        import pandas
    except ImportError as error:
        raise PreconditionError("this needs pandas: pip install '.[pandas]'") from error
    return pandas


def data_frame(timeline: Timeline, *, mentions: bool = False) -> "pandas.DataFrame":
    """The sheet's rows, with dates and numbers in columns of those types."""
    table = rows(timeline, timeline.entries, mentions=mentions)
    frame = import_pandas().DataFrame(table, columns=list(COLUMNS), dtype=object)
    for column in _DATES:  # in seconds, since nanoseconds reach back only to 1677
        frame[column] = np.array([str(day or "NaT") for day in frame[column]], "datetime64[s]")
    return frame.astype(_NUMBERS).infer_objects()
