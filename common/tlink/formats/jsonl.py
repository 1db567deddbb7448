"""The product's own format: a JSON object a line, each one document.

The keys are the fields of `Document` and its parts, so a new field needs no code here. Only an
event's `kind` has another name, "class".
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields as dataclass_fields
from typing import IO, Any, TypeVar, get_type_hints

import msgspec
import orjson

from tlink.document.model import DateOrder, Document, Event, Failure, Link, Message, Sentence, Time
from tlink.document.validation import validate_and_complete
from tlink.formats.corpora.links import (
    CorpusLink,
    drop_repeated_links,
    note_contradictions,
    note_dangling,
)
from tlink.formats.dates import parse_date, with_orders
from tlink.formats.json_values import Entry, read_entries
from tlink.formats.notes import Notes
from tlink.formats.relations import parse_relation
from tlink.runtime.errors import InputError

Value = TypeVar("Value")
Record = dict[str, Any]

_OWN_CODE = {"id", "text", "date", "sentences", "events", "times", "links", "models"}
_OTHER_FIELDS = {
    name: kind
    for name, kind in get_type_hints(Document).items()
    if name not in _OWN_CODE and not name.endswith("_given")
}
"""The document's fields that are read and written just as their types say."""
_BASIC_KEYS = frozenset({"id", "start", "end", "text", "kind", "class", "type", "value"})
_ID_KEYS = ("id", "event", "time", "source", "target")
_MESSAGE_KEYS = frozenset(field.name for field in dataclass_fields(Message))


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
    date_key = dict(renamed).get("date", "date")

    def spelled_date(entry: Entry) -> str:
        record = entry[2] if isinstance(entry[2], dict) else {}
        return next((str(value) for key, value in record.items() if _key(key) == date_key), "")

    entries = with_orders(read_entries(lines, name), spelled_date, date_order)
    for (number, place, value), order in entries:
        identifier = f"{name}#{number}"
        if isinstance(value, InputError):
            yield Failure(identifier, str(value))
            continue
        try:
            fields = _fields(value, "a document")
            fields |= {ours: fields[theirs] for ours, theirs in renamed if theirs in fields}
            identifier = _identifier(fields, "id", identifier)
            yield from_record(fields, identifier, order, notes)
        except InputError as error:
            yield Failure(identifier, f"{place}: {error}")


def from_record(
    record: object,
    default_id: str,
    date_order: DateOrder | None = None,
    notes: Notes | None = None,
    *,
    sentences: bool = False,
) -> Document:
    """The document in a JSON value, with its `sentences` if asked. Only `text` is required.

    A link to an unknown id is an error or, given `notes`, is left out and noted, as a repeat is.
    Unless `models` shows that tlink wrote the record, a key such as "message" or "status" that
    does not hold what ours would is the user's own, and is passed over like any unknown key.
    """
    fields = _fields(record, "a document")
    if not isinstance(text := fields.get("text"), str):
        raise InputError('"text" is missing' if text is None else '"text" must be a string')
    document = Document(_identifier(fields, "id", default_id), text)
    if (date := fields.get("date")) is not None and str(date).strip():
        document.date = parse_date(str(date), date_order)
    models = _convert(fields.get("models") or {}, dict[str, Any], '"models"')
    document.models = {role: str(name) for role, name in models.items()}
    document.events_given = fields.get("events") is not None
    document.times_given = fields.get("times") is not None
    document.events = _read_mentions(fields, "events", Event, strict=bool(models))
    document.times = _read_mentions(fields, "times", Time, strict=bool(models))
    document.links = [_convert(link, Link, name) for name, link in _links(fields, "links")]
    _read_other_fields(fields, document)
    if sentences:
        columns: list[Record] = [{"words": []} | each for _, each in _parts(fields, "sentences")]
        document.sentences = _convert(columns, list[Sentence], '"sentences"')
    if notes:
        _drop_dangling_links(document, notes)
    validate_and_complete(document)
    if notes:
        labelled = (
            CorpusLink(link.event, link.relation.name, link.time) for link in document.links
        )
        note_contradictions(labelled, document.id, notes)
        drop_repeated_links(document, notes)
    return document


