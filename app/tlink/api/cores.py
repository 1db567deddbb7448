"""Spreads a stream of documents over the machine's cores, in order and in bounded memory."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import TypeVar

from tlink.document import Document, Failure
from tlink.runtime.batching import batches, cores, isolated, map_ahead

Batch = TypeVar("Batch")
Result = TypeVar("Result")


def on_all_cores(work: Callable[[Batch], Result], stream: Iterable[Batch]) -> Iterator[Result]:
    """`map(work, stream)` on threads, which run side by side while the encoder works."""
    stream = iter(stream)
    start = list(islice(stream, 2))
    if len(start) < 2 or cores() == 1:
        return map(work, chain(start, stream))
    return map_ahead(work, chain(start, stream), cores() + 1)


def each_document(
    work: Callable[[list[Document]], Iterable[Result]], documents: Iterable[Document | Failure]
) -> Iterator[Result | Failure]:
    """A result for each document, from `work` on batches. A bad document fails alone."""
    return chain.from_iterable(on_all_cores(partial(isolated, work), batches(documents)))
