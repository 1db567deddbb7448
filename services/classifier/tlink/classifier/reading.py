"""Parses labelled documents a few at a time, telling of its progress."""

from collections.abc import Callable, Iterator, Sequence

from tlink.document import Document
from tlink.protocols.parser import DocumentParser
from tlink.runtime.stopping import checkpoint

Progress = Callable[[str, float], None]
"""Is told the stage, and how much of it is done. It may raise to stop the work."""

_AT_ONCE = 32


def quietly(stage: str, fraction: float) -> None:
    checkpoint()


def parsed_batches(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = quietly
) -> Iterator[list[Document]]:
    for start in range(0, len(documents), _AT_ONCE):
        progress("parsing", start / len(documents))
        yield parser.parse(documents[start : start + _AT_ONCE], all_trees=False)


def parse_all(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = quietly
) -> list[Document]:
    return [each for batch in parsed_batches(documents, parser, progress) for each in batch]
