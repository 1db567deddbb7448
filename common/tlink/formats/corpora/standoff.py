"""Spans and relations under a project's own names, as brat and INCEpTION keep them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from tlink.document import Document, Event, Time
from tlink.document.validation import validate_and_complete
from tlink.formats.corpora.links import CorpusLink, attach_links
from tlink.formats.notes import Notes
from tlink.formats.relations import parse_relation
from tlink.runtime.errors import InputError

_EVENT = re.compile(r"(?i)(?:.*[\W_])?events?(?:mention|trigger)?|occurrence")
_TIME = re.compile(r"(?i)timex\d?|times?|dates?|duration|frequency|time.?expression|temporal")
_TIME_TYPES = ("DATE", "TIME", "DURATION", "SET")


class MarkedSpan(NamedTuple):
    """A span that an annotation tool has marked.

    `names` are what may say which kind of span it is: its layer, type or tags.
    """

    id: str
    start: int
    end: int
    names: Sequence[str]
    features: dict[str, str]


class MarkedRelation(NamedTuple):
    """A relation that an annotation tool has marked.

    `names` are what may name the relation, read "source NAME target".
    """

    source: str
    names: Sequence[str]
    target: str


def standoff_document(
    name: str,
    text: str,
    spans: Iterable[MarkedSpan],
    relations: Iterable[MarkedRelation],
    notes: Notes,
) -> Document:
    """A text without any event or time is taken to be one that nobody has annotated."""
    document, others = Document(name, text), set()
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            raise InputError(f"{name}: {span.start}-{span.end} is not a span of its text")
        features = {key.lower(): value for key, value in span.features.items()}
        place = span.id, span.start, span.end, text[span.start : span.end]
        if any(map(_EVENT.fullmatch, span.names)):
            document.events.append(Event(*place))
        elif any(map(_TIME.fullmatch, span.names)):
            kinds = (each.upper() for each in (*features.values(), *span.names[1:]))
            kind = next((each for each in kinds if each in _TIME_TYPES), None)
            value = features.get("value", "")
            is_value = bool(re.match(r"[\dXP]|FUTURE_REF", value))  # and not a tag, such as DATE
            document.times.append(Time(*place, kind, value if is_value else None))
        else:
            others.add(span.id)
            notes.skip(f"spans marked {span.names[-1][:30]}, which is neither Event nor Time")
    document.events_given = document.times_given = bool(document.events or document.times)
    validate_and_complete(document)
    statements = []
    for source, names, target in relations:
        if source in others or target in others:
            notes.skip("links of spans that are neither events nor times")
        else:
            label = next(filter(parse_relation, names), names[-1])
            statements.append(CorpusLink(source, label, target))
    attach_links(document, statements, notes, dates=())
    return document


def code_point_offsets(text: str) -> Sequence[int]:
    """For each offset in UTF-16 units, as Java counts them, the offset in code points."""
    if len(text.encode("utf-16-le", "surrogatepass")) == 2 * len(text):
        return range(len(text) + 1)
    offsets = [n for n, character in enumerate(text) for _ in range(1 + (ord(character) > 0xFFFF))]
    return [*offsets, len(text)]
