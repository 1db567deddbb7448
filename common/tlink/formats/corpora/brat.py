"""brat's standoff format: NAME.ann, beside the NAME.txt that it points into."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tlink.document import Document
from tlink.formats.corpora.standoff import (
    MarkedRelation,
    MarkedSpan,
    code_point_offsets,
    standoff_document,
)
from tlink.formats.notes import Notes
from tlink.formats.text import decode
from tlink.runtime.errors import InputError, NotFoundError

_SPAN = re.compile(r"(T\S*)\s+(\S+)\s+(\d{1,9})\s+(\d{1,9})((?:;\s?\d{1,9} \d{1,9})*)\s*(.*)")
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(T\S*).*")
_RELATION = re.compile(r"R\S*\s+(\S+)\s+[^\s:]+:(\S+)\s+[^\s:]+:(\S+).*")
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+)\s+(\S+)\s*(.*)")
_NOT_LABELS = ("#", "N", "*")  # notes, normalisations and sets of equivalent spans

SpanLine = re.Match[str]


def read_brat(path: Path, notes: Notes) -> Document:
    """The trigger of one of brat's events is an event, whatever its type."""
    source = path.with_suffix(".txt")
    if not source.is_file():
        raise NotFoundError(
            f"{path}: brat's annotations need their text, {source.name}, beside them"
        )
    spans, triggers, related = [], {}, []
    features: dict[str, dict[str, str]] = defaultdict(dict)
    for number, line in enumerate(re.split(r"\r\n?|\n", decode(path.read_bytes(), str(path))), 1):
        if not (line := line.strip()) or line.startswith(_NOT_LABELS):
            continue
        if span := _SPAN.fullmatch(line):
            spans.append(span)
        elif event := _EVENT.fullmatch(line):
            triggers[event[1]] = event[2]
        elif relation := _RELATION.fullmatch(line):
            related.append(relation.groups())
        elif attribute := _ATTRIBUTE.fullmatch(line):
            features[attribute[2]][attribute[1]] = attribute[3]
        else:
            raise InputError(f"{path}, line {number}: this is not an annotation in brat's format")
    text, offsets = _as_counted(decode(source.read_bytes(), str(source)), spans, path)
    events, marked = set(triggers.values()), []
    for span in spans:
        names = ["Event", span[2]] if span[1] in events else [span[2]]
        start, end = offsets[int(span[3])], offsets[int(span[4])]
        marked.append(MarkedSpan(span[1], start, end, names, features[span[1]]))
    notes.skip("later pieces of broken spans", sum(span[5].count(";") for span in spans))
    relations = [
        MarkedRelation(triggers.get(a, a), [name], triggers.get(b, b)) for name, a, b in related
    ]
    return standoff_document(path.stem, text, marked, relations, notes)


def _as_counted(text: str, spans: list[SpanLine], path: Path) -> tuple[str, Sequence[int]]:
    """The text and offsets under which each span has the words that its line repeats.

    Copying between systems changes a text's line ends, and browsers count in UTF-16 units.
    """
    unix = text.replace("\r\n", "\n")
    readings = [
        (own, offsets)
        for own in dict.fromkeys((text, unix, unix.replace("\n", "\r\n")))
        for offsets in (range(len(own) + 1), code_point_offsets(own))
    ]
    best = min(readings, key=lambda reading: len(list(_misplaced(spans, *reading))))
    if wrong := next(_misplaced(spans, *best), None):
        raise InputError(
            f"{path}: {wrong[1]} is {wrong[6][:40]!r}, but the text has other words at "
            f"{wrong[3]}-{wrong[4]}; has {path.stem}.txt changed since it was annotated?"
        )
    return best


def _misplaced(spans: list[SpanLine], text: str, offsets: Sequence[int]) -> Iterator[SpanLine]:
    for span in spans:
        start, end, said = int(span[3]), int(span[4]), span[6].split()
        words = text[offsets[start] : offsets[end]].split() if start < end < len(offsets) else []
        if not words or (said and words != (said[: len(words)] if span[5] else said)):
            yield span
