"""The timeline as text for a terminal."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from tlink.timeline.entry import Section
from tlink.timeline.merged import Copies, Timeline

_TITLES = {
    Section.UNDATED: "Undated: the sentence gives a time, but no date",
    Section.DOUBTFUL: "Doubtful: kept off the timeline",
}


def text_lines(timeline: Timeline, width: int) -> Iterator[str]:
    groups = timeline.groups()
    named = len(timeline.sources) > 1
    if not timeline.counts()[Section.DATED]:
        yield "No event could be dated."
        yield ""
    for section, members in groupby(groups, lambda copies: copies[0].entry.section):
        if section in _TITLES:
            yield from (_TITLES[section], "-" * len(_TITLES[section]), "")
        for when, same_time in groupby(members, lambda copies: copies[0].entry.when):
            yield when
            for _, told in groupby(same_time, lambda c: (id(c[0].source), c[0].entry.sentence)):
                yield from _sentence_lines(list(told), named, width)
            yield ""


def _sentence_lines(groups: list[Copies], named: bool, width: int) -> Iterator[str]:
    """The entries of one sentence, and then the sentence."""
    for copies in groups:
        entry = copies[0].entry
        status = f"[{entry.caveat}] " if entry.caveat else ""
        score = f", {entry.confidence:.2f}" if entry.confidence else ""
        doubt = f" ({entry.doubt}{score})" if entry.doubt else ""
        yield from _wrapped(f"{status}{entry.phrase}{doubt}", "  * ", "    ", width)
    first, *others = groups[0]
    yield from _wrapped(first.sentence, "    | ", "    | ", width)
    if named or first.page:
        more = f", and {len(others)} more" if others else ""
        yield f"    | ({first.place}{more})"


def _wrapped(text: str, first: str, rest: str, width: int) -> list[str]:
    if len(first) + len(text) <= width:
        return [first + text]
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
