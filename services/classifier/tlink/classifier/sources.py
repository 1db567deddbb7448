"""The labelled documents that a model keeps, so that it can be fitted again with another parser."""

from collections.abc import Iterable

import orjson

from tlink.classifier.files import SOURCES, unzipped, zipped
from tlink.classifier.model import Model
from tlink.classifier.parts import reporting_damage
from tlink.document import Document, Sentence
from tlink.formats.jsonl import from_record, to_record
from tlink.runtime.errors import PreconditionError

_MEMBER = "documents.jsonl"


def pack_sources(documents: Iterable[Document], **of_parts: Iterable[Document]) -> bytes:
    """Zips the documents that label links, and those of each other part."""
    others = {f"{part}.jsonl": _lines(own) for part, own in of_parts.items()}
    return zipped({_MEMBER: _lines(documents)} | others)


def _lines(documents: Iterable[Document]) -> bytes:
    """The product's JSON Lines, with the words of documents that brought their own."""
    records = (
        to_record(document) | {"words": [[s.words, s.starts, s.ends] for s in document.sentences]}
        for document in documents
    )
    return b"\n".join(map(orjson.dumps, records))


def sources_of(model: Model, part: str | None = None) -> list[Document] | None:
    """The documents that taught the links, or another part. The bundled model keeps none: None."""
    if SOURCES not in model.files:
        return None
    documents, member = [], f"{part}.jsonl" if part else _MEMBER
    with reporting_damage(model.source):
        for line in unzipped(model.files[SOURCES], SOURCES, [member])[member].splitlines():
            record = orjson.loads(line)
            documents.append(from_record(record, ""))
            documents[-1].sentences = [
                Sentence(list(map(str, words)), list(map(int, starts)), list(map(int, ends)))
                for words, starts, ends in record["words"]
            ]
    return documents


def successor_of(model: Model) -> Model:
    """What stands in for an outdated model that has no sources to be refitted from.

    A copy of an earlier bundled model is followed by this release's. Any other is refused.
    """
    if model.parts.keys() - model.links.keys() or any(
        part.quotes_sentences for part in model.links.values()
    ):
        raise sources_missing(model)
    return Model.load().renamed(model.info.name)


def sources_missing(model: Model) -> PreconditionError:
    """The error for a user's model that has to be fitted again, and has lost its sources."""
    return PreconditionError(
        f"{model.source}: this model has to be fitted again, but its {SOURCES} is missing: put "
        "that file back, or train a new model on your labels"
    )
