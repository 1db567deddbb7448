"""Parses labelled documents a few at a time, telling of its progress."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tlink.document import Document
from tlink.protocols.parser import DocumentParser
from tlink.runtime.batching import batches, cores, map_ahead
from tlink.runtime.stopping import checkpoint

Progress = Callable[[str, float], None]
"""Is told the stage, and how much of it is done. It may raise to stop the work."""


def quietly(stage: str, fraction: float) -> None:
    checkpoint()


def parsed_batches(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = quietly
) -> Iterator[list[Document]]:
    """With vectors, on all cores."""
    parse = partial(parser.parse, all_trees=False, vectors=True)
    done = 0
    for parsed in map_ahead(parse, batches(documents), cores()):
        progress("parsing", (done := done + len(parsed)) / len(documents))
        yield parsed


def parse_all(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = quietly
) -> list[Document]:
    return [each for batch in parsed_batches(documents, parser, progress) for each in batch]
