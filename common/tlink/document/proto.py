"""Documents to and from protobuf. What comes in is checked, since any caller may have made it."""

from tlink.document.codec import decode, encode
from tlink.document.model import Document, Failure, Relation
from tlink.document.validation import validate_and_complete
from tlink.runtime.errors import InputError, LimitError
from tlink.v1 import document_pb2 as pb

MAX_ENTRIES = 500_000

_NUMBERS = {relation: pb.Relation.Value(f"RELATION_{relation.name}") for relation in Relation}
_RELATIONS: dict[int, Relation] = {number: relation for relation, number in _NUMBERS.items()}


def relation_to_proto(relation: Relation) -> "pb.Relation.ValueType":
    """The contract's number for a relation."""
    return _NUMBERS[relation]


def relation_from_proto(number: int) -> Relation:
    """The relation that has this number in the contract."""
    if number not in _RELATIONS:
        raise InputError("a relation is not set, or is not one that this version knows")
    return _RELATIONS[number]


def to_proto(document: Document, into: pb.Document | None = None) -> pb.Document:
    """The document as a message: a new one, or the field of a larger one that is given `into`."""
    try:
        message = encode(document, pb.Document)
    except UnicodeEncodeError as error:
        raise InputError(
            f"document {document.id!r} has half of a UTF-16 surrogate pair at offset {error.start}"
        ) from None
    if into is None:
        return message
    into.CopyFrom(message)
    return into


def from_proto(message: pb.Document, *, trusted: bool = False) -> Document:
    """Reads a document from a message.

    Raises `InputError` unless the message is consistent. A server's answer is `trusted`.
    """
    try:
        if not trusted:
            _check_counts(message)
        document = decode(message, Document)
        if not trusted:
            validate_and_complete(document)
    except InputError as error:
        raise InputError(
            f"document {message.id!r}: {error}" if message.id else str(error)
        ) from None
    return document


def read_or_fail(message: pb.Document) -> Document | Failure:
    """Reads a document of a batch, or gives a `Failure`, so that a bad one fails alone."""
    try:
        return from_proto(message)
    except (InputError, LimitError) as error:
        return Failure(message.id, str(error))


def result_to_proto(result: Document | Failure) -> pb.DocumentResult:
    """A document, or the failure in its place, as a message."""
    message = pb.DocumentResult()
    if isinstance(result, Failure):
        message.failure.id, message.failure.reason = result.id, result.reason
    else:
        to_proto(result, message.document)
    return message


def result_from_proto(message: pb.DocumentResult) -> Document | Failure:
    """The document or failure in a server's reply."""
    if message.HasField("failure"):
        return Failure(message.failure.id, message.failure.reason)
    return from_proto(message.document, trusted=True)


def _check_counts(message: pb.Document) -> None:
    """Before anything is built: an empty entry takes two bytes to send, and hundreds to hold."""
    for field, value in message.ListFields():
        if field.is_repeated and len(value) > MAX_ENTRIES:
            name = field.name
            raise LimitError(f"document {message.id!r} has over {MAX_ENTRIES:,} {name}, the limit")
