"""Documents as a job's items: the records of JSON Lines, with any sentences that they bring."""

from collections.abc import Iterable
from dataclasses import replace

from tlink.document import Document, Failure
from tlink.formats.jsonl import from_record, to_record
from tlink.jobs.chunks import REFUSED
from tlink.jobs.model import Json, item_id
from tlink.runtime.errors import InputError


def document_item(document: Document | Failure) -> Json:
    """A failure goes along, to be listed among the job's own."""
    if isinstance(document, Failure):
        return {"id": document.id, REFUSED: document.reason}
    # Given `models`, the record would say that there are no events, where nobody has looked yet.
    item = to_record(replace(document, models={}), sentences=True)
    if document.models:
        item["models"] = document.models
    return item


def read_documents(items: Iterable[Json]) -> list[Document | Failure]:
    return list(map(_read, items))


def _read(item: Json) -> Document | Failure:
    name = item_id(item)
    if isinstance(item, dict) and REFUSED in item and "text" not in item:
        return Failure(name, str(item[REFUSED]))
    try:
        return from_record(item, name, sentences=True)
    except InputError as error:
        return Failure(name, f"document {name!r}: {error}")
