"""An archive's timeline as a pandas DataFrame.

>>> from tlink.timeline.frame import timeline_frame
>>> frame = timeline_frame("examples/article.txt")
>>> frame[frame.section == "dated"][["start", "end", "what"]]  # doctest: +SKIP
"""

import datetime
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tlink.api import Annotator, Reporter, build_timeline
from tlink.document import Failure
from tlink.protocols.chronology import DEFAULT_CONFIDENCE
from tlink.views.data_frame import import_pandas

if TYPE_CHECKING:
    import pandas


class _WarningOfFailures(Reporter):
    """A frame lists its failures, so it is made even if no file can be read."""

    def left_out(self, failures: Sequence[Failure], used: int) -> None:
        self.warn(*(failure.reason for failure in failures))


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
    has changed. `options` are those of `build_timeline`, such as `text_column`. Files that cannot
    be read raise one warning, and are listed in the frame's `attrs["failures"]`.
    """
    import_pandas()  # fails before the work rather than after it
    timeline = build_timeline(
        paths,
        date=date,
        min_confidence=min_confidence,
        cache=cache,
        trees=False,
        annotator=annotator,
        reporter=_WarningOfFailures(),
        **options,
    )
    frame = timeline.to_frame()
    frame.attrs.update(
        failures=[failure.reason for failure in timeline.failures],
        undated_documents=sum(document.date is None for document in timeline.documents),
    )
    return frame
