"""An archive's timeline as a pandas DataFrame.

>>> from tlink.timeline.frame import timeline_frame
>>> frame = timeline_frame("examples/article.txt")
>>> frame[frame.section == "dated"][["start", "end", "what"]]  # doctest: +SKIP
"""

import datetime
import warnings
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tlink.api.annotator import Annotator
from tlink.archive.annotating import Tally, annotate_sources
from tlink.archive.cache import Cache
from tlink.archive.inputs import Archive
from tlink.archive.source import Reading
from tlink.document import Failure
from tlink.formats.dates import parse_date
from tlink.protocols.chronology import DEFAULT_CONFIDENCE, TimelineOptions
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


def timeline_frame(
    *paths: str | Path,
    date: datetime.date | str | None = None,
    min_confidence: float = DEFAULT_CONFIDENCE,
    cache: str | Path | None = None,
    annotator: Annotator | None = None,
    **options: Any,
) -> "pandas.DataFrame":
    """A row for each entry of the files and folders, as in `tlink annotate --format csv`.

    `date` is for documents that state none. With a `cache` file, a second call annotates only what
    has changed. `options` are the fields of `Reading`, such as `text_column`. Files that cannot be
    read raise one warning, and are listed in the frame's `attrs["failures"]`.
    """
    try:
        import pandas
    except ImportError as error:
        raise PreconditionError("this needs pandas: pip install '.[pandas]'") from error

    reading = Reading(**options)
    if date is not None:
        reading = replace(reading, date=parse_date(str(date), reading.date_order))
    timeline, tally, failures = Timeline(TimelineOptions(min_confidence)), Tally(), []
    with closing(Cache(Path(cache))) if cache else nullcontext() as store:
        archive = Archive(paths, reading, store)
        for result in annotate_sources(archive, annotator or Annotator(), tally, store):
            if isinstance(result, Failure):
                failures.append(result.reason)
            else:
                timeline.add(result)
    for problems in (failures, tally.warnings + archive.warnings()):
        if problems:
            more = f" (and {len(problems) - 1} more)" if problems[1:] else ""
            warnings.warn(problems[0] + more, stacklevel=2)

    frame = pandas.DataFrame(rows(timeline), columns=list(COLUMNS), dtype=object)
    for column in _DATES:  # in seconds, since nanoseconds reach back only to 1677
        frame[column] = np.array([str(day or "NaT") for day in frame[column]], "datetime64[s]")
    frame = frame.astype(_NUMBERS).infer_objects()
    frame.attrs.update(failures=failures, undated_documents=tally.dates[None])
    return frame
