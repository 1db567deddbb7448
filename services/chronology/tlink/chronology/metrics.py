"""The chronology service's Prometheus metrics."""

from collections import Counter as Tally
from collections.abc import Iterable

from prometheus_client import Counter

from tlink.protocols.chronology import Entry, Section

_TIMELINES = Counter("tlink_timelines_built", "Timelines that calls and jobs built.")
_ENTRIES = Counter("tlink_timeline_entries", "Entries of those timelines.", ["section"])
_BY_SECTION = {section: _ENTRIES.labels(section.value) for section in Section}


def count_timeline(entries: Iterable[Entry]) -> dict[str, int]:
    """Adds a finished timeline to the metrics. Returns the number of entries in each section."""
    counts = Tally(entry.section for entry in entries)
    _TIMELINES.inc()
    for section, counter in _BY_SECTION.items():
        counter.inc(counts[section])
    return {section.value: counts[section] for section in Section}
