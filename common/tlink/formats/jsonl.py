"""The product's own format: a JSON object a line, each one document."""

from collections.abc import Iterable, Iterator, Mapping
from typing import IO, Any, TypeVar

import orjson

from tlink.document import Document, Event, Failure, Link, Time
from tlink.formats.corpora.links import (
    Statement,
    drop_repeated_links,
    note_contradictions,
    note_dangling,
)
from tlink.formats.dates import DateOrder, parse_date
from tlink.formats.json_values import read_entries
from tlink.formats.notes import Notes
from tlink.formats.relations import parse_relation
from tlink.runtime.errors import InputError

Value = TypeVar("Value")
Record = dict[str, Any]

_KINDS = {
    str: "a string",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "an object",
}


def read_jsonl(
    lines: Iterable[str],
    name: str,
    date_order: DateOrder | None = None,
    notes: Notes | None = None,
    own_keys: Mapping[str, str] | None = None,
) -> Iterator[Document | Failure]:
    """A document, or a failure, for each line or each item of a list.

    `own_keys` gives the file's own keys for ours, such as {"text": "body"}.
    """
    renamed = [(ours, _key(theirs)) for ours, theirs in (own_keys or {}).items()]
    for number, place, value in read_entries(lines, name):
        identifier = f"{name}#{number}"
        if isinstance(value, InputError):
            yield Failure(identifier, str(value))
            continue
        try:
            fields = _fields(value, "a document")
            fields |= {ours: fields[theirs] for ours, theirs in renamed if theirs in fields}
            identifier = _identifier(fields, "id", identifier)
            yield from_record(fields, identifier, date_order, notes)
        except InputError as error:
            yield Failure(identifier, f"{place}: {error}")


def from_record(
    record: object, default_id: str, date_order: DateOrder | None = None, notes: Notes | None = None
) -> Document:
    """The document in a JSON value. Only `text` is required.

    A link to an unknown id is an error or, given `notes`, is left out and noted, as a repeat is.
    """
    fields = _fields(record, "a document")
    text = _required(fields, "text", str)
    document = Document(_identifier(fields, "id", default_id), text)
    if (date := fields.get("date")) is not None and str(date).strip():
        document.date = parse_date(str(date), date_order)
    document.events_given = fields.get("events") is not None
    document.times_given = fields.get("times") is not None
    for span, event in _spans(fields, "events", text):
        document.events.append(Event(*span, _optional(event, "class", str)))
    for span, time in _spans(fields, "times", text):
        kind, value = _optional(time, "type", str), _optional(time, "value", str)
        document.times.append(Time(*span, kind.upper() if kind else None, value or None))
    _add_links(document, _optional(fields, "links", list) or [], notes)
    models = _optional(fields, "models", dict) or {}
    document.models = {role: str(name) for role, name in models.items()}
    return document


def to_record(document: Document) -> Record:
    """The document as JSON. Events or times that nobody has looked for are left out."""
    record: Record = {
        "id": document.id,
        "text": document.text,
        "date": document.date and document.date.isoformat(),
    }
    if document.events or document.events_given or document.models:
        record["events"] = [
            _mention(event) | ({"class": event.kind} if event.kind else {})
            for event in document.events
        ]
    if document.times or document.times_given or document.models:
        record["times"] = [_mention(t) | {"type": t.type, "value": t.value} for t in document.times]
    record["links"] = [
        {
            "event": link.event,
            "time": link.time,
            "relation": link.relation.value,
            "confidence": link.confidence,
            "level": link.level,
        }
        | ({} if link.weight == 1 else {"weight": link.weight})
        for link in document.links
    ]
    return record | ({"models": document.models} if document.models else {})


def write_jsonl(documents: Iterable[Document], stream: IO[bytes]) -> None:
    for document in documents:
        stream.write(orjson.dumps(to_record(document), option=orjson.OPT_APPEND_NEWLINE))


