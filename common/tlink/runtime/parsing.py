"""Parses a corpus a few documents at a time on all cores, telling of its progress."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain

from tlink.document import Document
from tlink.document.unmarked import unmarked
from tlink.protocols.parser import DocumentParser
from tlink.runtime.batching import batches, cores, map_ahead
from tlink.runtime.stopping import checkpoint

Progress = Callable[[str, float], None]
"""Is told the stage, and how much of it is done. It may raise to stop the work."""


def quietly(stage: str, fraction: float) -> None:
    checkpoint()


def parsed_batches(
    documents: Sequence[Document],
    parser: DocumentParser,
    progress: Progress = quietly,
    *,
    all_trees: bool = False,
    vectors: bool = True,
) -> Iterator[list[Document]]:
    """By default, as a classifier needs them."""
    parse = partial(parser.parse, all_trees=all_trees, vectors=vectors)
    done = 0
    for parsed in map_ahead(parse, batches(documents), cores()):
        done += len(parsed)
        progress("parsing", done / len(documents))
        yield parsed


def parse_all(
    documents: Sequence[Document],
    parser: DocumentParser,
    progress: Progress = quietly,
    **options: bool,
) -> list[Document]:
    return list(chain.from_iterable(parsed_batches(documents, parser, progress, **options)))


def parsed_blind(
    documents: Sequence[Document], parser: DocumentParser, progress: Progress = quietly
) -> Iterator[tuple[Document, Document]]:
    """Each document with a whole parse that has not seen its mentions, and has the parser's own."""
    bare = list(map(unmarked, documents))
    parsed = parsed_batches(bare, parser, progress, all_trees=True, vectors=False)
    return zip(documents, chain.from_iterable(parsed), strict=True)
