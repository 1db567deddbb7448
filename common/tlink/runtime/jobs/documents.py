"""Documents as a job's items: the records of JSON Lines, with any sentences that they bring."""

from collections.abc import Iterable
from dataclasses import replace

from tlink.document import Document, Failure
from tlink.document.proto import sentences_from_proto
from tlink.formats.jsonl import from_record, to_record
from tlink.runtime.errors import InputError
from tlink.runtime.jobs.chunks import REFUSED
from tlink.runtime.jobs.model import Json, item_id
from tlink.v1 import document_pb2

_COLUMNS = ("words", "starts", "ends", "lemmas", "upos", "xpos", "heads", "deprels")


def document_item(document: Document | Failure) -> Json:
    """A failure goes along, to be listed among the job's own."""
    if isinstance(document, Failure):
        return {"id": document.id, REFUSED: document.reason}
    # Given `models`, the record would say that there are no events, where nobody has looked yet.
    item = to_record(replace(document, models={}))
    if document.models:
        item["models"] = document.models
    if document.sentences:
        item["sentences"] = [
            {name: column for name in _COLUMNS if (column := getattr(sentence, name))}
            for sentence in document.sentences
        ]
    return item


def read_documents(items: Iterable[Json]) -> list[Document | Failure]:
    return list(map(_read, items))


def _read(item: Json) -> Document | Failure:
    name = item_id(item)
    if isinstance(item, dict) and REFUSED in item and "text" not in item:
        return Failure(name, str(item[REFUSED]))
    try:
        document = from_record(item, name)
        try:
            messages = [document_pb2.Sentence(**columns) for columns in item.get("sentences") or ()]
        except (TypeError, ValueError):
            raise InputError(
                f'"sentences" must be objects with lists of {", ".join(_COLUMNS)}'
            ) from None
        document.sentences = sentences_from_proto(messages, document.text)
    except InputError as error:
        return Failure(name, f"document {name!r}: {error}")
    return document