def to_record(document: Document, *, sentences: bool = False) -> Record:
    """The document as JSON, with its `sentences` if asked.

    Events or times that nobody has looked for are left out. So are the empty fields of a document
    that has not been through the whole pipeline.
    """
    record: Record = {
        "id": document.id,
        "text": document.text,
        "date": document.date and document.date.isoformat(),
    }
    if document.events or document.events_given or document.models:
        record["events"] = _write_mentions(document.events, with_empty=document.is_annotated)
    if document.times or document.times_given or document.models:
        record["times"] = _write_mentions(document.times, with_empty=False)
    record["links"] = msgspec.to_builtins(document.links)
    for link in record["links"]:
        if link["weight"] == 1:
            del link["weight"]
    for name in _OTHER_FIELDS:
        if (value := getattr(document, name)) or document.is_annotated:
            record[name] = msgspec.to_builtins(value)
    if document.models:
        record["models"] = document.models
    if sentences and document.sentences:
        bare = msgspec.to_builtins([each.without_vectors() for each in document.sentences])
        record["sentences"] = [{name: each[name] for name in each if each[name]} for each in bare]
    return record


def write_jsonl(documents: Iterable[Document], stream: IO[bytes]) -> None:
    """Writes a line for each document."""
    for document in documents:
        stream.write(orjson.dumps(to_record(document), option=orjson.OPT_APPEND_NEWLINE))


def _write_mentions(mentions: list[Event] | list[Time], *, with_empty: bool) -> list[Record]:
    records: list[Record] = msgspec.to_builtins(mentions)
    for record in records:
        if kind := record.pop("kind", None):
            record["class"] = kind
    if with_empty:
        return records
    return [{k: v for k, v in each.items() if v or k in _BASIC_KEYS} for each in records]


def _read_mentions(fields: Record, key: str, kind: type[Value], *, strict: bool) -> list[Value]:
    mentions = []
    for number, (name, part) in enumerate(_parts(fields, key), start=1):
        part |= {"id": part.get("id") or f"{key[0]}{number}", "text": part.get("text") or ""}
        part |= {"kind": part.get("class"), "value": part.get("value") or None}
        if isinstance(part.get("type"), str):
            part["type"] = part["type"].upper() or None
        try:
            mentions.append(_convert(part, kind, name))
        except InputError:
            if strict:
                raise
            mentions.append(_convert({k: part[k] for k in _BASIC_KEYS if k in part}, kind, name))
    return mentions


def _read_other_fields(fields: Record, document: Document) -> None:
    for name, kind in _OTHER_FIELDS.items():
        value = fields.get(name)
        if not value:
            continue
        if is_links := name.endswith("_links"):
            value = [link for _, link in _links(fields, name)]
        elif name == "message" and not (isinstance(value, dict) and value.keys() <= _MESSAGE_KEYS):
            continue  # every field of a header is optional, so any object would pass for one
        try:
            setattr(document, name, _convert(value, kind, f'"{name}"'))
        except InputError:
            if is_links or document.models:
                raise


def _links(fields: Record, key: str) -> Iterator[tuple[str, Record]]:
    """As `_parts`, with each relation in our own spelling."""
    for name, link in _parts(fields, key):
        if isinstance(spelled := link.get("relation"), str):
            if (relation := parse_relation(spelled)) is None:
                known = "such as BEFORE, AFTER or OVERLAP"
                raise InputError(f"{name}: {spelled[:60]!r} is not a relation, {known}")
            link["relation"] = relation
        yield name, link


def _drop_dangling_links(document: Document, notes: Notes) -> None:
    events, times = {e.id for e in document.events}, {t.id for t in document.times}
    links, document.links = document.links, []
    for link in links:
        if link.event in events and link.time in times:
            document.links.append(link)
        else:
            dangling = CorpusLink(link.event, link.relation, link.time)
            note_dangling(dangling, events, document.id, notes)


def _parts(fields: Record, key: str) -> Iterator[tuple[str, Record]]:
    """Each object in a list, with a name for messages. Nulls are dropped, and ids are text."""
    if not isinstance(items := fields.get(key) or [], list):
        raise InputError(f'"{key}" must be a list')
    for number, item in enumerate(items, start=1):
        name = f"{key[:-1].replace('_', ' ')} {number}"
        part = {k: value for k, value in _fields(item, name).items() if value is not None}
        numbered = [k for k in _ID_KEYS if type(part.get(k)) in (int, float)]
        yield name, part | {k: _identifier(part, k, "") for k in numbered}


def _convert(value: object, kind: type[Value], name: str) -> Value:
    try:
        # Not strict, since spreadsheets and pandas write whole numbers as 3.0.
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{name}: {str(error)[:200]}") from error


def _fields(value: object, what: str) -> Record:
    if not isinstance(value, dict):
        raise InputError(f"{what} must be a JSON object")
    return {_key(key): item for key, item in value.items()}


def _key(name: object) -> str:
    return str(name).strip().lower()


def _identifier(fields: Record, key: str, default: str) -> str:
    value = fields.get(key)
    if type(value) in (int, float):
        return str(_convert(value, int, f'"{key}"'))
    if value is not None and not isinstance(value, str):
        raise InputError(f'"{key}" must be a string')
    return value or default
