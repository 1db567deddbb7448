"""Cuts streams into batches and files into parts, and joins the parts again."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Protocol, TypeVar

from tlink.runtime.errors import InputError, LimitError

PART_BYTES = 1 << 20


class Part(Protocol):
    @property
    def content(self) -> bytes: ...


Value = TypeVar("Value")
Message = TypeVar("Message", bound=Part)


def batched(values: Iterable[Value], count: int = 100) -> Iterator[list[Value]]:
    """The values in lists of `count`, and then the rest."""
    remaining = iter(values)
    return iter(lambda: list(islice(remaining, count)), [])


def batched_by_size(
    values: Iterable[Value], size_of: Callable[[Value], int], limit: int
) -> Iterator[list[Value]]:
    """The values in lists whose sizes add up to at most `limit`. A larger value goes alone."""
    batch: list[Value] = []
    held = 0
    for value in values:
        size = size_of(value)
        if batch and held + size > limit:
            yield batch
            batch, held = [], 0
        batch.append(value)
        held += size
    if batch:
        yield batch


def in_parts(contents: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, in at least one part."""
    pending = bytearray()
    for content in contents:
        pending += content
        while len(pending) > PART_BYTES:
            yield bytes(pending[:PART_BYTES])
            del pending[:PART_BYTES]
    yield bytes(pending)


def opening(messages: Iterator[Value]) -> tuple[Value, Iterator[Value]]:
    """A stream's first message, and the whole stream."""
    if (first := next(messages, None)) is None:
        raise InputError("the stream is empty")
    return first, chain([first], messages)


def joined(messages: Iterator[Message], limit: int) -> tuple[Message, bytes]:
    """A stream's first message, and the content of them all."""
    first, messages = opening(messages)
    content = bytearray()
    for message in messages:
        content += message.content
        if len(content) > limit:
            raise LimitError(f"the upload is larger than the limit of {limit >> 20} MiB")
    return first, bytes(content)
