"""The timeline as one self-contained web page."""

import re
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files

import orjson

from tlink.archive.source import Source
from tlink.document.ranges import day_number
from tlink.protocols.chronology import Entry, Mention
from tlink.reports.page import render
from tlink.views.merged import Timeline

# The page wraps lines itself. Spaces take the place of a wrapped line's end, so offsets hold.
_WRAP = re.compile(r"\r?\n(?<=[^\n]{55}\n)(?=[\w\"“(])")


def render_page(timeline: Timeline, left_out: Sequence[str] = ()) -> str:
    """`left_out` says which files could not be read, and why."""
    sources = timeline.sources
    data = {
        "documents": [_document(source) for source in sources],
        "entries": [_entry(entry, timeline) for entry in timeline.entries],
    }
    script = (files("tlink.reports") / "templates" / "timeline.js").read_text("utf-8")
    return render(
        "timeline.html",
        subject=sources[0].document.id if len(sources) == 1 else f"{len(sources):,} documents",
        undated=sum(source.document.date is None for source in sources),
        left_out=left_out,
        models=sorted({name for source in sources for name in source.document.models.values()}),
        # With no "<" in it, no text can end the element that holds the data.
        data=orjson.dumps(data).decode().replace("<", "\\u003c"),
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _document(source: Source) -> dict[str, object]:
    document = source.document
    return {
        "name": source.name,
        "date": document.date,
        "dateSource": source.date_source or document.date_source,
        "text": _WRAP.sub(lambda wrap: " " * len(wrap[0]), document.text),
        "events": [(event.start, event.end) for event in document.events],
        "times": [(time.start, time.end, time.value) for time in document.times],
    }


def _entry(entry: Entry, timeline: Timeline) -> dict[str, object]:
    statement, when = entry.statement, entry.when
    bounds = [day_number(day) for day in (when.start, when.end) if day] if when else []
    return {
        "section": entry.section,
        "when": entry.label,
        # A bound is drawn, and filtered, at the one edge that it has.
        "days": bounds and (bounds[0], bounds[-1]),
        "relation": statement.relation,
        "status": statement.status,
        "caveat": entry.caveat,
        "phrase": statement.phrase,
        "confidence": round(statement.confidence, 2),
        "doubt": entry.doubt,
        "places": [_place(mention, timeline.page(mention)) for mention in entry.mentions],
    }


def _place(mention: Mention, page: int | None) -> tuple[int | None, ...]:
    sentence, word = mention.statement.sentence, mention.statement.word
    return mention.document, page, sentence.start, sentence.end, word.start, mention.time_start
