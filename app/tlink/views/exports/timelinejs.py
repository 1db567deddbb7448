"""The chronology as the JSON of Knight Lab's TimelineJS 3."""

from html import escape

import orjson

from tlink.document.model import When
from tlink.formats.outputs import MARK
from tlink.runtime.errors import InputError
from tlink.views.exports.handout import Handout, HandoutRow, is_on_axis, one_line


def render(handout: Handout) -> bytes:
    """A slide for each dated entry. TimelineJS reads every text as HTML, so each is escaped."""
    slides = [
        _slide(row, row.entry.when)
        for row in handout.rows
        if row.entry.when and is_on_axis(row.entry)
    ]
    if not slides:  # TimelineJS would show only an error
        raise InputError("there is nothing for TimelineJS to show: no entry has a calendar date")
    title = {"text": _text(handout.title, handout.cautions)}
    timeline = {"generator": MARK, "title": title, "events": slides}
    return orjson.dumps(timeline, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def _slide(row: HandoutRow, when: When) -> dict[str, object]:
    edges = [(when.start, when.start_time), (when.end, when.end_time)]
    dates = [_date(day, clock) for day, clock in edges if day]  # a bound has only one
    slide: dict[str, object] = {
        "unique_id": f"entry-{row.entry.id}",
        "start_date": dates[0],
        "display_date": escape(row.date),
        "text": _text(_headline(row), row.details),
        "autolink": False,
    }
    is_period = when.start != when.end or when.end_time
    if is_period and dates[0] != dates[-1]:
        slide["end_date"] = dates[-1]
    return slide


def _headline(row: HandoutRow) -> str:
    """The axis shows nothing else, so it says if this is no plain fact."""
    return f"[{one_line(row.entry.caveat)}] {row.fact}" if row.entry.caveat else row.fact


def _text(headline: str, lines: list[str]) -> dict[str, str]:
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in lines)
    return {"headline": escape(headline), "text": paragraphs}


def _date(iso: str, clock: str | None) -> dict[str, int]:
    year, month, day = map(int, iso.rsplit("-", 2))
    # ISO 8601's year 0 is 1 BC, which TimelineJS calls -1.
    date = {"year": year if year > 0 else year - 1, "month": month, "day": day}
    numbers = map(int, clock.split(":")) if clock else ()
    return date | dict(zip(("hour", "minute", "second"), numbers, strict=False))
