"""Sends a stream of documents through a streaming call."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

from tlink.batching.batches import Batch, batches
from tlink.document import Document, Failure
from tlink.document.proto import result_from_proto, to_proto
from tlink.runtime.errors import InputError
from tlink.runtime.statuses import MAX_REQUEST_BYTES
from tlink.v1 import document_pb2

Request = TypeVar("Request")


def stream_documents(
    call: Callable[[Iterator[Request]], Iterable[Any]],
    make_request: Callable[[list[document_pb2.Document]], Request],
    documents: Iterable[Document | Failure],
) -> Iterator[Document | Failure]:
    """One result a document, in order. Each response of `call` has `results` for one request."""
    # For each request on its way, the failures that stayed here, and None for each document sent.
    sent: deque[list[Failure | None]] = deque()

    def request(batch: Batch) -> Request:
        entries = [
            message_or_failure(entry) if isinstance(entry, Document) else entry for entry in batch
        ]
        sent.append([entry if isinstance(entry, Failure) else None for entry in entries])
        return make_request([entry for entry in entries if not isinstance(entry, Failure)])

    for response in call(map(request, batches(documents))):
        results = map(result_from_proto, response.results)
        for failure in sent.popleft():
            yield failure or next(results)


def message_or_failure(document: Document) -> document_pb2.Document | Failure:
    """The document as a message, or the reason why it cannot be sent."""
    try:
        message = to_proto(document)
    except InputError as error:
        return Failure(document.id, str(error))
    # The server would end the whole stream. Only a long text can be this large.
    if len(document.text) > 2**20 and message.ByteSize() > MAX_REQUEST_BYTES - 2**21:
        limit = f"{MAX_REQUEST_BYTES >> 20} MiB"
        return Failure(document.id, f"document {document.id!r} does not fit a request of {limit}")
    return message