def _mention(mention: Event | Time) -> Record:
    return {"id": mention.id, "start": mention.start, "end": mention.end, "text": mention.text}


def _spans(fields: Record, key: str, text: str) -> list[tuple[tuple[str, int, int, str], Record]]:
    spans = {}
    for number, item in enumerate(_optional(fields, key, list) or (), start=1):
        try:
            mention = _fields(item, "a mention")
            identifier = _identifier(mention, "id", f"{key[0]}{number}")
            if identifier in spans:
                raise InputError(f"the id {identifier!r} is used twice")
            spans[identifier] = ((identifier, *_span(mention, text)), mention)
        except InputError as error:
            raise InputError(f"{key[:-1]} {number}: {error}") from error
    return sorted(spans.values(), key=lambda item: item[0][1:3])


def _span(mention: Record, text: str) -> tuple[int, int, str]:
    start, end = _required(mention, "start", int), _required(mention, "end", int)
    if not 0 <= start < end <= len(text) or not text[start:end].strip():
        raise InputError(
            f"{start}-{end} is not a span of words in a text of {len(text)} characters"
        )
    if (claimed := _optional(mention, "text", str)) not in (None, text[start:end]):
        raise InputError(
            f"the text at {start}-{end} is {text[start:end][:60]!r}, not {str(claimed)[:60]!r}; "
            "offsets count code points, and exclude the end"
        )
    return start, end, text[start:end]


def _add_links(document: Document, items: list[object], notes: Notes | None) -> None:
    events, times = {e.id for e in document.events}, {t.id for t in document.times}
    for number, item in enumerate(items, start=1):
        try:
            link = _link(_fields(item, "a link"))
        except InputError as error:
            raise InputError(f"link {number}: {error}") from error
        if link.event in events and link.time in times:
            document.links.append(link)
        elif notes is None:
            missing = f"time {link.time!r}" if link.event in events else f"event {link.event!r}"
            raise InputError(f"link {number}: the document has no {missing[:80]}")
        else:
            note_dangling(
                Statement(link.event, link.relation, link.time), events, document.id, notes
            )
    if notes:
        labelled = (Statement(link.event, link.relation.name, link.time) for link in document.links)
        note_contradictions(labelled, document.id, notes)
        drop_repeated_links(document, notes)


def _link(fields: Record) -> Link:
    event, time = _identifier(fields, "event", ""), _identifier(fields, "time", "")
    if not event or not time:
        raise InputError('a link needs the ids of an "event" and a "time"')
    if (relation := parse_relation(name := _required(fields, "relation", str))) is None:
        raise InputError(f"{name[:60]!r} is not a relation, such as BEFORE, AFTER or OVERLAP")
    if (weight := _optional(fields, "weight", float)) is not None and weight < 0:
        raise InputError('"weight" must not be negative')
    confidence, level = _optional(fields, "confidence", float), _optional(fields, "level", int)
    return Link(event, time, relation, confidence, level, 1.0 if weight is None else weight)


def _fields(value: object, what: str) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object")
    return {_key(key): item for key, item in value.items()}


def _key(name: object) -> str:
    return str(name).strip().lower()


def _identifier(fields: Record, key: str, default: str) -> str:
    value = fields.get(key)
    if type(value) in (int, float):
        return str(_optional(fields, key, int))
    return _optional(fields, key, str) or default


def _optional(fields: Record, key: str, kind: type[Value]) -> Value | None:
    value = fields.get(key)
    if kind is float and type(value) is int:
        value = float(value)
    elif kind is int and type(value) is float and value.is_integer():
        value = int(value)
    if value is not None and type(value) is not kind:
        raise InputError(f'"{key}" must be {_KINDS[kind]}')
    return value


def _required(fields: Record, key: str, kind: type[Value]) -> Value:
    if (value := _optional(fields, key, kind)) is None:
        raise InputError(f'"{key}" is missing')
    return value
