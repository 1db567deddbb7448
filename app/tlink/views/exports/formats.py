"""The formats that a chronology can be exported in."""

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import NamedTuple

from tlink.protocols.chronology import Entry
from tlink.runtime.errors import OptionError
from tlink.views.exports.handout import Handout, is_in_calendar, is_on_axis, is_plan
from tlink.views.merged import Timeline


class ExportFormat(NamedTuple):
    """A format. `module` is the one beside this that has its `render(handout) -> bytes`."""

    suffix: str
    title: str
    module: str
    is_text: bool = False


EXPORTS = {
    "docx": ExportFormat(".docx", "Word table", "word"),
    "pdf": ExportFormat(".pdf", "PDF", "pdf"),
    "xlsx": ExportFormat(".xlsx", "Excel workbook", "workbook"),
    "csv": ExportFormat(".csv", "CSV", "delimited", True),
    "markdown": ExportFormat(".md", "Markdown", "markdown", True),
    "ics": ExportFormat(".ics", "Calendar of deadlines and plans", "calendar", True),
    "timelinejs": ExportFormat(".timelinejs.json", "TimelineJS", "timelinejs", True),
}


def export(
    format: str,
    timeline: Timeline,
    entries: Iterable[Entry] | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
    mentions: bool = False,
) -> bytes:
    """The file's content, with these of the timeline's entries, or else with all.

    `note` is a line under the title, such as the filter that chose the entries. With `mentions`,
    CSV and the workbook's second sheet have a row for each place that tells an entry.
    """
    if format not in EXPORTS:
        raise OptionError(f"`format` must be one of {', '.join(EXPORTS)}")
    chosen = timeline.entries if entries is None else list(entries)
    handout = Handout(timeline, chosen, title or "Chronology", note, mentions)
    # Each format's library is slow to import, so only the one that is asked for is.
    content: bytes = import_module(f"{__package__}.{EXPORTS[format].module}").render(handout)
    return content


def omissions(format: str, entries: Sequence[Entry]) -> list[str]:
    """A warning, if the format has no place for entries that its reader would look for."""
    if format == "ics" and (count := sum(is_plan(e) and not is_in_calendar(e) for e in entries)):
        return [f"plans and deadlines left out of the calendar, for want of a date: {count:,}"]
    if format == "timelinejs" and (count := sum(not is_on_axis(entry) for entry in entries)):
        return [f"entries left out for TimelineJS, as doubtful or with no calendar date: {count:,}"]
    return []
