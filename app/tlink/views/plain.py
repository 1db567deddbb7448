"""The timeline as text for a terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from tlink.document.model import Span
from tlink.protocols.chronology import Entry, Section
from tlink.views.merged import Timeline

_TITLES = {
    Section.UNDATED: "Undated: the sentence gives a time, but no date",
    Section.DOUBTFUL: "Doubtful: kept off the timeline",
}


def text_lines(timeline: Timeline, width: int) -> Iterator[str]:
    """The timeline's lines, none longer than `width`. Unless the user chose, only key entries."""
    shown = [entry for entry in timeline.entries if entry.key or timeline.options.selects]
    if not timeline.counts()[Section.DATED]:
        is_chosen = timeline.chronology.unselected > 0
        yield "No dated entry fits the options." if is_chosen else "No event could be dated."
        yield ""
    for section, members in groupby(shown, lambda entry: entry.section):
        if section in _TITLES:
            yield from (_TITLES[section], "-" * len(_TITLES[section]), "")
        for label, same_time in groupby(members, lambda entry: entry.label):
            yield label
            for _, told in groupby(same_time, _sentence_of):
                yield from _sentence_lines(list(told), timeline, width)
            yield ""
    if len(shown) < len(timeline.entries):
        folded = Counter(entry.section for entry in timeline.entries if not entry.key)
        counts = ", ".join(f"{count:,} {section}" for section, count in folded.items())
        more = f"These are the {len(shown):,} key entries. --all adds {counts}."
        yield from (*_wrapped(more, "", "", width), "")


def _sentence_of(entry: Entry) -> tuple[Span, list[int]]:
    """Entries share their lines of source only if the same documents tell them."""
    return entry.statement.sentence, list(dict.fromkeys(each.document for each in entry.mentions))


def _sentence_lines(entries: list[Entry], timeline: Timeline, width: int) -> Iterator[str]:
    """The entries of one sentence, and then the sentence."""
    for entry in entries:
        statement = entry.statement
        status = f"[{entry.caveat}] " if entry.caveat else ""
        score = f", {statement.confidence:.2f}" if statement.confidence else ""
        doubt = f" ({entry.doubt}{score})" if entry.doubt else ""
        yield from _wrapped(f"{status}{statement.phrase}{doubt}", "  * ", "    ", width)
        yield from _conflict_lines(entry, timeline, width)
    first = entries[0].mentions[0]
    if first.sentence:  # a message's header has none
        yield from _wrapped(first.sentence, "    | ", "    | ", width)
    if len(timeline.sources) > 1 or timeline.page(first):
        others = {mention.document for mention in entries[0].mentions} - {first.document}
        more = f", and {len(others)} more" if others else ""
        yield f"    | ({timeline.place(first)}{more})"


def _conflict_lines(entry: Entry, timeline: Timeline, width: int) -> Iterator[str]:
    """Who is on each side, with the words of the sides that the entry does not show."""
    if entry.conflict:
        shown, *others = timeline.conflict_sides(entry)
        yield from _wrapped(f"Sources disagree: {shown}", "    ! ", "    !   ", width)
        for described, side in zip(others, entry.conflict.sides[1:], strict=True):
            phrase = entry.mentions_on(side)[0].statement.phrase
            yield from _wrapped(f"or {described}: {phrase}", "    ! ", "    !   ", width)


def _wrapped(text: str, first: str, rest: str, width: int) -> list[str]:
    if len(first) + len(text) <= width:
        return [first + text]
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
    )
