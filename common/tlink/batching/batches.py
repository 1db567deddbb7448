"""Runs documents in batches, in which a bad one fails alone."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from typing import TypeVar

from tlink.document import Document, Failure
from tlink.runtime.cores import on_all_cores
from tlink.runtime.errors import InputError, LimitError, TlinkError
from tlink.runtime.parts import batched_by_size

Item = TypeVar("Item")
Result = TypeVar("Result")
Entry = TypeVar("Entry", bound=Document | Failure)
Batch = list[Document | Failure]

BATCH_CHARACTERS = 18_000
BATCH_DOCUMENTS = 256
_NUMBER = re.compile(r"\d+")
_MOST_IN_A_SENTENCE, _PAIR_CHARACTERS = 50, 2
# What faulty logic raises on an input that nobody foresaw. Stores and sockets raise none of them.
_BUGS = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)

log = logging.getLogger(__name__)


def each_document(
    work: Callable[[list[Document]], Iterable[Result]], documents: Iterable[Document | Failure]
) -> Iterator[Result | Failure]:
    """A result for each document, from `work` on batches on all cores."""
    return chain.from_iterable(on_all_cores(partial(isolated, work), batches(documents)))


def batches(documents: Iterable[Entry]) -> Iterator[list[Entry]]:
    """Batches large enough to run at full speed, and small enough to share out evenly."""
    return batched_by_size(documents, _characters, BATCH_CHARACTERS)


def _characters(entry: Document | Failure) -> int:
    """The size of an entry in a batch. Even an empty one counts, so that a batch has an end."""
    length = len(entry.text) if isinstance(entry, Document) else 0
    return max(length, BATCH_CHARACTERS // BATCH_DOCUMENTS)


def effort(document: Document) -> int:
    """About how long a document takes, in characters of plain prose.

    Every time in a sentence is paired with every event there, so a list of dates takes far longer
    than its length says. Before it is parsed, its numbers stand for its times.
    """
    text = document.text
    times = max(len(document.times), len(_NUMBER.findall(text)))
    in_a_sentence = min(times // (text.count(". ") + text.count("\n") + 1), _MOST_IN_A_SENTENCE)
    return len(text) + _PAIR_CHARACTERS * times * in_a_sentence


def bisecting(
    work: Callable[[list[Item]], Iterable[Result]],
    items: list[Item],
    on_error: Callable[[Item, Exception], Result],
) -> list[Result]:
    """`work(items)`, except that an item which makes it fail gives `on_error` instead."""
    try:
        return list(work(items)) if items else []
    except (InputError, LimitError, *_BUGS) as error:
        if len(items) == 1:
            return [on_error(items[0], error)]
    half = len(items) // 2
    return bisecting(work, items[:half], on_error) + bisecting(work, items[half:], on_error)


def failure(identifier: str, error: Exception) -> Failure:
    if isinstance(error, TlinkError):
        return Failure(identifier, str(error))
    log.error("a document met a bug", exc_info=error)
    return Failure(
        identifier, f"document {identifier!r} met a bug in tlink ({type(error).__name__})"
    )


def isolated(
    work: Callable[[list[Document]], Iterable[Result]], documents: Sequence[Document | Failure]
) -> list[Result | Failure]:
    """`work` gives one result a document. Failures keep their places, and bad ones join them."""
    sound = [document for document in documents if isinstance(document, Document)]
    results: list[Result | Failure] = bisecting(work, sound, lambda d, error: failure(d.id, error))
    return list(in_place_of_documents(documents, results))


def in_place_of_documents(
    documents: Iterable[Document | Failure], results: Iterable[Result]
) -> Iterator[Result | Failure]:
    remaining = iter(results)
    return (entry if isinstance(entry, Failure) else next(remaining) for entry in documents)
